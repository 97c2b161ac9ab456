import random

import pytest

from octave_port.syntax import nodes
from octave_port.syntax.parser import parse, parse_tolerant
from octave_port.syntax.printing.statements import format_source
from octave_port.syntax.resolver import resolve_names
from octave_port.syntax.source import ErrorKind, OctaveSyntaxError
from octave_port.syntax.traversal import flatten_tree, list_children, walk

INVALID_BODIES = [
    *("r = g(1, 2;", "r = g(1, 2", "r = [1 2\n  s = 3", "r = {x(1", "r = x(1]);", "r = x);"),
    *("r = 'open;", 'disp("open);', "disp don't", "r = 1 − 2;", "r = `x`;", "r = 1 +"),
    *(
        "if x = = 1, r = 1; end",
        "for = 1:3\n  end",
        "if x, r = (1; end",
        "else",
        "switch x\n r\nend",
    ),
    "def g(x):\n    for i in range(3):\n      if i > 1:\n        return x[i]",
    "if x\n  while x\n  r = 1;",
]
FUZZ_FRAGMENTS = [
    *("function", "function r = f(x)\n", "end", "end\n", "endfunction", "if", "if a\n", "else"),
    *(
        "for",
        "k = 1:2",
        "do",
        "until",
        "try",
        "catch",
        "switch",
        "case",
        "classdef A\n",
        "methods\n",
    ),
    *("arguments\n", "properties\n", "global", "return", "spmd", "unwind_protect", "a", "b", "1"),
    *"()[]{}'\"=+-~^:,;.@?%\\\n\n\n\r\f\0é",
    *("...", "%{\n", "%}\n", "++", "'s'", "hold on", "\udcff"),
]


def list_function_texts(module):
    return [module.get_text(function).rstrip() for function in module.functions]


def build_file(body, terminator):
    return [
        f"function r = first(x)\n  r = x(end);{terminator}",
        f"function [r, s] = second(x, y)\n  {body}{terminator}",
        f"function r = third(x)\n  r = [x' 1\n  2 3];{terminator}",
    ]


@pytest.mark.parametrize("terminator", ["\nend", "\nendfunction", ""])
@pytest.mark.parametrize("body", INVALID_BODIES)
def test_error_affects_only_its_function(body, terminator):
    texts = build_file(body, terminator)
    module = parse_tolerant("\n".join(texts))
    assert module.errors
    assert [function.error is not None for function in module.functions] == [False, True, False]
    assert list_function_texts(module) == texts
    assert [parameter.name for parameter in module.functions[1].parameters] == ["x", "y"]
    assert [output.name for output in module.functions[1].outputs] == ["r", "s"]


def test_extra_end_does_not_truncate_function():
    texts = build_file("r = 1;\n  end\n  s = 2;", "\nend")
    module = parse_tolerant("\n".join(texts))
    assert list_function_texts(module) == texts
    assert [function.error is not None for function in module.functions] == [False, True, False]


@pytest.mark.parametrize("script_code", ["end", "x = 1;\nend", "x = (1"])
def test_error_between_functions_affects_no_function(script_code):
    texts = build_file("r = 1;", "\nend")
    module = parse_tolerant(f"\n{script_code}\n".join(texts))
    assert list_function_texts(module) == texts
    assert [function.error for function in module.functions] == [None] * 3
    assert len(module.errors) == 2


def test_function_without_end_does_not_absorb_later_functions():
    texts = build_file("if x\n  r = 1;", "\nend")
    module = parse_tolerant("\n".join(texts))
    assert list_function_texts(module) == texts
    assert [function.has_end for function in module.functions] == [True, False, True]
    assert [error.kind for error in module.errors] == [ErrorKind.INCONSISTENT_FUNCTION_ENDS]


@pytest.mark.parametrize(
    ("header", "parameter_names"),
    [("r = f(x, y", ["x", "y"]), ("r = f(x y)", ["x"]), ("[r, 1] = f(x)", []), ("[r f(x)", [])],
)
def test_invalid_header_has_name_and_leading_parameters(header, parameter_names):
    invalid, valid = parse_tolerant(f"function {header}\nr = 1\nend\nfunction g\nend").functions
    assert (invalid.name, [p.name for p in invalid.parameters]) == ("f", parameter_names)
    assert invalid.error
    assert (valid.name, valid.error) == ("g", None)


def test_error_node_has_span_names_and_strings():
    module = parse_tolerant("a = 1;\nb = helper('data.txt' c;\nd = 2;")
    _, invalid, _ = module.body
    assert (module.get_text(invalid), invalid.error.line) == ("b = helper('data.txt' c;", 2)
    assert [token.value for token in invalid.tokens if token.kind == "string"] == ["data.txt"]
    assert resolve_names(module)[module].unresolved_names == {"b", "helper", "c"}


def test_random_text_gives_consistent_tree():
    rng = random.Random(11)
    for _ in range(5000):
        fragments = rng.choices(FUZZ_FRAGMENTS, k=rng.randint(1, 12))
        source = "".join(fragment + rng.choice(["", " "]) for fragment in fragments)
        module = parse_tolerant(source)
        resolve_names(module)
        assert all(source[token.start : token.end] == token.text for token in module.tokens)
        for node in walk(module):
            for child in list_children(node):
                assert node.start <= child.start <= child.end <= node.end, source
        for function in module.functions:
            if not function.error:
                assert parse(module.get_text(function)).main_function.name == function.name, source
        if module.errors:
            error_types = (nodes.InvalidStatement, nodes.InvalidExpression)
            assert any(isinstance(node, error_types) for node in walk(module)), source
            with pytest.raises(OctaveSyntaxError):
                parse(source)
        else:
            assert flatten_tree(parse(format_source(module))) == flatten_tree(module), source
