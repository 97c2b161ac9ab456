import pytest

from octave_port.execution.effects.model import RunOptions
from octave_port.execution.effects.python.runner import PythonEffectRunner, PythonScript


@pytest.fixture
def run_port():
    """Return a function that runs a port, and returns the effects of each case."""

    def run(port, cases=((),), data_directory=None, **options):
        with PythonEffectRunner(
            port, RunOptions(**options), data_directory=data_directory
        ) as runner:
            return runner.run_cases(cases)

    return run


@pytest.fixture
def run_script(write, run_port):
    """Return a function that runs source text as `course/lesson.py`, and returns its effects."""

    def run(source, **options):
        path = write("course/lesson.py", source)
        (effects,) = run_port(PythonScript(path), **options)
        return effects

    return run
