"""Calls in Octave syntax as cases."""

import time

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from octave_port.errors import InputError
from octave_port.generation.case_sources import create_case_source
from octave_port.generation.fixed_calls import evaluate_calls, parse_call
from octave_port.generation.snippets.definitions import SpecDefinitions
from octave_port.spec.parser import parse_input_spec
from octave_port.syntax.functions import OctaveFunction
from octave_port.values.conversion import to_python

FUNCTION = OctaveFunction.from_files("f", {"f.m": b"function y = f(a, b, c)\ny = 1;\nend\n"})
CODE = st.lists(
    st.sampled_from(
        [
            *"()[]{}'\"@,;:.=~+-*\\%#?\n\t\0é 12afx",
            "...",
            "end",
            "if",
            "function",
            "f(",
            "++",
            "\udc80",
        ]
    ),
    max_size=12,
).map("".join)


def test_calls_alone_are_the_fixed_cases(octave):
    calls = [
        "f(1900, 2.0, 1e3)",
        "[p, ~] = f((1 + 2) * (3), (-1));",
        "y = f()  % no arguments",
        "f",
        "f(true, ...\n 0.5)",
    ]
    source = create_case_source(FUNCTION, None, 500, 0, calls)
    cases = [sample.case for sample in source.samples]
    assert repr(cases) == "[(1900, 2.0, 1000), (9, -1), (), (), (True, 0.5)]"
    assert (source.is_fixed, source.count, source.argument_names) == (True, 5, ("a", "b", "c"))


def test_call_takes_containers_and_rows_on_several_lines(octave):
    call = "f([1 2\n3 4], {'a, b', 2, 2.0}, struct('k', {1, 2.0}))"
    ((matrix, cell, structs),) = (s.case for s in evaluate_calls(FUNCTION, [call], 10))
    assert matrix.tolist() == [[1, 2], [3, 4]]
    assert (
        repr([to_python(cell), to_python(structs)]) == "[['a, b', 2, 2.0], [{'k': 1}, {'k': 2.0}]]"
    )


def test_calls_lead_generated_cases(octave):
    source = create_case_source(FUNCTION, "x", 7, 0, ["f(1, 2)"])
    assert [sample.case for sample in source.leading_samples] == [(1, 2)]
    assert (len(list(source.samples)), source.is_fixed) == (7, False)
    assert source.argument_names == ("x", "b")


@pytest.mark.parametrize(
    ("call", "text_from_caret", "expected_message"),
    [
        ("g(1)", "g(1)", "such as f(...)"),
        ("f 1 2", "f 1 2", "one call"),
        ("f(1); f(2)", "f(2)", "one call"),
        ("f(1) + 1", "f(1) + 1", "one call"),
        ("", "", "one call"),
        ("f(1,\n 2 +)", ")", ")"),
        ("f(1, 2, 3, 4)", "4)", "takes 3"),
        ("f(1, b=2)", "b=2)", "cannot assign"),
        ("f(1, X)", "X)", "X is undefined"),
        ("f(1, ones(2)(7))", "ones(2)(7))", "out of bound"),
    ],
)
def test_call_error_points_at_the_fault(octave, call, text_from_caret, expected_message):
    with pytest.raises(InputError) as raised:
        evaluate_calls(FUNCTION, ["f(1)", call], 10)
    message, source_line, caret_line = str(raised.value).split("\n")
    assert expected_message in message
    assert source_line[caret_line.index("^") :] == text_from_caret


@pytest.mark.parametrize(
    ("calls", "expected_message"),
    [("f(1)", "list of strings"), (["f"] * 2001, "limit"), (["f" + " " * 100_000], "limit")],
    ids=["string", "count", "length"],
)
def test_invalid_list_of_calls_is_rejected(calls, expected_message):
    with pytest.raises(InputError, match=expected_message):
        evaluate_calls(FUNCTION, calls, 10)


@seed(0)
@settings(max_examples=500, deadline=None)
@given(CODE, st.sampled_from(["{}", "f({})", "x, a = {}", "a in {{{}}}, f = a"]))
def test_arbitrary_code_raises_only_input_errors_with_a_caret(code, template):
    text, start_time, lines = template.format(code), time.process_time(), None
    try:
        if "a" in template:
            SpecDefinitions(FUNCTION, parse_input_spec(text))
        else:
            parse_call(FUNCTION, text)
    except InputError as error:
        lines = str(error).split("\n")
    assert time.process_time() - start_time < 2
    assert lines is None or 2 <= lines[-1].index("^") <= len(lines[-2])
