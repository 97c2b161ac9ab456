"""Format results as JSON: `results.json`, the output of `selfcheck --json`, and Gradescope's."""

import json
from collections.abc import Iterable

from octave_port.grading.results import FORMAT, FunctionResult, SubmissionResult
from octave_port.report.grading.text import format_feedback

# The fields of `FunctionResult` that are keys of results.json. The others are for the pages.
_FUNCTION_KEYS = {
    *("status", "cause", "detail", "hint", "remarks"),
    *("score", "max_score", "cases", "failed_cases", "excused_for"),
}
_GRADESCOPE_REVIEW_NOTE = "This score is not final: ask your instructor to mark what needs review."


def format_submission_json(result: SubmissionResult) -> str:
    """Return `result` as one line of JSON."""
    functions = {name: _encode_function(function) for name, function in result.functions.items()}
    return json.dumps(
        {
            "id": result.id,
            "score": result.score,
            "max_score": result.max_score,
            "needs_review": result.needs_review,
            "functions": functions,
        }
    )


def format_results_json(results: Iterable[SubmissionResult]) -> str:
    """Return the text of `results.json`, with one line for each of `results`."""
    lines = ",\n".join(map(format_submission_json, results))
    return f'{{"format": {FORMAT}, "submissions": [\n{lines}\n]}}\n'


def format_gradescope_json(result: SubmissionResult) -> str:
    """Return `result` in the format of Gradescope's `results.json`.

    Gradescope has no blank score, so a function that needs review says so in its name.
    """
    tests = [
        {
            "name": f"{name} (needs review)" if function.status == "review" else name,
            "score": function.score,
            "max_score": function.max_score,
            "status": "passed" if function.status == "passed" else "failed",
            "output": format_feedback(function),
            "output_format": "text",
            "visibility": "visible",
        }
        for name, function in result.functions.items()
    ]
    return json.dumps(
        {
            "score": result.score,
            "output": _GRADESCOPE_REVIEW_NOTE if result.needs_review else "",
            "visibility": "visible",
            "extra_data": {"needs_review": result.needs_review},
            "tests": tests,
        },
        indent=1,
    )


def _encode_function(result: FunctionResult) -> dict[str, object]:
    """Return the JSON object for `result`, with its example only if it did not pass."""
    keys = _FUNCTION_KEYS if result.status == "passed" else {*_FUNCTION_KEYS, "example"}
    return result.model_dump(include=keys)
