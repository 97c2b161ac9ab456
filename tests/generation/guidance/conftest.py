import textwrap
from typing import NamedTuple

import pytest

from octave_port.execution.octave_runner import OctaveRunner
from octave_port.generation.case_sources import create_case_source
from octave_port.generation.guidance.coverage import BranchCoverage
from octave_port.generation.guidance.explorer import Explorer
from octave_port.syntax.functions import OctaveFunction


class Exploration(NamedTuple):
    ordinary_samples: list
    added_samples: list
    coverage: BranchCoverage

    @property
    def cases(self):
        return [sample.case for sample in [*self.ordinary_samples, *self.added_samples]]

    @property
    def unreached(self):
        return [(item.file, item.line, item.description) for item in self.coverage.unreached]


@pytest.fixture
def create_function(octave, write):
    """Return the function `f` with `source`, beside the files in `helpers`."""

    def create(source, **helpers):
        for name, text in helpers.items():
            write(f"{name}.m", text)
        return OctaveFunction.from_path(write("f.m", textwrap.dedent(source).lstrip()))

    return create


@pytest.fixture
def explore(create_function):
    """Search from generated cases, or measure the coverage of the fixed `cases`."""

    def explore_source(source, inputs=None, cases=80, seed=0, **helpers):
        function = create_function(source, **helpers)
        case_source = create_case_source(function, inputs, cases, seed)
        samples = list(case_source.samples)
        with OctaveRunner(function) as runner:
            explorer = Explorer(runner, case_source.input_spec, seed)
            added_samples = explorer.search_samples(samples)
        return Exploration(samples, added_samples, explorer.summarize_coverage())

    return explore_source
