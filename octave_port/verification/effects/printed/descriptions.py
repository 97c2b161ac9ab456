"""The message and the likely cause of a difference in printed numbers."""

import math

from octave_port.values.formatting import escape_text
from octave_port.verification.effects.printed.context import get_line
from octave_port.verification.effects.printed.gaps import Difference, Problem
from octave_port.verification.effects.printed.pairs import NumberPairs
from octave_port.verification.effects.printed.tokens import Tokens

# The characters of a line that are quoted on each side of its number.
QUOTED_WIDTH = 50
# An equal number this far after a wrong one may be the real counterpart.
MAX_HINT_DISTANCE = 8


def quote_line(tokens: Tokens, index: int) -> str:
    """Return the line of a number in quotes, with single spaces."""
    return '"' + escape_text(" ".join(get_line(tokens, index, QUOTED_WIDTH).split())) + '"'


def describe_difference(pairs: NumberPairs, difference: Difference) -> tuple[str, str | None]:
    """Return the message of `difference`, which quotes both lines, and its cause if known."""
    problem, i, k = difference
    expected, actual = pairs.expected, pairs.actual
    number, line = expected.get_spelling(i), quote_line(expected, i)
    if problem is Problem.MISSING:
        instead = (
            f"it goes on with {quote_line(actual, k)}"
            if k < len(actual)
            else "it prints no further number"
        )
        return f"Octave prints {number} in {line}, which the port lacks: {instead}", None
    actual_number, actual_line = actual.get_spelling(k), quote_line(actual, k)
    if problem is Problem.WRONG_VALUE:
        message = f"Octave prints {number} in {line}, and the port {actual_number} in {actual_line}"
        return message, _find_cause(pairs, i, k)
    subject = "array is" if problem is Problem.LONGER_ARRAY else "loop runs"
    return (
        f"the port's {subject} longer: Octave's ends with {number} in {line}, "
        f"and the port's goes on with {actual_number} in {actual_line}"
    ), None


def _find_cause(pairs: NumberPairs, i: int, k: int) -> str | None:
    value, actual_value = pairs.expected.values[i], pairs.actual.values[k]
    is_integer = pairs.actual.get_spelling(k).lstrip("-").isdigit()
    if is_integer and actual_value and math.isfinite(value) and 0 < abs(value - actual_value) < 1:
        return "The port prints an integer, and Octave's number has a fraction."
    later = pairs.find_equal(i, k + 1)
    is_near = later is not None and later - k <= MAX_HINT_DISTANCE
    has_extra_numbers = len(pairs.actual) - k > len(pairs.expected) - i
    if (
        later
        and is_near
        and has_extra_numbers
        and not (pairs.has_same_label(i, k) or pairs.is_in_expected_array(i))
    ):
        return (
            f"The port prints that value later, in {quote_line(pairs.actual, later)}. "
            "If that is its counterpart, print it with the same label on both sides."
        )
    return None
