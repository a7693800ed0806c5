from fitgrade.authoring import Assignment, Limits, Plot, Tuple, as_is, draws

from .kinds import Grouping

assignment = Assignment("Spread", number=1, limits=Limits(seconds=5))


@draws
def sample(rng, n):
    return {"x": rng.normal(3, 2, size=n)}


centre = assignment.question("centre", points=4, bans=["average"])
centre.visible("by hand", x=[1, 2, 6])
centre.visible("eight values", sample(8))
centre.hidden("many values", sample(30))
centre.hidden("two values", sample(2)).within(1e-8)

moments = assignment.question("moments", points=4, kind=Tuple(("mean", "variance")))
moments.visible("by hand", x=[1, 2, 7])
moments.hidden("many values", sample(20))
moments.hidden("a list", x=as_is([1.5, 2.25, 7.0])).scale(1.0)

sides = assignment.question("sides", points=2, kind=Grouping())
sides.visible("by hand", x=[-1, 2, -3])
sides.hidden("four", x=[1, 1, -1, 1])
sides.hidden("five", x=[1, -1, -1, 1, -1])

scaler = assignment.question("Scaler", points=4)
script = "model = Scaler()\nmodel.fit(x) is model\nmodel.apply(x)"
scaler.visible("by hand", script, x=[1, 2, 6])
scaler.hidden("many values", script, sample(9))

plot = assignment.question("plot_values", points=4, kind=Plot())
plot.visible("by hand", x=[1, 2, 6])
plot.hidden("many values", sample(7))

assignment.choice("after_a_shift", points=1, options="abc")
assignment.number("rows", points=1, within=0)
