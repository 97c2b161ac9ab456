"""Decide whether the cases on which a candidate agrees are enough evidence for a pass."""

import math
from collections import Counter
from collections.abc import Sequence

from octave_port.verification.case_results import CaseResult
from octave_port.verification.conclusion.tally import ResultTally
from octave_port.verification.leaves.content import build_outputs_key
from octave_port.verification.verdict import Verdict

# A pass on fewer conclusive cases would miss too many bugs that affect only some inputs.
MIN_CONCLUSIVE_CASES = 50
# If this fraction of the cases has one output, a constant function would nearly pass.
CONSTANT_OUTPUT_FRACTION = 0.98
# The cases that are sampled to estimate that fraction.
CONSTANT_OUTPUT_SAMPLE_COUNT = 200


def describe_inconclusive_fixed_cases(verdict: Verdict, tally: ResultTally) -> str | None:
    """Return why the cases that the user chose do not make a pass, or None if they do."""
    if verdict.one_sided_errors:
        return tally.describe_one_sided_errors()[0]
    if verdict.inconclusive:
        return (
            f"{verdict.inconclusive} of the fixed cases are inconclusive: "
            "rounding alone moves the reference's answer as far as the port is from it."
        )
    return None if tally.has_reference_returned else "The reference raised an error on every case."


def describe_too_few_cases(verdict: Verdict, conclusive_count: int, case_count: int) -> str | None:
    """Return why `conclusive_count` of `case_count` generated cases are too few, or None."""
    min_count = MIN_CONCLUSIVE_CASES
    if verdict.coverage and verdict.coverage.is_exhaustive:  # a majority has to be conclusive
        min_count = min(min_count, verdict.inconclusive + 1)
    if conclusive_count >= min_count:
        return None
    return (
        f"Only {conclusive_count} of {case_count} cases were conclusive with finite "
        f"outputs, and a pass needs {min_count}. "
        "Equal cases count once. Use more cases, or change the inputs."
    )


def describe_too_few_captured_cases(verdict: Verdict) -> str | None:
    """Return why too few of the captured calls and their variations are conclusive, or None.

    Some calls have few variations or none, so half of the cases suffice.
    """
    min_count = min(MIN_CONCLUSIVE_CASES, math.ceil((verdict.cases - verdict.errors) / 2) or 1)
    if verdict.conclusive >= min_count:
        return None
    return (
        f"Only {verdict.conclusive} of {verdict.cases} captured calls and variations were "
        f"conclusive with finite outputs, and a pass needs {min_count}. Add --inputs."
    )


def has_constant_output(results: Sequence[CaseResult]) -> bool:
    """Return whether the reference gave the same outputs on nearly all of `results`."""
    sampled = results[:: len(results) // CONSTANT_OUTPUT_SAMPLE_COUNT + 1]
    output_counts = Counter(
        build_outputs_key(result.expected) for result in sampled if result.expected.outputs
    )
    min_count = max(CONSTANT_OUTPUT_FRACTION * len(sampled), MIN_CONCLUSIVE_CASES)
    return max(output_counts.values(), default=0) >= min_count
