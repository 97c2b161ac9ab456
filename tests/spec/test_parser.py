"""The parser of the inputs line."""

import time

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from octave_port.errors import InputError
from octave_port.spec.model import MODIFIERS
from octave_port.spec.parser import parse_input_spec
from octave_port.spec.printer import format_input_spec


@pytest.mark.parametrize(
    ("text", "text_from_caret", "expected_message"),
    [
        ("X[m,n] y[m,1]", "y[m,1]", "expected a comma"),
        ("X(m,n)", "(m,n)", "square brackets"),
        ("X[m,n", "", "]"),
        ("v[n]", "]", "column"),
        ("a in 1..0", "1..0", "empty"),
        ("a in 0:1", ":1", "range"),
        ("a in 0...1", ".1", "two dots"),
        ("a in inf..0", "inf..0", "open end"),
        ("x, x", "x", "twice"),
        ("X[m,n] where k > 1", "k > 1", "neither"),
        ("X[m,n] where X > 1", "X > 1", "array"),
        ("a in 0..1, X[a,1]", "a,1]", "whole number"),
        ("X[0,n]", "0,n]", "from 1 up"),
        (",", ",", "name"),
        ("a in float", "", "a class such as uint8"),
        ("a in uint8 -9..-1", "-9..-1", "no value of class uint8"),
        ("a in single 0..1e39", "0..1e39", "limit"),
        ("a?, b", "b", "has to be b?"),
        ("a = c given c?", "c?", "cannot be optional"),
        ("a = s.c + 'c' given c, s", "c, s", "not used"),
        ("a given", "", "name"),
        ("a =", "", "expected an Octave expression"),
        ("a in {}", "}", "expected an Octave expression"),
        ("a in {1, 2", "{1, 2", "not closed"),
        ("a = f(1, b", "(1, b", "not closed"),
        ("a = [1 2), b", "), b", "no matching"),
        ("a = 'x, b,\nc = 'y'", "'x, b,", "string is not closed"),
        ("a = 5 % 2", "% 2", "comment"),
        ("a = 1; b", "; b", "expected a comma"),
        ("a[2,2] = eye(2)", "[2,2] = eye(2)", "takes no sizes"),
        ("a = x with nan", "with nan", "not for an expression"),
        ("k in {1, 2}, X[k,1]", "k,1]", "k in int 1..5"),
        ("k in {1, 2} where k > 1", "k > 1", "Octave expression"),
        ("z in complex where z > 0", "z > 0", "complex"),
        ("s[m,n] in text", "[m,n] in text", "one row"),
        ("s in text with nan", "nan", "not for text"),
        ("a with spd", "spd", "square"),
        ("A[n,1] with symmetric", "symmetric", "square"),
        ("A[2,3] with spd", "spd", "square"),
        ("A[n,n+1] with nonsingular", "nonsingular", "square"),
        ("A[n,n+1] with orthogonal", "orthogonal", "as many rows"),
        ("A[n,n] in -2..0 with spd", "spd", "positive"),
        ("A[n,n] in 0..1 with rotation", "rotation", "no range"),
        ("A[n,n] in int8 with rotation", "rotation", "integer"),
        ("A[n,n] with spd nan", "nan", "cannot be combined"),
        ("A[n,n,n] with sparse", "sparse", "2 sizes"),
        ("A[n,n] in single with sparse", "sparse", "class single"),
        ("A[n,n] in uint8 with sparse", "sparse", "class uint8"),
        ("x[n,1] in complex with sorted", "sorted", "complex"),
        ("x[5,1] in int 1..4 with distinct", "distinct", "too few"),
        ("x in 0..0 with nonzero", "nonzero", "other than 0"),
    ],
)
def test_parse_error_points_at_its_column(text, text_from_caret, expected_message):
    with pytest.raises(InputError) as raised:
        parse_input_spec(text)
    message, source_line, caret_line = str(raised.value).split("\n")
    assert expected_message in message
    assert source_line[caret_line.index("^") :] == text_from_caret


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [(f"X[{'(' * 500}m{')' * 500},1]", "nests deeper"), ("x" * 3000, "longer than the limit")],
    ids=["depth", "length"],
)
def test_parser_rejects_text_past_its_limits(text, expected_message):
    with pytest.raises(InputError, match=expected_message):
        parse_input_spec(text)


@pytest.mark.parametrize(
    "expression",
    [
        "@(t, y) -y'",
        "@() 'a, b'",
        "[x' 'a,  b' x.' 2.']",
        "x ' * x'",
        "'it''s,\t where'",
        '"a\\", given "", b"',
        "struct('a', {1, 2}, 'b', s.where)",
        "2 * given",
    ],
)
@pytest.mark.parametrize("suffix", ["", ", y", " given x where x > 0", " where 1 < 2"])
def test_expression_ends_at_a_top_level_separator(expression, suffix):
    spec = parse_input_spec(f"a = {expression}{suffix}")
    assert spec.parameters[0].expressions == (expression,)


def test_line_break_is_a_space_except_between_rows():
    spec = parse_input_spec(
        "\n  X[m,\n n],\n  A = [1 2\r\n  3 ...\n 4;\n 5 6],\n  u in {\n 'a  b',\n f(1,\n 2),\n}\n"
    )
    assert spec.text == "X[m, n], A = [1 2; 3 4; 5 6], u in { 'a  b', f(1, 2), }"
    assert spec.parameters[2].expressions == ("'a  b'", "f(1, 2)")


@pytest.mark.parametrize(
    ("line", "expected_sizes", "expected_names"),
    [
        ("X[text,1], a in text..9", ("text",), ["X", "a"]),
        ("X[single,1], a in single-1..9", ("single",), ["X", "a"]),
        ("a in text-1..9", ("text",), ["a"]),
        ("a in single -1..9", (), ["a"]),
        ("a, given", (), ["a", "given"]),
        ("a, given in 0..1", (), ["a", "given"]),
        ("a in int given..9", ("given",), ["a"]),
        ("X[m,k], given k in int 2..3", ("m", "k"), ["X"]),
    ],
)
def test_keyword_is_a_name_where_that_is_unambiguous(line, expected_sizes, expected_names):
    spec = parse_input_spec(line)
    assert (spec.size_names, [p.name for p in spec.parameters]) == (expected_sizes, expected_names)


def draw_joined(*choices):
    return st.tuples(*(st.sampled_from(c) if isinstance(c, list) else c for c in choices)).map(
        " ".join
    )


EXPRESSIONS = ["1", "c'", "@(t, y) t * c", "'a,  b'", "[1 2\n3 c]", '{c, "}"}']
TYPES = ["", "int", "bool", "text", "complex", "single", "complex single", "uint8", "int64"]
DOMAINS = st.just("") | draw_joined(["in"], TYPES, ["", "", "-1..9", "0..inf", "1..n"])
ENTRY_TAILS = (
    draw_joined(["="], EXPRESSIONS)
    | draw_joined(["in {"], EXPRESSIONS, [","], EXPRESSIONS, ["}"])
    | draw_joined(
        ["", "[n,n]", "[1,n]", "[m,n,2]"],
        DOMAINS,
        st.just("") | draw_joined(["with"], list(MODIFIERS), ["", *MODIFIERS]),
    )
)
LINES = draw_joined(
    ["a"],
    ENTRY_TAILS,
    st.just("") | draw_joined([", b", ", b?"], ENTRY_TAILS),
    st.just("") | draw_joined(["given c"], ENTRY_TAILS),
    ["", "", "where c > 0", "where n > 1"],
)
NOISE = st.text(max_size=3) | st.sampled_from(
    [*"()[]{}'\"@,;.=?%\\\n-", "...", " given ", " where ", " with ", " in ", "1e999", "/0"]
)


@seed(0)
@settings(max_examples=1000, deadline=None)
@given(LINES, st.lists(st.tuples(st.integers(0, 80), st.integers(0, 2), NOISE), max_size=2))
def test_any_line_round_trips_or_has_an_error_with_a_caret(line, edits):
    for offset, deleted_count, noise in edits:
        line = line[:offset] + noise + line[offset + deleted_count :]
    try:
        spec = parse_input_spec(line)
    except InputError as error:
        _, source_line, caret_line = str(error).split("\n")
    else:
        assert parse_input_spec(spec.text).text == spec.text
        printed = format_input_spec(spec)
        assert format_input_spec(parse_input_spec(printed)) == printed
        assert "0/0" in printed or parse_input_spec(printed).is_equivalent_to(spec)
        return
    assert 2 <= caret_line.index("^") <= len(source_line)


@pytest.mark.parametrize("fragment", ["(", "'", "... ", "={", "a=1,", "\n...", "in single -"])
def test_parse_time_is_bounded_at_the_length_limit(fragment):
    start_time = time.process_time()
    with pytest.raises(InputError):
        parse_input_spec(f"a = {fragment * 2000}"[:1998] + " ]")
    assert time.process_time() - start_time < 1
