"""Test the conversion of Octave's syntax tree to the translator's IR."""

import pytest

from octave_port.translate.ir import UnsupportedError
from octave_port.translate.output.manifest import compute_digest, compute_source_digest
from octave_port.translate.source_directory import SourceDirectory, SourceFile
from tests.translate.differential import find_mismatch, generate_small_cases, translate_source


def translate_body(body):
    return translate_source(f"function r = f(x)\n{body}\nend", "x")


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("r = x{1};", "2: a cell array (`{`) is not supported"),
        ("r = x ...\n.a{1};", "3: a struct field (`.`) is not supported"),
        ("r = x.('a');", "2: a struct field (`.`) is not supported"),
        ("r = @a.b;", "2: a struct field (`.`) is not supported"),
        ("r = x--1;", "2: `--` inside an expression is not supported"),
        ("r = (x = 1);", "2: an assignment (`=`) inside an expression is not supported"),
        ("r = x += 1;", "2: an assignment (`+=`) inside an expression is not supported"),
        ("r = x(1) = 2;", "2: a chain of assignments to parts of arrays is not supported"),
        ("r(1)(2) = 3;", "2: syntax error: this cannot be assigned to"),
        ("r = x([:]);", "2: syntax error: expected a value but found `:`"),
        ("r = x(1; 2);", "2: syntax error: expected `,` but found `;`"),
        ("r = 0b11;", "2: `0b11` is an integer type in Octave, which is not supported"),
        ("r = ?x;", "2: the class syntax `?x` is not supported"),
        ("r = @(a = 1) a;", "2: a default for `a` is not supported"),
        ("r = @(a, a) a;", "2: two parameters have the same name"),
        ("switch x\ncase {}\nr = 1;\nend", "3: a cell array (`{`) is not supported"),
        ("for [v, k] = x\nend", "2: a loop variable that is not a single name is not supported"),
        ("parfor i = 1:2\nend", "2: `parfor` is not supported"),
        ("arguments\nx double\nend", "2: `arguments` is not supported"),
        ("r = 1;\nfunction g()\nend", "3: a nested function is not supported"),
        ("end\nr = 1;\nfunction g()", "3: a statement outside any function is not supported"),
        ("end\nfunction g(varargin)", "3: `varargin` is not supported"),
        ("x +=1;", "2: syntax error: Octave reads this as a command, but `x` is a variable"),
        # The first problem is reported, except that an invalid token precedes all others.
        ("r = {};\nr = 1 +;", "2: a cell array (`{`) is not supported"),
        ("r = 1 +;\nr = {};", "2: syntax error: expected a value but found `;`"),
        ("r = {};\nr = 'a;", "3: this text has no closing quote"),
    ],
)
def test_rejection_has_line_and_reason(body, expected):
    with pytest.raises(UnsupportedError) as caught:
        translate_body(body)
    assert str(caught.value) == f"f.m:{expected}"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("r = x; % a", ["r = x  # a"]),
        ("r = [x ... a\n% b\n];", ["# a", "# b", "r = x"]),
        ("r = x ... a\n;", ["# a", "r = x"]),
        ("r = x; ... a\nr = x;", ["r = x", "# a", "r = x"]),
        ("r = x = [1 % a\n];", ["# a", "x = 1", "r = x"]),
        ("%{\na\n%{\nb\n%}\n%}\nr = x;", ["# a", "# b", "r = x"]),
    ],
)
def test_comments_stay_with_their_statement(body, expected):
    lines = [line.strip() for line in translate_body(f"t = 0;\n{body}").splitlines()]
    assert lines[lines.index("t = 0") + 1 : lines.index("return r")] == expected


@pytest.mark.parametrize(
    "body",
    [
        "r = 1_000 * k;",
        "r = [, k, 1;, 2, 3];",
        "disp 'a b'; r = k;",
        r"""r = [strcmp("\101\x42", 'AB'), numel("\012")];""",
        r"""r = strcmp(sprintf('\101\x42""\t'), "AB\"\"\t");""",
        'r = numel("a\\\nb");',
    ],
)
def test_literal_and_command_syntax_matches_octave(octave, body):
    assert not (mismatch := find_mismatch(body, generate_small_cases(0))), mismatch


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("h.plot = plot(x);", "plotting (`plot`)"),
        ("r = @fopen;", "file I/O (`fopen`)"),
        ("load data", "file I/O (`load`)"),
        ("r = 1 +;\nfigure;", "plotting (`figure`)"),
        ("input = x; r = input(1);", None),
        ("r = @(input) input + x.plot;", None),
        ("r = bar(x);\nfunction r = bar(x)", None),
    ],
)
def test_only_builtin_calls_put_a_function_out_of_scope(tmp_path, body, expected):
    (tmp_path / "f.m").write_text(f"function r = f(x)\n{body}\n")
    assert SourceDirectory(tmp_path).find_out_of_scope_reason("f") == expected


def test_source_digest_covers_the_text_with_replacement_characters(tmp_path):
    """Existing manifests store this digest."""
    path = tmp_path / "f.m"
    path.write_bytes(b"\xef\xbb\xbf% co\xfbt \xe2\x82\r\nx\r")
    expected = compute_digest("% co\ufffdt \ufffd\nx".encode())
    assert compute_source_digest(SourceFile(path)) == expected
