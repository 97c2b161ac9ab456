"""The `@rt.inputs` dialect of the inputs line."""

import pytest

from octave_port.errors import InputError
from octave_port.spec.declaration import Declaration, parse_declaration
from octave_port.spec.parser import parse_input_spec
from octave_port.spec.printer import format_declaration

DECLARATIONS = {
    "lambda_": Declaration("lambda_"),
    "f in anything": Declaration("f", "anything"),
    "R[m?,n+1] in bool": Declaration("R", "bool", ("m?", ("+", "n", 1))),
    "k in int": Declaration("k", "int"),
    "k in int -1..": Declaration("k", "int", (), -1, None),
    "k in int ..n": Declaration("k", "int", (), None, "n"),
    "y[0,pi] in int 0..inf": Declaration("y", "int", (0, "pi"), 0, "inf"),
    "X[-2*m+n,1]": Declaration("X", "real", (("+", ("*", ("-", 0, 2), "m"), "n"), 1)),
    f"X[{10**30 + 1}*m,1]": Declaration("X", "real", (("*", 10**30 + 1, "m"), 1)),
}


@pytest.mark.parametrize("text", DECLARATIONS)
def test_declaration_round_trips(text):
    assert parse_declaration(text) == DECLARATIONS[text]
    assert format_declaration(DECLARATIONS[text]) == text


@pytest.mark.parametrize(
    "text",
    ["", "X?", "X[m]", "X[m,n,k]", "X[m/2,n]", "x in 0..1", "k in int n..", "x with nan", "x, y"],
)
def test_invalid_declaration_is_rejected(text):
    with pytest.raises(InputError) as caught:
        parse_declaration(text)
    assert str(caught.value) == f"cannot read the declaration {text!r}"


@pytest.mark.parametrize("text", ["X[m?,n]", "X[0,n]", "f in anything", "k in int 1.."])
def test_inputs_line_rejects_declaration_only_syntax(text):
    with pytest.raises(InputError, match="in the inputs"):
        parse_input_spec(text)
