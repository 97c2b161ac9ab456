"""The effects of a port that is a function."""

import os
from os import remove
from pathlib import Path

import numpy as np
import pytest

from octave_port.execution.effects.locations import Location
from octave_port.execution.effects.python.definitions import has_function
from octave_port.execution.python_runner import PythonFunction


def test_cases_of_batch_share_no_files_or_options(write, run_port):
    write("log.txt", "start")
    write("inner/old.txt", "")
    path = write(
        "port.py",
        """import os
import numpy as np
print("loading")
os.mkdir("made_on_load")
def show_value(x):
    print(np.array([x / 3]), input(), os.getenv("SEEN"), os.listdir("inner"))
    with open("log.txt", "a") as file:
        file.write(f" {x}")
    open(f"made_on_load/{x}", "w")
    np.set_printoptions(precision=1)
    os.environ["SEEN"] = "1"
    os.chdir("inner")
    os.remove("old.txt")
    assert x != 1
""",
    )
    cases = [(np.array(value),) for value in (1.0, 2.0)]
    first, second = run_port(PythonFunction(path, "showValue"), cases, stdin="yes")
    assert (first.outcome.error_kind, first.error_location.line) == ("AssertionError", 14)
    assert [entry.text for entry in second.printed if not entry.is_prompt] == [
        "[0.66666667] yes None ['old.txt']\n"
    ]
    assert {name: file.content for name, file in second.files.items()} == {
        "log.txt": b"start 2.0",
        "made_on_load/2.0": b"",
    }
    assert (second.outcome.status, second.variables) == ("returned", {})


def test_callable_without_arguments_reports_its_locals(write, run_port):
    path = write("data.txt", "3")

    def port():
        total = 0
        for k in range(int(Path(path).read_text())):
            total += k
        print(total)
        remove(path)  # noqa: PTH107
        print(os.path.exists(path))  # noqa: PTH110

    (effects,) = run_port(port)
    line = port.__code__.co_firstlineno + 4
    assert [entry.text for entry in effects.printed] == ["3\n", "False\n"]
    assert effects.printed[0].location == Location("test_functions.py", line, line)
    assert (effects.variables["total"].value, effects.variables["total"].location.line) == (
        3,
        line - 1,
    )
    assert effects.variables["k"].exclusion
    assert path.exists()


def test_each_case_has_own_figures_and_draws(write, run_port):
    source = """
        from matplotlib.pyplot import plot, savefig, show
        from numpy.random import rand
        def port(x):
            plot(rand(3))
            print(rand())
            savefig("figure.png")
            show()
        """
    cases = [(np.array(1.0),)] * 2
    first, second = run_port(PythonFunction(write("port.py", source), "port"), cases)
    assert first.printed == second.printed
    for effects in (first, second):
        assert (len(effects.axes), list(effects.files)) == (1, ["figure.png"])
        assert [draw.location.line for draw in effects.draws] == [4, 5]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("def cooling_curve(n=1): pass", True),
        ("def cooling_curve(n): pass", False),
        ("class A:\n    def coolingCurve(): pass", False),
        ("def coolingCurve(", False),
    ],
)
def test_has_function_requires_callable_top_level_definition(write, source, expected):
    assert has_function(write("port.py", source), "coolingCurve") is expected


def test_has_function_can_require_unused_definition(write):
    assert has_function(write("port.py", "def lesson(): pass"), "lesson", is_unused=True)
    path = write("port.py", "def lesson(): pass\ndef main(): lesson()\nmain()")
    assert not has_function(path, "lesson", is_unused=True)
