"""Which statements get a marker, and that the marked text stays valid."""

import re

import pytest

from octave_port.errors import InputError
from octave_port.syntax.functions import OctaveFunction
from octave_port.syntax.parser import parse
from octave_port.syntax.scripts.markers import remove_markers
from octave_port.syntax.scripts.program import mark_program


def mark_script(code, **helpers):
    files = {f"{name}.m": text.encode() for name, text in {"lesson": code, **helpers}.items()}
    return mark_program(OctaveFunction.from_files("lesson", files, allows_script=True), {"line"})


def test_only_statements_with_an_effect_are_marked_inside_a_loop():
    lines = [
        "noise = @() randn(1);",
        "for k = 1:9",
        "  x(k) = sin(k) + quiet(k);",
        "  x(k)++; quiet(k);",
        "  y = loud(k);",
        "  y = noise();",
        "  h = line(x, x);",
        "  x(k) = 1",
        "end",
    ]
    program = mark_script(
        "\n".join(lines),
        quiet="function y = quiet(x)\nif x < 0, error('negative'); end\ny = x;",
        loud="function y = loud(x)\ny = x",
    )
    marked = {(site.file_name, site.line) for site in program.sites}
    assert marked == {("loud.m", 2), *(("lesson.m", line) for line in (1, 2, 5, 6, 7, 8))}


@pytest.mark.parametrize(
    "code",
    [
        "while rand < 1, x++ end",
        "if x, else[a, b] = f(), end",
        "1;\nfunction y = f(x)\n if x, disp(1);disp(2), hold on;y = 1\nend\nend",
        "do, x = 1; until (rand < 1)",
        "try, x, end, try x; catch failure, end\ntry, x; catch disp(1), end",
        "switch x, case 1 disp(1), otherwise, hold on, end",
        "if (x) (y + 1), elseif rand, else if y, z, end, end",
        "1;\nfunction y = f(x)\n  arguments\n x\n end\n y = x % comment\nend",
        "1;\nfunction y = f(x)\n if x, return, end\n disp done % comment",
    ],
)
def test_marked_text_is_valid_and_keeps_its_lines(code):
    texts = [content.decode() for content in mark_script(code).files.values()]
    for text in texts:
        parse(text)
    restored = remove_markers(texts[-1]).splitlines()
    assert re.sub("[ ,;]", "", restored[-1]) == re.sub("[ ,;]", "", code.splitlines()[-1])
    assert len(restored) == len(code.splitlines())


def test_a_script_is_rejected_unless_it_is_allowed(tmp_path):
    (path := tmp_path / "lesson.m").write_text("x = 1")
    assert OctaveFunction.from_path(path, allows_script=True).is_script
    with pytest.raises(InputError, match="is a script"):
        OctaveFunction.from_path(path)
