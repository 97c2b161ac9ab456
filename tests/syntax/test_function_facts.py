"""Test the facts about a reference, which the text of a string or comment must not change."""

import math

import pytest

from octave_port import verify
from octave_port.syntax.functions import OctaveFunction

TEXT = "and/or \\ 0.3 exp pi inv svd expm rand global addpath NaN load helper z = 1"


def build_function(body):
    source = f"function y = f(x)\n{body}\ny = x' >= 2;\nend".encode()
    files = {"f.m": source, "helper.m": b"function y = helper(x)\ny = exp(x) / 7;\nend"}
    return OctaveFunction.from_files("f", files)


def read_facts(body):
    function = build_function(body)
    return [
        *(function.literals, function.uses_random_numbers),
        *(function.has_persistent_state, function.uses_files, function.has_variable("z")),
    ]


@pytest.mark.parametrize(
    "template",
    [
        "error('it''s TEXT');",
        'disp("a \\" TEXT");',
        "label = ['a', 'TEXT'];",
        "% TEXT",
        "% page\fTEXT",
        "%{\nTEXT\n%}",
        "a = [1, ... TEXT\n1];",
        "disp TEXT",
        "feval(x); warning('TEXT');",
        "cellfun(@numel, {}); label = 'TEXT';",
        "label = 'TEXT'; test = @isnan; arrayfun(test, x);",
        "arrayfun(@(v) sprintf('%g TEXT', v), x);",
        "label = 'TEXT'; command = 'x;'; eval(command);",
        "switch x, case'TEXT', end",
    ],
)
def test_text_changes_no_fact(template):
    assert read_facts(template.replace("TEXT", TEXT)) == read_facts(template.replace("TEXT", "a"))


@pytest.mark.parametrize(
    "body",
    [
        "feval('helper', x);",
        "eval(['helper' '(x)']);",
        "name = 'helper'; feval(name, x);",
        "command = 'helper(x);'; eval(command);",
    ],
)
def test_evaluated_string_is_code(body):
    assert 7 in build_function(body).literals


def test_format_conversion_does_not_start_a_comment_in_evaluated_text():
    assert build_function("eval(sprintf('a%d = load(name);', x));").uses_files


def test_literals_are_in_source_order_before_constant_pairs_and_halves():
    function = build_function("a = 5 * pi + 1./4;")
    assert function.literals[:7] == (5, 1, 4, 2, math.pi, 0.25, 2.5)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        *((body, True) for body in ["[~, z] = max(x);", "z{2} = 1;", "global z", "eval('z = 1');"]),
        *((body, False) for body in ["a = z\nb = 1;", "s.z = 1;", "z(x) == 1;"]),
    ],
)
def test_has_variable_requires_an_assignment_or_declaration(body, expected):
    assert build_function(body).has_variable("z") == expected


@pytest.mark.parametrize(
    ("body", "expected"), [("exist('a', 'var');", False), ("exist('a');", True), ("@exist;", True)]
)
def test_exist_uses_files_unless_it_tests_a_variable(body, expected):
    assert build_function(body).uses_files == expected


@pytest.mark.parametrize("body", ["a = load(x) +* 1;", "eval('load(x)') +* 1;", "a = 'b; load(x)"])
def test_invalid_statement_contributes_facts(body):
    assert build_function(body).uses_files


@pytest.mark.parametrize(
    ("header", "expected"),
    [("f(a, ~, b = 2)", ("a", "~", "b")), ("f(a, 0.5, b)", ("a", "0.5", "b")), ("f", ())],
)
def test_parameters_are_read_from_valid_and_invalid_headers(header, expected):
    function = OctaveFunction.from_files("f", {"f.m": f"function y = {header}\nend".encode()})
    assert function.parameters == expected


def test_division_in_error_message_does_not_excuse_a_tie(function):
    thresholds = " + ".join(f"(x >= {bound})" for bound in range(1, 9))
    path = function(f"if isempty(x), error('empty and/or missing'); end\ny = {thresholds};")
    verdict = verify(path, lambda x: sum(x >= bound for bound in range(1, 8)) + (x > 8), "x")
    assert (verdict.verdict, verdict.counterexample.case) == ("differs", (8,))


def test_identifier_of_user_defined_warning_does_not_excuse_a_mismatch(function):
    path = function("warning('f:singular', 'x may be singular'); y = x;")
    assert verify(path, lambda x: 2 * x, cases=[1.3]).verdict == "differs"


@pytest.mark.parametrize("message", ["syntax error in x", "f: unable to find file for x"])
def test_user_defined_error_may_resemble_a_builtin_error(message, function):
    path = function(f"if x < 0, error('{message} = %g', x); end; y = x;")
    assert verify(path, lambda x: x / (x >= 0), cases=[1.0, -1.0]).verdict == "identical"
