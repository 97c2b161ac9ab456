"""An autograder for a reference whose helpers are in a package or a class."""

import zipfile

import pytest

from octave_port import verify


@pytest.fixture
def export(write, octave, command):
    def export_reference(expression):
        write("f.m", f"function y = f(x)\ny = {expression};\nend\n")
        write("assignment.toml", 'cases = 50\n[[function]]\nreference = "f.m"\ninputs = "x"\n')
        return command("export", "gradescope", "--assignment", "assignment.toml", "--out", "a.zip")

    return export_reference


def test_exported_reference_finds_its_package_helper(export, write, tmp_path):
    write("+geometry/scale.m", "function y = scale(x)\ny = 2 * x;\nend\n")
    assert export("geometry.scale(x)")[0] == 0
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        archive.extractall(tmp_path / "autograder")
    reference = tmp_path / "autograder/references/f/f.m"
    assert verify(reference, lambda x: 2 * x, calls="f(3)").verdict == "identical"


def test_export_rejects_a_reference_that_uses_a_class(export, write, tmp_path):
    write("@Box/Box.m", "function b = Box(x)\nb = class(struct('v', x), 'Box');\nend\n")
    write("@Box/unbox.m", "function y = unbox(b)\ny = b.v;\nend\n")
    exit_code, _, stderr = export("unbox(Box(x))")
    assert exit_code == 2
    assert "@Box/Box.m, which cannot be exported" in stderr
    assert not (tmp_path / "a.zip").exists()
