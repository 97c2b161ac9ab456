"""Reject a reference whose outputs are not a function of its inputs.

The reference runs again with its random number generators and clocks stubbed. A draw is rejected
even if it is seeded or seldom changes an output, since a submission cannot be expected to repeat
it. Reading a clock is rejected only if it changes an output, so `tic` and `toc` may report
progress. Randomness inside Octave's library functions, which the stubs do not reach, shows as a
difference between the runs.
"""

from collections.abc import Sequence

from octave_port.errors import InputError
from octave_port.execution.calls import Outcome
from octave_port.execution.interception.nondeterminism import (
    NONDETERMINISM_SHADOWS,
    RANDOM_DRAW_ERROR,
)
from octave_port.grading.references.answer_key import MAX_REFERENCE_VARIATION
from octave_port.grading.references.reference_runner import ReferenceRunner
from octave_port.values.arguments import Case
from octave_port.values.model import Opaque
from octave_port.verification.comparison import compute_magnitude, is_finite, measure_error

# A second repeat catches a dependence that one random clock reading happens to hide.
_REPEAT_COUNT = 2


def validate_determinism(
    references: ReferenceRunner, name: str, cases: Sequence[Case], outcomes: Sequence[Outcome]
) -> None:
    """Raise InputError unless the reference `name` reproduces `outcomes` with no random draw."""
    repeats = references.run_cases(name, [*cases] * _REPEAT_COUNT, shadows=NONDETERMINISM_SHADOWS)
    draws = (repeat for repeat in repeats if repeat.error_kind == RANDOM_DRAW_ERROR)
    if draw := next(draws, None):
        raise InputError(
            f"the reference {name}.m is random: it calls {draw.message}. A submission cannot be "
            "expected to draw the same numbers, even from the same seed. Pass them in as an "
            "argument."
        )
    if not all(map(_is_reproduced, [*outcomes] * _REPEAT_COUNT, repeats)):
        raise InputError(
            f"the reference {name}.m is random or depends on the clock: two calls with the same "
            "inputs gave different results. Pass the values that vary in as arguments."
        )


def _is_reproduced(original: Outcome, repeat: Outcome) -> bool:
    """Return whether `repeat` is within MAX_REFERENCE_VARIATION of each finite original output."""
    return original.status == repeat.status and all(
        measure_error(expected, actual) <= MAX_REFERENCE_VARIATION * compute_magnitude(expected)
        for expected, actual in zip(original.comparands, repeat.comparands, strict=True)
        if not isinstance(expected, Opaque) and is_finite(expected)
    )
