"""Printing an inputs line and parsing it again gives the same spec."""

import re
from dataclasses import replace

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from octave_port.errors import InputError
from octave_port.spec.model import COMPARISON_OPERATORS, MODIFIERS
from octave_port.spec.parser import parse_input_spec
from octave_port.spec.printer import format_input_spec

# `k` is also a parameter, and `int` and `where` are keywords in other positions.
NAMES = st.sampled_from(["m", "n", "k", "int", "where"])
NUMBERS = st.sampled_from(["0", "1", "2", "pi"]) | st.floats(0.001, 1e20).map(repr)
EXPRESSIONS = st.recursive(
    NAMES | NUMBERS,
    lambda operands: (
        st.builds("({}{}{})".format, operands, st.sampled_from("+-*/^"), operands)
        | st.builds("({}{})".format, st.sampled_from("+-"), operands)
    ),
    max_leaves=5,
)
# A name keeps a dimension from folding to a fraction, and a bound from making an empty range.
SYMBOLIC = st.builds("({}{}{})".format, EXPRESSIONS, st.sampled_from("+-*/^"), NAMES)
RANGES = st.builds(
    "{}..{}".format,
    st.sampled_from(["-inf", "-2.5", "0", "(int)"]) | SYMBOLIC,
    st.sampled_from(["inf", "1e-7", "9"]) | SYMBOLIC,
)


@st.composite
def draw_inputs_line(draw):
    """Draw a line with an integer `k`, a real scalar, an array and any constraints."""
    dimensions = draw(st.lists(st.just("1") | SYMBOLIC, min_size=2, max_size=4))
    domain = draw(st.sampled_from(["", "in bool", "in int", "in int {}", "in {}"]))
    allowed_modifiers = MODIFIERS[:4] if domain in ("", "in {}") else ("empty", "ones")
    modifiers = draw(st.lists(st.sampled_from(allowed_modifiers), max_size=3))
    array = f"X[m,n], Y[{','.join(dimensions)}] {domain.format(draw(RANGES))}"
    if modifiers:
        array += f" with {' '.join(modifiers)}"
    integer = draw(st.sampled_from(["k", "k in int", "k in int {}"])).format(draw(RANGES))
    scalar = draw(st.sampled_from(["a", "a in {}", "a with nan"])).format(draw(RANGES))
    line = ", ".join([*draw(st.permutations([array, integer, scalar])), "Z[int,where]"])
    operators = st.sampled_from(list(COMPARISON_OPERATORS))
    constraints = draw(st.lists(st.builds("{}{}{}".format, EXPRESSIONS, operators, EXPRESSIONS)))
    return f"{line} where {', '.join(constraints[:3])}" if constraints else line


@settings(max_examples=150)
@given(draw_inputs_line())
def test_printed_spec_parses_to_equal_spec(line):
    try:
        spec = parse_input_spec(line)
    except InputError:
        assume(False)  # past the nesting limit
    # A NaN constant, as 0/0 gives, is unequal to itself. The modifier is quoted in a repr.
    assume(not re.search(r" nan[,)]", repr((spec.parameters, spec.constraints))))
    printed = format_input_spec(spec)
    assert parse_input_spec(printed) == replace(spec, text=printed)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("X[ m , (n+1) ] IN -inf..inf,", "X[m,n+1]"),
        ("X[m,k] with ones nan, k in int", "X[m,k] with nan ones, k"),
        ("X[m,k], k in int 1..2*3", "X[m,k], k in int 1..6"),
        ("a in -1/2..pi, b in int 0..inf", "a in -0.5..pi, b in int 0..inf"),
        ("X[(m*n)+1,m-(n-1)] where 1<m<=2^(n)", "X[m*n+1,m-(n-1)] where 1 < m and m <= 2^n"),
        ("a where (-a)^2 > -(a^2) && a != -(a*a)", "a where (-a)^2 > -a^2 and a != 0-a*a"),
        ("z[m,n]? IN single complex -1..1", "z?[m,n] in complex single -1..1"),
        ("I[m,n] in UINT8 0..9, s in text", "I[m,n] in uint8 0..9, s in text"),
        ("f in {@cos;@(x) x - c,}, given c", "f in {@cos, @(x) x - c} given c"),
        ("f in {1}, a in text..9", "f = 1, a in (text)..9"),
        ("a where a < 1/0, a != 0/0", "a where a < 1e999 and a != 0/0"),
    ],
)
def test_format_input_spec_prints_canonical_line(line, expected):
    assert format_input_spec(parse_input_spec(line)) == expected
