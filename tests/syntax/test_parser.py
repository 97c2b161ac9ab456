import pytest

from octave_port.syntax import nodes
from octave_port.syntax.parser import parse
from octave_port.syntax.printing.expressions import format_expression
from octave_port.syntax.printing.statements import format_source
from octave_port.syntax.source import ErrorKind, OctaveSyntaxError
from octave_port.syntax.traversal import flatten_tree, walk

CANONICAL_SOURCES = [
    "function [a, varargout] = f(~, b = 2, varargin)\n  persistent n = 0 m;\n  global g;\nend\n",
    "function f()\n  function g()\n  end\nend\nfunction h()\nend\n",
    "function f()\n  if a\n    function g()\n    end\n  end\nend\n",
    "1;\nfunction f()\n  return;\nend\nf\n",
    "try\n  a.(b){1}(:, end).c += 1;\ncatch failure\n  hold on;\nend\n",
    "try\n  a\ncatch\n  b\nend\n",
    "unwind_protect\n  do\n    k++;\n  until (k -= 1)\nunwind_protect_cleanup\nend\n",
    "parfor (k = 1:2:9, 4)\n  continue;\nend\nfor [v, k] = s\n  [~, a(1)] = f(@g, @(x) x');\nend\n",
    "switch a\n  % note\ncase {1, 'b'}\n  c\notherwise\nend\n",
    "function f(x, o)\n  arguments (Input)\n    x (1, :) double {mustBeReal, g(x)} = 1\n"
    "    o.a string\n    o.? ui.Axes\n  end\n  arguments\n  end\n  g(Name = 1);\nend\n",
    "classdef (Sealed) A < p.B & handle\n  properties (Access = ?C)\n    x double = 1\n  end\n"
    "  events\n    Changed\n  end\n  enumeration\n    Red(1)\n  end\n  methods (Static)\n"
    "    r = declared(a)\n    function n = end(o, k)\n      o@p.B(methods(o));\n    end\n"
    "    function v = get.x(o)\n    end\n  end\nend\n",
    "a = 1; % trailing\n\n%{\nblock\n%}\n",
]


@pytest.mark.parametrize("source", CANONICAL_SOURCES)
@pytest.mark.parametrize("line_ending", ["\n", "\r\n", "\r"])
def test_canonical_source_prints_unchanged(source, line_ending):
    assert format_source(parse(source.replace("\n", line_ending))) == source


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("-a^b", "(-(a ^ b))"),
        ("2^-a^b", "((2 ^ (-a)) ^ b)"),
        ("!a==b", "((!a) == b)"),
        ("a^b'", "((a ^ b)')"),
        ("a:b+1:c<d", "((a:(b + 1):c) < d)"),
        ("a:b:c:d", "((a:b:c):d)"),
        ("a||b&&c|d&e", "(a || (b && (c | (d & e))))"),
        ("a=b+=c**2", "a = b += (c ^ 2)"),
        ("[a -b, a - b, a (1), a(1 -2)]", "[a, (-b), (a - b), a, (1), a((1 - 2))]"),
        ("{@(x) x +1, 1 +1}", "{@(x) (x + 1), 1, (+1)}"),
        ("[1 ...\n% note\n2\n3 4]", "[1, 2; 3, 4]"),
        ("pi -1", "(pi - 1)"),
    ],
)
def test_expression_is_grouped_as_in_octave(source, expected):
    assert format_expression(parse(source).body[0].expression, parenthesize=True) == expected


def test_printer_adds_required_parentheses():
    total = nodes.Binary("+", nodes.Name("a"), nodes.Name("b"))
    product = nodes.Binary("*", nodes.Postfix("'", nodes.String("c")), nodes.Prefix("-", total))
    assert format_expression(product) == "('c')' * -(a + b)"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("load data/a.txt -ascii % note", ["data/a.txt", "-ascii"]),
        ("f a'b c'\"\\t\" '' g(1, 2); x", ["ab c\t", "g(1, 2)"]),
        ("f a...\n b", ["a", "b"]),
        ("if (x) disp 'a', end", ["a"]),
        ("if x, else f ==1, end", ["==1"]),
    ],
)
def test_command_words_are_split_as_in_octave(source, expected):
    [command] = (node for node in walk(parse(source)) if isinstance(node, nodes.Command))
    assert [word.value for word in command.arguments] == expected


def test_statement_prints_unless_semicolon_follows():
    body = parse("a; b, c = 1\nd = 2 ...\n;hold on\nhold off;").body
    assert [statement.prints for statement in body] == [False, True, True, False, True, False]


def test_spans_include_parentheses_of_operands_only():
    module = parse("x = 1;\nif (a + b)' * (c), y(1).z = -2; end")
    assert [module.get_text(node) for node in walk(module.body[1])] == [
        *("if (a + b)' * (c), y(1).z = -2; end", "if (a + b)' * (c), y(1).z = -2; "),
        *("(a + b)' * (c)", "(a + b)'", "a + b", "a", "b", "c"),
        *("y(1).z = -2", "y(1).z = -2", "y(1).z", "y(1)", "y", "1", "-2", "2"),
    ]
    assert module.get_line(module.body[1]) == 2


def test_comments_have_text_position_and_line():
    module = parse("% a\n\n# b\nfunction f() % c\n  x = [1 % d\n 2 ... e\n]; % f\n%{\ng\n%}\nend")
    comments = [node for node in walk(module) if isinstance(node, nodes.Comment)]
    assert [(c.text, c.position, module.get_line(c)) for c in comments] == [
        *[(" a", "own_line", 1), (" b", "own_line", 3), (" c", "trailing", 4)],
        *[(" d", "inner", 5), (" e", "inner", 6), (" f", "trailing", 7), ("g\n", "own_line", 8)],
    ]
    assert module.main_function.leading_comments == comments[:2]
    assert sum(isinstance(node, nodes.BlankLine) for node in walk(module)) == 1


def test_functions_without_end_are_siblings():
    module = parse("function f\n a\nfunction g\n b\n")
    assert module.body == module.functions
    assert list(map(module.get_text, module.body)) == ["function f\n a\n", "function g\n b\n"]


def test_script_has_no_main_function():
    assert parse("% note\n1;\nfunction f\nend").main_function is None


def test_flattened_trees_differ_in_structure_but_not_layout():
    assert flatten_tree(parse("x=[(a) b]")) == flatten_tree(parse("x = [a, b]"))
    assert flatten_tree(parse("x=[a; b]")) != flatten_tree(parse("x = [a, b]"))


@pytest.mark.parametrize(
    ("source", "kind", "message"),
    [
        ("x = 1 +;", "UNEXPECTED_TOKEN", "line 1: syntax error: expected a value but found `;`"),
        ("x = 1 y", "UNEXPECTED_TOKEN", "line 1: syntax error: did not expect `y`"),
        ("\nx = 'a", "UNCLOSED_STRING", "line 2: this text has no closing quote"),
        ("f(a; b)", "UNEXPECTED_TOKEN", "line 1: syntax error: expected `,` but found `;`"),
        ("x = (1]", "UNMATCHED_BRACKET", "line 1: this `]` closes nothing"),
        ("x = 1 − 2", "INVALID_CHARACTER", "line 1: the character '−' is not Octave"),
        ("a + b = 1", "INVALID_TARGET", "line 1: syntax error: this cannot be assigned to"),
        (
            "function f\nif a\nfunction g\n",
            "MISSING_END",
            "line 3: syntax error: expected the `end` of the `if` on line 2 but found `function`",
        ),
        (
            "function f\nend\nfunction g",
            "INCONSISTENT_FUNCTION_ENDS",
            "line 3: syntax error: expected the `end` of the `function` on line 3 "
            "but found the end of the file",
        ),
    ],
)
def test_syntax_error_has_kind_line_and_reason(source, kind, message):
    with pytest.raises(OctaveSyntaxError) as raised:
        parse(source)
    assert (raised.value.kind, str(raised.value)) == (ErrorKind[kind], message)
