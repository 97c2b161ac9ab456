"""Random source has the same result in Octave as the text printed from its tree.

The printed text has explicit parentheses, commas and call syntax, so a wrong tree changes it.
"""

import random
import re
from dataclasses import replace

import pytest

from octave_port.syntax import nodes
from octave_port.syntax.parser import parse
from octave_port.syntax.printing.statements import format_source
from octave_port.syntax.source import OctaveSyntaxError

CASE_COUNT = 1000
# A generator whose cases mostly fail at run time would compare nothing.
MIN_EVALUATED_COUNT = 250
BINARY_OPERATORS = [
    *("+", "-", "+", "-", "*", "/", "\\", "^", ".*", "./", ".\\", ".^", ":"),
    *("<", "<=", "==", "~=", "!=", ">", "&", "|", "&&", "||"),
]
OPERANDS = ["a", "b", "z", "2", "3.", ".5", "1d1", "2i", "1_0", "s.f", "c{2}", "v(end)", "v (1)"]
STRINGS = ["'a'", "'a'' b'", '"\\x41\\101\\n\\q"', '"%#""\'"', "'\\'", '"a\\\nb"']
COMMAND_FRAGMENTS = [
    *("a", "b1", "1", "-", "+", "-x", "==", "*", ".", "./", "../d", ":", "@", "!", "&&", "<"),
    *("'p q'", '"r\\ts"', "''", "g(1, 2)", "g[ 'x' ]", "end", "% c", "# c", "...\n", "(1)"),
]
# Prints one outcome for each snippet, after `@@`. A snippet that fails can print other lines.
DRIVER = r"""1;
function result = show(varargin)
  printf('<%s>', class(varargin), cellfun(@num2str, varargin, 'UniformOutput', false){:});
  if nargout, result = 7; end
end
function description = describe(value)
  if iscell(value)
    description = [mat2str(size(value)), cellfun(@describe, value, 'UniformOutput', false){:}];
  elseif is_function_handle(value)
    description = func2str(value);
  else
    description = [class(value), mat2str(double(value), 12)];
  end
end
function outcome = evaluate(code)
  a = 2; b = 3; z = 1 + 2i; s.f = 5; c = {4, 6}; v = [7 8]; r = [];
  try
    output = evalc(code);
    outcome = ['value ', regexprep([output, describe(r)], '\s', '_')];
  catch failure
    is_syntax_error = regexp(failure.message, '^(parse|syntax) error|>>>');
    outcome = merge(isempty(is_syntax_error), 'error', 'invalid');
  end
end
warning('off', 'all');
for code = strsplit(fileread('SNIPPETS'), char(1))
  printf('\n@@%s\n', evaluate(code{1}));
end
"""


def generate_expression(rng, depth):
    """Return operands and operators with random spacing, and no regard for precedence."""
    parts = []
    for index in range(rng.randint(1, 4)):
        if index:
            parts += [rng.choice(["", " "]), rng.choice(BINARY_OPERATORS), rng.choice(["", " "])]
        parts.append(rng.choice(["", "", "", "", "-", "+", "!", "~", "- ", "-!"]))
        if depth and rng.random() < 0.2:
            parts.append(rng.choice(["(%s)", "[%s]"]) % generate_expression(rng, depth - 1))
        else:
            parts.append(rng.choice(OPERANDS))
        parts.append(rng.choice(["", "", "", "", "'", ".'", " .'"]))
    return "".join(parts)


def generate_operator_statement(rng):
    return f"r = {generate_expression(rng, 2)};"


def generate_literal_statement(rng):
    elements = [*OPERANDS, *STRINGS, "(a)", "[b]", "a'", "{a}", "(@sin)", "@(x) x", "c{2 -1}", "~a"]
    separators = [" ", " ", ",", " , ", " -", " - ", "- ", " +", " ...\n", " -...\n", " ~= ", " !"]
    parts = [rng.choice(elements)]
    for _ in range(rng.randint(1, 3)):
        parts += [rng.choice([*separators, ";", "\n", " % c\n"]), rng.choice(elements)]
    return rng.choice(["r = [%s];", "r = {%s};", "r = { %s };"]) % "".join(parts)


def generate_command_statement(rng):
    fragments = rng.choices(COMMAND_FRAGMENTS, k=rng.randint(1, 3))
    arguments = "".join(fragment + rng.choice(["", " "]) for fragment in fragments)
    return f"show {arguments}{rng.choice(['', ';', ', r = 1;'])}\n"


def print_explicit_source(source):
    """Return `source` with explicit grouping and call syntax, or None if it is invalid."""
    try:
        tree = parse(source)
    except OctaveSyntaxError:
        return None
    body = [
        nodes.ExpressionStatement(nodes.Index(node.function, node.arguments), node.prints)
        if isinstance(node, nodes.Command)
        else node
        for node in tree.body
    ]
    # `func2str` shows parentheses, so they would differ in the body of an anonymous function.
    return format_source(replace(tree, body=body), parenthesize="@(" not in source)


@pytest.mark.parametrize(
    "generate_statement",
    [generate_operator_statement, generate_literal_statement, generate_command_statement],
)
def test_source_and_explicit_print_have_equal_results(octave, tmp_path, generate_statement):
    rng = random.Random(11)
    sources = [generate_statement(rng) for _ in range(CASE_COUNT)]
    printed_sources = list(map(print_explicit_source, sources))
    snippets = tmp_path / "snippets.txt"
    snippets.write_text("\1".join(text or "(" for text in [*sources, *printed_sources]))
    driver = tmp_path / "driver.m"
    driver.write_text(DRIVER.replace("SNIPPETS", str(snippets)))
    outcomes = re.findall("^@@(.*)", octave.run_command(str(driver)), re.MULTILINE)

    cases = zip(sources, printed_sources, outcomes[:CASE_COUNT], outcomes[CASE_COUNT:], strict=True)
    # The parser also accepts MATLAB, so source that Octave rejects is not compared.
    mismatches = [case for case in cases if case[2] not in ("invalid", case[3])]
    assert mismatches == []
    evaluated_count = sum(outcome.startswith("value") for outcome in outcomes[:CASE_COUNT])
    assert evaluated_count >= MIN_EVALUATED_COUNT
