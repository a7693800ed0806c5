"""Matplotlib for workers: figures are built, since answers are judged on them, but never drawn."""

from collections.abc import Callable
from functools import wraps
from typing import Any

_SAVING: dict[object, object] = {}
_TICK_LISTS = ("majorTicks", "minorTicks")


def do_nothing(*args: object, **kwargs: object) -> None:
    """A stand-in for any function that would draw, wait or install."""
    pass


def make_matplotlib_headless() -> None:
    """Switch off layout, clipping, drawing and waiting, for the rest of the process."""
    import matplotlib.pyplot as plt
    from matplotlib.artist import Artist
    from matplotlib.axis import Axis
    from matplotlib.figure import Figure

    plt.switch_backend("agg")
    for owner, names in (
        (plt, ("ginput", "ion", "pause", "savefig", "waitforbuttonpress")),
        (Figure, ("savefig", "show", "tight_layout")),
        (Artist, ("set_clip_path",)),
        (Axis, ("set_clip_path",)),
    ):
        for name in names:
            if name == "savefig":
                _SAVING[owner] = getattr(owner, name)
            setattr(owner, name, do_nothing)
    plt.show = lambda *args, **kwargs: plt.close("all")
    Axis.set_tick_params = _without_making_ticks(Axis.set_tick_params)  # type: ignore[method-assign]


def let_figures_be_saved() -> None:
    """Switch `savefig` on again, for tests that look for its file."""
    for owner, save in _SAVING.items():
        setattr(owner, "savefig", save)  # noqa: B010


def _without_making_ticks(method: Callable[..., Any]) -> Callable[..., Any]:
    """Wrap `set_tick_params` so that switching ticks on and off does not create them.

    Creating them is 40% of the cost of a new Axes. An Axis keeps these settings, and makes its
    ticks from them when somebody asks for one.
    """

    @wraps(method)
    def lazily(axis: object, *args: object, **settings: object) -> Any:
        # Only a tick can reject a bad colour or size, so anything but switches needs one.
        if not all(isinstance(v, bool) for key, v in settings.items() if key != "which"):
            return method(axis, *args, **settings)
        unmade = [name for name in _TICK_LISTS if name not in vars(axis)]
        vars(axis).update({name: [] for name in unmade})
        try:
            return method(axis, *args, **settings)
        finally:
            for name in unmade:
                vars(axis).pop(name, None)

    return lazily
