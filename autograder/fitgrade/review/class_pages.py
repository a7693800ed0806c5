"""The pages on a whole class: similar work, and the files to hand back."""

from collections import Counter

from flask import Blueprint, abort, request, send_file
from werkzeug import Response

from fitgrade.classroom.reports.lms import CANVAS_FEEDBACK, MOODLE_FEEDBACK, has_a_grade_to_send
from fitgrade.review.context import folder, page_of, render
from fitgrade.review.open_folder import Refusal

pages = Blueprint("class", __name__)

_FILES = {
    "canvas.csv": "Grades, for Import in Canvas's gradebook",
    CANVAS_FEEDBACK: "Feedback pages, for Re-Upload Submissions in Canvas",
    "moodle.csv": "Grades, as Moodle's grading worksheet",
    MOODLE_FEEDBACK: "Feedback pages, for Moodle",
    "grades.csv": "Every score, for your own records",
    "history.csv": "Every change of a score",
    "report.html": "The class report",
}


@pages.get("/similar")
def similar() -> str:
    """The similar pairs, or one of them side by side."""
    work = folder().similar_work()
    sides = request.args.get("pair", "")
    for pair in work.pairs if sides else ():
        if sides == f"{pair.first}-{pair.second}":
            return render("similar", work=work, pair=pair)
    return render("similar", work=work, pair=None, **page_of(work.pairs))


@pages.get("/hand-back")
def hand_back() -> str:
    """The files for the LMS, and what they lack."""
    with folder().reading():
        summaries = [summary for _, summary in folder().rows]
        send_missing = folder().publisher.rules.policy.send_missing
        left_out = Counter(
            s.shown_status for s in summaries if not has_a_grade_to_send(s, send_missing)
        )
        return render(
            "hand-back",
            files={
                name: words for name, words in _FILES.items() if (folder().root / name).exists()
            },
            sent=len(summaries) - left_out.total(),
            left_out=left_out,
            flagged=sum(bool(summary.flags) for summary in summaries),
            count=len(summaries),
        )


@pages.get("/download")
def download() -> Response:
    """Download a file of the hand-back page, with every change so far in it."""
    if (name := request.args.get("file", "")) not in _FILES:
        abort(404)
    if cause := folder().publishing.now():
        raise Refusal(f"The file could not be brought up to date. {cause}")
    return send_file((folder().root / name).absolute(), as_attachment=True)
