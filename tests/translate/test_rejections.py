"""Test that unsupported source is rejected with its location, without a crash or a hang."""

import random
import re
from functools import reduce

import pytest

from octave_port.translate import limits
from octave_port.translate.ir import UnsupportedError
from tests.conftest import ROOT
from tests.translate import random_programs
from tests.translate.differential import translate_source
from tests.translate.test_language import PROGRAMS


def get_rejection(body):
    with pytest.raises(UnsupportedError) as caught:
        translate_source(f"function r = f(A)\nr = 0;\n{body}\nend\n", "A[m,n]")
    return str(caught.value)


@pytest.mark.parametrize(
    ("body", "construct"),
    [
        ("r = {1, 2};", "cell array"),
        ("r.field = 1;", "struct field"),
        ("global g", "`global`"),
        ("try, r = 1; catch, end", "`try`"),
        ("do r++; until r > 1", "`do`"),
        ("r = eval('1');", "`eval`"),
        ("r = int32(A);", "`int32`"),
        ("r = rand(2);", "random"),
        ("r = zeros(1, 2, 3);", "`zeros` with 3 arguments"),
        ("r = A(1, 1, 1);", "3 subscripts"),
        ("r = sum(A, 'native');", "text"),
        ("r = 'a' + 1;", "text"),
        ("[a, b] = sum(A);", "`sum` with 2 outputs"),
        ("r = 1 + r++;", "`++`"),
        ("if (r = 1), end", "assignment"),
        ("r = t; t = 1;", "`t` is used before it is set"),
        ("r = 1 +;", "syntax error"),
        ("r = 'open;", "closing quote"),
        ("r = 1 − 2;", "character"),
        ("break", "outside a loop"),
    ],
)
def test_rejection_names_file_line_and_construct(body, construct):
    assert re.match(rf"f\.m:3: .*{re.escape(construct)}", get_rejection(body))


@pytest.mark.parametrize(
    ("body", "limit"),
    [
        ("% " + "x" * limits.MAX_FILE_BYTES, "larger than"),
        ("r = " + "(" * 20_000 + "1" + ")" * 20_000, "brackets nest"),
        ("r = " + "@() " * 20_000 + "1", "brackets nest"),
        ("r = " + "A + " * 20_000 + "1", "steps deep"),
        ("r = " + "- " * 20_000 + "1", "steps deep"),
        ("r = " + "2 ^ -" * 10_000 + "1", "steps deep"),
        ("if A\n" * 5_000 + "end\n" * 5_000, "blocks nest"),
        ("r = A(:)" + "(1:2:end + end)" * 40, "too long"),
        ("if A\n" + "elseif A\n" * 5_000 + "end", "branches"),
        ("for i = 1:2\n" * 16 + "r = r + 1;" + "end\n" * 16, "too deeply nested"),
        ("r = A;" + "r = repmat(r, rows(r) + 1, columns(r));" * 30, "too intricate"),
        ("r = A;" + "r = [r, r];" * 2_000, "too large"),
    ],
    ids=lambda value: value[:12],
)
def test_source_above_a_limit_is_rejected(body, limit):
    assert limit in get_rejection(body)


def test_source_at_the_limits_compiles():
    depth = limits.MAX_BLOCK_DEPTH
    loops = "".join(f"for i{n} = 1:2\n" for n in range(depth))
    chain = " + ".join(["A'"] * (limits.MAX_EXPRESSION_DEPTH - 2))
    brackets = "abs(" * (limits.MAX_BRACKET_DEPTH - 1) + "A" + ")" * (limits.MAX_BRACKET_DEPTH - 1)
    branches = "if A\n" + "elseif A\n" * (limits.MAX_BRANCHES - 1) + "end\n"
    body = f"{branches}r = {chain};\nr = {brackets};\n{loops}r = r + 1;\n" + "end\n" * depth
    compile(translate_source(f"function r = f(A)\n{body}", "A[m,n]"), "f.py", "exec")


@pytest.mark.parametrize("call", ["zeros(%s, 1)", "eye(%s)", "sum(%s)", "repmat(A, %s, 2)"])
def test_nested_calls_that_reread_an_argument_terminate(call):
    nested = reduce(lambda inner, _: call % inner, range(limits.MAX_BRACKET_DEPTH - 2), "A")
    assert translate_source(f"function r = f(A)\nr = {nested};", "A[m,n]").count("(") > 15


def test_mutated_source_compiles_or_raises_unsupported_error():
    rng = random.Random(0)
    course = [path.read_text() for path in sorted((ROOT / "examples" / "course").glob("*.m"))]
    bodies = [*PROGRAMS.values(), *map(random_programs.generate_program, range(20))]
    vocabulary = re.findall(r"\w+|\s|\S", "".join(course + bodies) + '{}@~#"\\\x00\ufffd')
    translation_count = 0
    for _ in range(1200):
        tokens = re.findall(r"\w+|\s|\S", f"function r = f(A, B, k)\n{rng.choice(bodies)}\nend")
        for _ in range(rng.randint(1, 2)):
            index = rng.randrange(len(tokens))
            tokens[index : index + rng.randint(0, 2)] = rng.choices(vocabulary, k=rng.randint(0, 2))
        try:
            text = translate_source("".join(tokens), None)
        except UnsupportedError:
            continue
        compile(text, "".join(tokens), "exec")
        translation_count += 1
    assert translation_count > 100
