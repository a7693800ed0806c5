"""The course's figure style, and what its figures share. Nothing here is graded."""

import functools
import io
from collections.abc import Callable, Sequence
from typing import ParamSpec

import matplotlib.pyplot as plt
from cycler import cycler
from matplotlib.figure import Figure

# The colour-blind-safe palette of Okabe and Ito.
BLUE, ORANGE, GREEN, RED = "#0072B2", "#E69F00", "#009E73", "#D55E00"
PURPLE, SKY, BLACK, GREY = "#CC79A7", "#56B4E9", "#000000", "#777777"

plt.rcParams.update(
    {
        "axes.prop_cycle": cycler(color=[BLUE, ORANGE, GREEN, RED, PURPLE, SKY, BLACK]),
        "axes.spines.right": False,
        "axes.spines.top": False,
        "axes.titlesize": 11,
        "figure.facecolor": "white",
        "figure.figsize": (6.4, 3.8),
        "image.cmap": "cividis",
        "legend.fontsize": 9,
        "legend.frameon": False,
    }
)

Arguments = ParamSpec("Arguments")


def figure(draw: Callable[Arguments, object]) -> Callable[Arguments, None]:
    """Show what `draw` makes, or say in one line that an answer it needs is not ready."""

    @functools.wraps(draw)
    def show(*args: Arguments.args, **kwargs: Arguments.kwargs) -> None:
        already_open = set(plt.get_fignums())
        try:
            draw(*args, **kwargs)
        except Exception as error:
            for number in set(plt.get_fignums()) - already_open:
                plt.close(number)
            print(_excuse(error))
        else:
            plt.show()

    return show


def _excuse(error: Exception) -> str:
    if isinstance(error, NotImplementedError):
        return f"Finish {str(error) or 'the answers above'}, then run this cell again."
    reason = str(error).partition("\n")[0]
    return f"Pass the checks above, then run this cell again ({type(error).__name__}: {reason})."


def slider(
    draw: Callable[[float], Figure], label: str, values: Sequence[float], start: int
) -> None:
    """Show `draw(values[start])`, with a slider over `values` where widgets run."""
    import ipywidgets
    from IPython.display import display

    def picture(value: float) -> bytes:
        drawn, png = draw(value), io.BytesIO()
        drawn.savefig(png, format="png", dpi=100)
        plt.close(drawn)
        return png.getvalue()

    first = picture(values[start])
    image = ipywidgets.Image(value=first, format="png", layout={"max_width": "100%"})
    control = ipywidgets.SelectionSlider(
        options=[(f"{value:.3g}", value) for value in values],
        index=start,
        description=label,
        continuous_update=False,
    )
    control.observe(lambda change: setattr(image, "value", picture(change.new)), "value")
    view = ipywidgets.VBox([control, image], layout={"align_items": "flex-start"})
    # One output in two forms: a viewer without widgets falls back on the picture.
    # It is spelt out because ipywidgets 7 has no `_repr_mimebundle_`.
    widget = {"version_major": 2, "version_minor": 0, "model_id": view.model_id}
    forms = {
        "application/vnd.jupyter.widget-view+json": widget,
        "image/png": first,
        "text/plain": f"<Figure by {label}>",
    }
    display(forms, raw=True)
