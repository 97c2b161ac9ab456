import time

import pytest

from octave_port.syntax.parser import parse, parse_tolerant
from octave_port.syntax.parsing.blocks import MAX_BLOCK_DEPTH
from octave_port.syntax.parsing.expressions import MAX_BRACKET_DEPTH
from octave_port.syntax.printing.statements import format_source
from octave_port.syntax.resolver import resolve_names
from octave_port.syntax.source import ErrorKind, OctaveSyntaxError
from octave_port.syntax.traversal import flatten_tree

# Exceeds Python's recursion limit.
REPEAT_COUNT = 3000
SIZE_RATIO = 8
# Quadratic time would give SIZE_RATIO ** 2. The margin is for garbage collection and noise.
MAX_TIME_RATIO = 3 * SIZE_RATIO


@pytest.mark.parametrize(
    ("opening", "closing", "kind"),
    [
        *[(o, c, "BRACKET_DEPTH") for o, c in ["()", "[]", ("a{", "}"), ("@() ", "")]],
        ("if a\n", "\nend", "BLOCK_DEPTH"),
        ("function f\n", "\nend", "BLOCK_DEPTH"),
    ],
)
def test_deep_nesting_is_a_syntax_error(opening, closing, kind):
    source = opening * REPEAT_COUNT + "1" + closing * REPEAT_COUNT
    with pytest.raises(OctaveSyntaxError) as raised:
        parse(source)
    assert raised.value.kind is ErrorKind[kind]
    assert parse_tolerant(source).errors[0].kind is ErrorKind[kind]


def test_nesting_at_both_limits_fits_on_the_stack():
    expression = "2^@(x = " * MAX_BRACKET_DEPTH + "1" + ") 1" * MAX_BRACKET_DEPTH
    source = "if a\nfunction f\n" * MAX_BLOCK_DEPTH + expression + "\nend\nend" * MAX_BLOCK_DEPTH
    module = parse(source)
    assert len(resolve_names(module)) == MAX_BLOCK_DEPTH + 1


@pytest.mark.parametrize(
    ("prefix", "suffix"),
    [("a + ", ""), ("- ", ""), ("2 ^ -", ""), ("a = ", ""), ("", "'"), ("", "(1).b"), ("", ":1")],
)
def test_long_operator_chain_parses_prints_and_resolves(prefix, suffix):
    module = parse("r = " + prefix * REPEAT_COUNT + "a" + suffix * REPEAT_COUNT)
    assert len(flatten_tree(module)) > REPEAT_COUNT / 2
    assert len(format_source(module)) > REPEAT_COUNT
    assert "r" in resolve_names(module)[module].variables


def measure_parse_seconds(source):
    durations = []
    for _ in range(3):
        start = time.process_time()
        parse_tolerant(source)
        durations.append(time.process_time() - start)
    return min(durations)


@pytest.mark.parametrize(
    "fragment",
    [
        *("x = a(1) + 2; ", "x = (\n", "[a' '\n", "end\n", "if a\n", "function f\n", "% c\n"),
        *(
            "function f\n end\nx\nend\n",
            "a ...\n",
            '"a\\\n',
            "%{\n",
            "f a(",
            "function f, end, x, end, ",
        ),
    ],
)
def test_parse_time_is_linear_in_size(fragment):
    small_seconds = measure_parse_seconds(fragment * 300)
    assert measure_parse_seconds(fragment * 300 * SIZE_RATIO) < MAX_TIME_RATIO * small_seconds
