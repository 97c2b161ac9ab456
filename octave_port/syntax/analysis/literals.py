"""Collect the numbers that are written in code, for case generation."""

import math
from collections.abc import Iterator, Sequence

from octave_port.spec.model import evaluate_expression
from octave_port.syntax.lexing.literals import evaluate_number
from octave_port.syntax.lexing.tokens import Token

# Bounds the share of generated values that a large table of constants can take.
MAX_LITERAL_COUNT = 100
# A number outside this range is a tolerance or a sentinel, not a threshold on the inputs.
MIN_LITERAL, MAX_LITERAL = 1e-12, 1e12


def collect_literals(tokens: Sequence[Token]) -> tuple[float, ...]:
    """Return the distinct numbers in `tokens`, where thresholds are, then their halves, for ties.

    `pi` and constants such as `1/3` follow the single numbers. The order decides which cases a
    seed generates.
    """
    numbers = [_evaluate_magnitude(token) for token in tokens if token.kind == "number"]
    if any(token.text == "pi" for token in tokens):
        numbers.append(math.pi)
    numbers += _evaluate_constant_pairs(tokens)
    numbers = [number for number in numbers if MIN_LITERAL <= number <= MAX_LITERAL]
    halves = [number / 2 for number in numbers]
    return tuple(dict.fromkeys(numbers + halves))[:MAX_LITERAL_COUNT]


def _evaluate_magnitude(token: Token) -> float:
    value = evaluate_number(token.text)
    # Converting an integer of hundreds of hexadecimal digits would overflow.
    return math.inf if abs(value) > 2**1023 else float(abs(value))


def _evaluate_constant_pairs(tokens: Sequence[Token]) -> Iterator[float]:
    """Yield the product, quotient or power of each two numbers that one operator joins."""
    next_index = 0
    for index, left in enumerate(tokens[:-2]):
        if left.kind != "number" or index < next_index:
            continue
        operator, right = tokens[index + 1 : index + 3]
        symbol = operator.text
        if left.text.isdigit() and operator.start == left.end:
            symbol = symbol.removeprefix(".")  # `1./3` is also read as `1. / 3`
        is_compact = operator.start - left.end <= 1 and right.start - operator.end <= 1
        if symbol in ("*", "/", "^") and right.kind == "number" and is_compact:
            next_index = index + 3
            expression = (symbol, _evaluate_magnitude(left), _evaluate_magnitude(right))
            yield float(evaluate_expression(expression, {}))
