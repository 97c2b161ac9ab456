"""What a Python script prints, assigns and raises."""

import re

import numpy as np
import pytest

from octave_port.execution.drivers.scripts.console import MAX_PRINTED_BYTES
from octave_port.execution.drivers.scripts.files.workspace import MAX_WRITTEN_FILES
from octave_port.execution.drivers.scripts.precision import UNROUNDED_DECIMALS
from octave_port.execution.effects.locations import Location
from octave_port.execution.effects.model import RunOptions
from octave_port.execution.effects.python.runner import PythonEffectRunner, PythonScript
from octave_port.execution.workers.replies import LoadError
from octave_port.values.model import Opaque


def list_texts(effects):
    assert effects.outcome.status == "returned", effects.outcome.message
    return [entry.text for entry in effects.printed]


def test_output_is_split_by_statement_execution(run_script, write):
    write("course/helper.py", "def show(x):\n    print('x is', x)\n")
    effects = run_script(
        """
        import logging, os, pprint, sys
        from helper import show
        for k in range(2):
            print(f"step {k:d} of", 2)
        for k in range(2):
            pprint.pprint([k, 7], width=1)
        show(5)
        os.system("echo 8")
        logging.basicConfig(stream=sys.stdout, format="%(message)s")
        logging.warning("9")
        print("hidden", file=sys.stderr)
        sys.stdout.buffer.write(b"10")
        """
    )
    assert list_texts(effects) == [
        *("step 0 of 2\n", "step 1 of 2\n", "[0,\n 7]\n", "[1,\n 7]\n"),
        *("x is 5\n", "8\n", "9\n", "10"),
    ]
    assert [entry.location.script_line for entry in effects.printed] == [4, 4, 6, 6, 7, 8, 10, 12]
    assert effects.printed[0].literals == ("step ", "d", " of")
    assert effects.printed[4][1:3] == (Location("helper.py", 2, 7), ("x is",))


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("print('%.2f' % 0.5)  # around one half", UNROUNDED_DECIMALS),
        ("n = round(2.2)\nprint(0.5)", UNROUNDED_DECIMALS),
        ("open('a.txt', 'w').write('%.1f' % 0.5)\nprint(0.5)", UNROUNDED_DECIMALS),
        ("rows = []\nrows.append(round(0.54, 1))\nprint(rows)", 1),
        ("x = round(0.54, 3)\nprint(x)", 3),
        ("n = 2\nx = round(0.54, n)\nprint(x)", 0),
        ("text = '%.1f' % 0.54\nprint(text)", 1),
    ],
)
def test_min_decimals_follow_the_roundings_in_the_source(run_script, source, expected):
    assert run_script(source).printed[0].min_decimals == expected


def test_numpy_and_pandas_print_every_entry(run_script):
    array, frame = list_texts(
        run_script(
            """
            import numpy as np, pandas as pd
            print(np.arange(2000))
            frame = pd.DataFrame(np.arange(4000).reshape(100, 40))
            print(f"{frame}")
            """
        )
    )
    assert re.findall(r"\d+", array) == list(map(str, range(2000)))
    assert array.count("\n") == 1
    assert [len(line.split()) for line in frame.splitlines()] == [40] + [41] * 100


@pytest.mark.parametrize(
    "statement",
    [
        f"while True: print('x' * {MAX_PRINTED_BYTES})",
        f"try: print('x' * {MAX_PRINTED_BYTES})\nexcept BaseException: pass",
        f"for k in range({MAX_WRITTEN_FILES + 1}): open(str(k), 'w')",
    ],
)
def test_run_past_limit_is_error(run_script, statement):
    effects = run_script(f"print(1)\n{statement}")
    assert [entry.text for entry in effects.printed] == ["1\n"]
    assert effects.outcome.error_kind == "octave_port:limit"


def test_variables_have_last_assignment_and_exclusion(run_script):
    variables = run_script(
        """
        import sys
        from math import *
        from os import sep
        e = 2
        values = []
        for k in range(3):
            values.append(k / 2)
        for n in range(3):
            pass
        n = 10
        def square(x):
            local = x
        _private, huge = 1, range(10**10)
        name, arguments = __name__, len(sys.argv)
        sys.exit(0)
        """
    ).variables
    assert list(variables) == ["e", "values", "k", "n", "square", "huge", "name", "arguments"]
    np.testing.assert_array_equal(variables["values"].value, [0, 0.5, 1])
    assert variables["values"].location == Location("lesson.py", 7, 7)
    assert [name for name, variable in variables.items() if variable.exclusion] == ["k"]
    assert variables["square"].value == Opaque("function")
    assert variables["huge"].value == Opaque("range above the size limit")
    assert (variables["name"].value.text, variables["arguments"].value) == ("__main__", 1)


def test_locals_of_main_complete_module_variables(run_script):
    effects = run_script(
        """
        import sys
        rate = 1
        def helper():
            unrelated = 0
        def main():
            "Do the work."
            rate, total = 5, 0
            for k in range(4):
                total += k
            print(main.__doc__)
        helper()
        if __name__ == "__main__":
            sys.exit(main())
        """
    )
    variables = effects.variables
    assert list_texts(effects) == ["Do the work.\n"]
    assert list(variables) == ["rate", "helper", "main", "total", "k"]
    assert (variables["rate"].value, variables["total"].value) == (1, 6)
    assert (variables["total"].location.line, variables["k"].exclusion) == (9, "a loop variable")


def test_script_imports_its_package_and_added_directories(run_script, write):
    write("course/__init__.py", "")
    write("course/first.py", "a = 1")
    write("course/tools/second.py", "b = 2")
    write("library/third.py", "c = 3")
    effects = run_script(
        """
        import sys
        sys.path.append("../library")
        from .first import a
        from course.tools.second import b
        from third import c
        print(a + b + c)
        """
    )
    assert list_texts(effects) == ["6\n"]


def test_input_reads_answers_and_ends_run_without_one(run_script):
    effects = run_script(
        """
        import sys, time
        from time import sleep
        n = int(input("Step 1: "))
        m = int(sys.stdin.readline())
        input("Press enter")
        time.sleep(1000), sleep(1000)
        while True:
            try:
                x = input("More: ")
            except Exception:
                pass
        """,
        stdin="3\n4\n",
    )
    assert (effects.outcome.error_kind, effects.error_location.line) == ("octave_port:input", 9)
    assert (effects.printed[0].text, effects.printed[0].is_prompt) == ("Step 1: 3\n", True)
    assert (effects.variables["n"].value, effects.variables["m"].value) == (3, 4)


@pytest.mark.parametrize(
    ("statement", "error_kind"),
    [("np.linalg.inv([[0]])", "LinAlgError"), ("exit(2)", "SystemExit")],
)
def test_error_keeps_earlier_effects(run_script, statement, error_kind):
    effects = run_script(f"import numpy as np\nx = 1\nprint(x)\n{statement}\nprint(2)")
    assert (effects.outcome.status, effects.outcome.error_kind) == ("error", error_kind)
    assert effects.error_location == Location("lesson.py", 4, 4)
    assert ([entry.text for entry in effects.printed], list(effects.variables)) == (["1\n"], ["x"])


@pytest.mark.parametrize(
    ("source", "message"),
    [("x = (", r"SyntaxError.*lesson.py, line 1"), ("import absent_module", "'absent_module'")],
)
def test_syntax_error_and_missing_module_are_load_errors(run_script, source, message):
    with pytest.raises(LoadError, match=message):
        run_script(source)


def test_timeout_and_crash_are_outcomes(run_script):
    effects = run_script("x = 1\nwhile True: pass", timeout=1)
    assert (effects.outcome.status, effects.error_location.line) == ("timeout", 2)
    assert run_script("import os; os._exit(0)").outcome.status == "crashed"


def test_second_run_of_script_shares_no_state(write):
    write("counter.py", "calls = []")
    path = write("lesson.py", "from counter import calls\ncalls.append(1)\nprint(len(calls))")
    with PythonEffectRunner(PythonScript(path), RunOptions(), data_directory=None) as runner:
        assert [list_texts(*runner.run_cases([()])) for _ in range(2)] == [["1\n"]] * 2
