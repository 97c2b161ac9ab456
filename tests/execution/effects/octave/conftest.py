import textwrap

import pytest

from octave_port.execution.effects.model import RunOptions
from octave_port.execution.effects.octave.runner import OctaveEffectRunner
from octave_port.syntax.functions import OctaveFunction


@pytest.fixture
def create_runner(octave, tmp_path):
    """Return a function that writes `code` and `files` in `course/` and creates a runner."""

    def create(code, files=None, *, name="lesson.m", stdin=None, timeout=30, **keywords):
        for file_name, content in {name: code, **(files or {})}.items():
            path = tmp_path / "course" / file_name
            path.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, str):
                content = textwrap.dedent(content).lstrip("\n").encode()
            path.write_bytes(content)
        function = OctaveFunction.from_path(tmp_path / "course" / name, allows_script=True)
        return OctaveEffectRunner(function, RunOptions(timeout=timeout, stdin=stdin), **keywords)

    return create


@pytest.fixture
def run_script(create_runner):
    """Return a function that runs a script, and asserts that it ends with `status`."""

    def run(*arguments, status="returned", **keywords):
        with create_runner(*arguments, **keywords) as runner:
            (effects,) = runner.run_cases([()])
        assert effects.outcome.status == status, (effects.outcome, effects.error_location)
        return effects

    return run
