"""The HTML templates, and each student's feedback page."""

import re
from base64 import b64encode
from functools import cache
from hashlib import sha256

from jinja2 import Environment, PackageLoader, StrictUndefined, Template
from markupsafe import Markup

from fitgrade.classroom.record.standings import Standing
from fitgrade.classroom.reports.markdown import markdown_html
from fitgrade.grading.results import GRADER_FAULT
from fitgrade.runtime.feedback import render
from fitgrade.runtime.frozen import FrozenAssignment

_SEARCH = """
document.getElementById("search").addEventListener("input", ({target}) => {
    const wanted = target.value.toLocaleLowerCase();
    for (const row of document.getElementById("everyone").rows)
        row.hidden = !row.textContent.toLocaleLowerCase().includes(wanted);
});
"""
"""The report's only script. Its page allows it by its digest."""


def _words(name: str) -> str:
    """`PenalisesTheBias` and `penalises_the_bias` both read "Penalises the bias"."""
    if name[:1].isupper():
        name = re.sub(r"(?<=.)(?=[A-Z][a-z])|(?<=[a-z])(?=[A-Z])", "_", name).lower()
    return name[:1].upper() + name[1:].replace("_", " ")


@cache
def template(name: str) -> Template:
    """The HTML template with this file name."""
    return environment().get_template(name)


@cache
def environment() -> Environment:
    """The templates of the static pages, with their filters. The review app adds its own."""
    pages = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    pages.filters["points"] = render.points
    pages.filters["percent"] = lambda share: f"{share:.0%}"
    pages.filters["words"] = _words
    # These escape their own input.
    pages.filters["prose"] = lambda text: Markup(render.prose(str(text)))
    pages.filters["check"] = lambda feedback: Markup(render.as_html(feedback))
    pages.filters["example"] = lambda example: Markup(render.example_html(example))
    pages.filters["markdown"] = markdown_html
    pages.globals["search_script"] = Markup(_SEARCH)
    pages.globals["search_digest"] = b64encode(sha256(_SEARCH.encode()).digest()).decode()
    return pages


def feedback_page(assignment: FrozenAssignment, standing: Standing) -> str:
    """One student's feedback as an HTML page."""
    return template("feedback.html").render(
        assignment=assignment, fault=GRADER_FAULT, **vars(standing)
    )
