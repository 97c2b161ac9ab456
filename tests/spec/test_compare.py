"""Tests of the parser of `--compare`, and of the validation of its names."""

import random

import pytest

from octave_port.errors import InputError
from octave_port.recording.model import ReferenceMetadata
from octave_port.spec.compare import MAX_COMPARE_LENGTH, parse_compare_spec
from octave_port.verification.relaxations.relaxations import Relaxations

METADATA = ReferenceMetadata("f", ("A", "k"), ("U", "V", "up", "varargout{1}"), "")


def build_relaxations(text):
    return Relaxations(parse_compare_spec(text), METADATA)


def test_each_clause_is_described():
    relaxations = build_relaxations(
        " U  V' Up To SIGN,up up to row order , k FROM 0,\nU within 1E-6, U within 2 abs,"
        "up.a{1, 2} with class, varargout{1} ignored,"
    )
    assert relaxations.describe_clauses() == [
        "U and V' are compared jointly up to the sign or phase of each column.",
        "up is compared up to row order.",
        "k is counted from 0 in the port.",
        "U is compared within 1e-06 times the reference's largest magnitude.",
        "U is compared within 2 (absolute).",
        "up.a{1,2} is compared by class as well as by value.",
        "varargout{1} is not compared.",
    ]
    assert relaxations.min_output_count == 3


def test_empty_text_has_no_clause():
    assert not build_relaxations(" ")


@pytest.mark.parametrize(
    ("marked_text", "problem"),
    [
        ("U ^up to scale", "The forms are up to sign"),
        ("U V ^from 1", "unknown form"),
        ("U ^sorted", "unknown form"),
        ("U^, V up to sign", "Spaces separate"),
        ("^up to sign", "expected a name"),
        ("U up to sign,^, V ignored", "expected a name"),
        ("U up to sign ^V ignored", "expected a comma"),
        ("U^{0} ignored", "subscripts from 1"),
        ("U within^", "expected a tolerance"),
        ("U within ^-1e-6", "from 0 to"),
        ("U within ^inf", "from 0 to"),
        ("U within ^NaN", "from 0 to"),
        ("U within ^1e999 absolute", "from 0 to"),
        ("U within ^1", "within 1 absolute"),
        ("U within ^1%", "write within 0.01"),
        ("^U' ignored", "applies only"),
        ("U ignored, ^U up to sign", "contradicts"),
        ("U up to span, ^U up to order", "contradicts"),
        ("U up to sign, ^U up to row order", "contradicts"),
        ("U up to sign, V ^U.a up to sign", "contradicts"),
        ("U within 1e-3, ^U within 1e-4", "contradicts"),
        ("U ignored, ^U from 0", "also ignored"),
        ("U ^v up to sign", "The outputs are U, V, up, varargout{1}"),
        ("^varargout{2} ignored", "not an output"),
        ("^j from 0", "The arguments are A, k"),
        ("^A up to sign", "only from 0"),
        ("U V up ^varargout ignored", "every output is ignored"),
    ],
)
def test_error_points_at_the_mistake(marked_text, problem):
    with pytest.raises(InputError) as error:
        build_relaxations(marked_text.replace("^", ""))
    message, _, caret = str(error.value).splitlines()
    assert problem in message
    assert caret.index("^") - 2 == marked_text.index("^")


def test_text_past_the_limit_is_rejected():
    with pytest.raises(InputError, match="limit of 2000"):
        parse_compare_spec("U" * (MAX_COMPARE_LENGTH + 1))


def test_fuzzed_text_is_accepted_or_gets_a_caret():
    generator = random.Random(0)
    fragments = [
        "U",
        "V",
        "k",
        "up",
        " up to sign",
        " up to order",
        " up to span",
        " from 0",
        " within ",
        " with class",
        " ignored",
        "1e-6",
        "abs",
        ",",
        ",",
        " ",
        "'",
        ".a",
        "{",
        "}",
        "(2)",
        "{1,2}",
        "0",
        "-",
        "inf",
        "ınf",
        "٣",
        "\n",
        "\x00",
        "to",
        "from",
    ]
    accepted_count = 0
    for _ in range(20_000):
        text = "".join(generator.choices(fragments, k=generator.randint(1, 6)))
        try:
            relaxations = build_relaxations(text)
        except InputError as error:
            *_, line, caret = str(error).split("\n")
            assert caret.endswith("^")
            assert len(caret) <= len(line) + 1
        else:
            spec = relaxations.compare_spec
            assert parse_compare_spec(spec.text) == spec
            accepted_count += bool(relaxations)
    assert accepted_count > 50
