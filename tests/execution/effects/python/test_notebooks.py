"""The effects of a port that is a notebook."""

import json

import pytest

from octave_port.execution.effects.locations import Location
from octave_port.execution.effects.python.runner import PythonScript
from octave_port.execution.workers.replies import LoadError


@pytest.fixture
def run_notebook(write, run_port):
    def run(*sources):
        cells = [{"cell_type": "markdown", "source": "Title"}]
        cells += [{"cell_type": "code", "source": source} for source in sources]
        path = write("lesson.ipynb", json.dumps({"cells": cells}))
        return run_port(PythonScript(path))[0]

    return run


def test_cell_results_print_except_those_of_plotting_calls(run_notebook):
    effects = run_notebook(
        "import numpy as np, matplotlib.pyplot as plt\nx = np.float64(1.5)\nx",
        "x + 1;  # suppressed",
        "display(2, plt.figure())\nplt.hist([1, 2])",
        "plt.xlim(0, 1)",
        "lines = plt.plot([1, 2])\nlines",
        "\n1 / 0",
    )
    assert [entry[:2] for entry in effects.printed] == [
        ("1.5\n", Location("lesson.ipynb, cell 1", 3, 3)),
        ("2\n", Location("lesson.ipynb, cell 3", 1, 5)),
    ]
    assert [len(axes.series) for axes in effects.axes if axes.series] == [1, 1]
    assert effects.error_location == Location("lesson.ipynb, cell 6", 2, 11)


def test_magics_run_or_are_skipped_with_note(run_notebook):
    effects = run_notebook(
        "%matplotlib inline\n!echo 1 \\\n 2\nfiles = !ls\nlen?\n%time a = (7\n%4)",
        "%%writefile helper.py\nb = 2",
        "%%bash\necho 3",
        "%%time\nimport helper\n%run helper\n%timeit -n 5 c = a + b\ntext = '''\n%d\n!'''",
        "print(c, helper.b, text)",
    )
    assert [entry.text for entry in effects.printed] == ["5 2 \n%d\n!\n"]
    assert effects.variables["a"].location.line == 6
    assert effects.notes == (
        "lesson.ipynb, cell 1: skipped a shell command.",
        "lesson.ipynb, cell 3: skipped the cell magic %%bash.",
    )


def test_syntax_error_names_its_cell(run_notebook):
    with pytest.raises(LoadError, match=r"lesson.ipynb, cell 2, line 1"):
        run_notebook("x = 1", "x = = 2")


@pytest.mark.parametrize(
    "content", ["[]", '{"cells": [], "metadata": {"kernelspec": {"name": "octave"}}}']
)
def test_other_file_is_load_error(write, run_port, content):
    with pytest.raises(LoadError, match="not a readable Python notebook"):
        run_port(PythonScript(write("lesson.ipynb", content)))
