"""Render the instructor's pages and each student's feedback page.

An unedited format-1 page has no checksum, and is recognised by rendering it again. So the output
of the templates, including their class names and script, is part of that stored format.
"""

import hashlib
import re
from collections.abc import Iterable, Iterator
from itertools import islice

from markupsafe import Markup, escape

from octave_port.grading.assignment import Assignment
from octave_port.grading.class_statistics import ClassStatistics
from octave_port.grading.results import SubmissionResult
from octave_port.report.grading.curve_plot import build_curve_plot
from octave_port.report.pages import render_page
from octave_port.syntax.source import decode_printable_source

# A browser is slow with more side-by-side code than this in one page.
SUBMISSIONS_PER_PAGE = 200
# Rarer mistakes would push the grid off the first screen.
_MAX_LISTED_MISTAKES = 10
# A longer list of submissions to review starts collapsed, for the same reason.
_MAX_EXPANDED_REVIEWS = 10
# At up to four bytes a character, a slug and its suffix fit a file name of 255 bytes.
_MAX_SLUG_CHARACTERS = 50
# Enough hexadecimal digits to tell apart the few ids that share a slug.
_SLUG_HASH_LENGTH = 8
# This is styling by first character, for a listing in either language that may be truncated.
_COMMENT_LINES = re.compile(r"(?:^[ \t]*[%#].*\n?)+", re.MULTILINE)
_REPEATED_BLANK_LINES = re.compile(r"\n(?:[ \t]*\n){2,}")


def list_page_names(submission_ids: Iterable[str]) -> list[str]:
    """Return the names that `render_pages` yields for `submission_ids`."""
    slugs = _create_slugs(submission_ids)
    start_indices = range(0, len(slugs), SUBMISSIONS_PER_PAGE)
    return [*map(_get_class_page_name, start_indices), *map(_get_feedback_name, slugs.values())]


def render_pages(
    results: Iterable[SubmissionResult], statistics: ClassStatistics, assignment: Assignment
) -> Iterator[tuple[str, bytes]]:
    """Yield each page's path, relative to the output directory, and its content.

    `statistics` summarises `results`, of which one page's worth is in memory at a time.
    """
    shared_values = {
        "title": assignment.title,
        "format_listing": _format_listing,
        "build_curve_plot": build_curve_plot,
        "format_score": "{:g}".format,
    }
    reference_sources = {
        name: decode_printable_source(task.reference.files[f"{name}.m"]).strip()
        for name, task in assignment.tasks.items()
    }
    slugs = _create_slugs(submission.id for submission in statistics.submissions)
    urls = {
        submission_id: f"{_get_class_page_name(index)}#s-{slug}"
        for index, (submission_id, slug) in enumerate(slugs.items())
    }
    remaining_results = zip(slugs.values(), results, strict=True)
    for start_index in range(0, len(slugs), SUBMISSIONS_PER_PAGE):
        page_results = list(islice(remaining_results, SUBMISSIONS_PER_PAGE))
        for slug, result in page_results:
            feedback_page = render_page("grading/feedback.html", result=result, **shared_values)
            yield _get_feedback_name(slug), feedback_page
        class_page = render_page(
            "grading/class.html",
            overview=_build_overview(statistics) if start_index == 0 else None,
            page_results=page_results,
            reference_sources=reference_sources,
            urls=urls,
            **shared_values,
        )
        yield _get_class_page_name(start_index), class_page


def _build_overview(statistics: ClassStatistics) -> dict[str, object]:
    """Return the values that overview.html shows."""
    submissions_to_review = statistics.submissions_to_review
    return {
        "submissions": statistics.submissions,
        "function_names": statistics.function_names,
        "mean_score": statistics.mean_score,
        "max_score": statistics.max_score,
        "full_score_count": statistics.full_score_count,
        "submissions_to_review": submissions_to_review,
        "is_review_list_expanded": len(submissions_to_review) <= _MAX_EXPANDED_REVIEWS,
        "mistakes": statistics.rank_mistakes()[:_MAX_LISTED_MISTAKES],
    }


def _create_slugs(submission_ids: Iterable[str]) -> dict[str, str]:
    """Return a file name stem and anchor for each id. The slugs differ in more than case."""
    slugs, casefolded_slugs = {}, set[str]()
    for submission_id in submission_ids:
        slug = re.sub(r"[^\w-]", "_", submission_id)[:_MAX_SLUG_CHARACTERS]
        if slug != submission_id.replace(" ", "_") or slug.casefold() in casefolded_slugs:
            slug += "-" + hashlib.sha256(submission_id.encode()).hexdigest()[:_SLUG_HASH_LENGTH]
        casefolded_slugs.add(slug.casefold())
        slugs[submission_id] = slug
    return slugs


def _get_class_page_name(submission_index: int) -> str:
    page_number = submission_index // SUBMISSIONS_PER_PAGE + 1
    return "index.html" if page_number == 1 else f"submissions-{page_number}.html"


def _get_feedback_name(slug: str) -> str:
    return f"feedback/{slug}.html"


def _format_listing(source: str) -> Markup:
    """Return `source` as HTML, with comment lines dimmed and repeated blank lines collapsed.

    Those lines are the bulk of a typical starter file.
    """
    source = _REPEATED_BLANK_LINES.sub("\n\n", source)
    return Markup(_COMMENT_LINES.sub(r"<i>\g<0></i>", str(escape(source))))
