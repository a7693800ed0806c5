"""The course's figure style, and what its figures share. Nothing here is graded."""

import base64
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

# Reopened without its kernel, JupyterLab leaves a widget's place empty but for an error message.
_WHEN_REOPENED = """<style>
.jp-OutputArea-output.jupyter-widgets:not(:has(*)) { display: none }
.jp-OutputArea:not(:has(.widget-image, .jp-RenderedImage)) .saved-figure {
    display: block !important
}
</style>
<div class="saved-figure" style="display: none">
Run this cell again for the slider.<br><img alt="The figure" src="data:image/png;base64,PICTURE">
</div>"""

Arguments = ParamSpec("Arguments")


def figure(draw: Callable[Arguments, object]) -> Callable[Arguments, None]:
    """Show what `draw` makes, or say in one line that an answer it needs is not ready."""

    @functools.wraps(draw)
    def show(*args: Arguments.args, **kwargs: Arguments.kwargs) -> None:
        from unittest import mock

        already_open = set(plt.get_fignums())
        try:
            # An answer may call `plt.show()`, which would send the figure off half drawn.
            with mock.patch.object(plt, "show"):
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
    saved = _WHEN_REOPENED.replace("PICTURE", base64.b64encode(first).decode())
    display({"text/html": saved, "text/plain": ""}, raw=True)
