"""Run snippets of Octave and Python with the shared random numbers."""

import random
import sys

import numpy as np
import pytest

from octave_port.execution.drivers.draws.recorder import DrawRecorder
from octave_port.execution.effects.draws.codec import decode_draws
from octave_port.execution.effects.draws.octave_shadows import (
    COLLECT_CODE,
    DRAW_SHADOWS,
    build_setup_code,
    decode_octave_draws,
)
from octave_port.execution.effects.locations import Location
from octave_port.execution.octave_runner import OctaveRunner
from octave_port.syntax.functions import OctaveFunction

SEED = 4_000_000_007


@pytest.fixture(scope="session")
def run_octave_snippets(octave):
    """Return a function that gives the variable `y` and the draws of each snippet."""

    def run_snippets(snippets, seed=SEED):
        files = {
            f"s{index}.m": f"function y = s{index}(), y = 0; {snippet}\nend\n".encode()
            for index, snippet in enumerate(snippets)
        }
        setup = build_setup_code(seed, get_site="@() octave_port_find_site({[name '.m']})")
        body = f"name = sprintf('s%d', index); {setup} y = feval(name); draws = {COLLECT_CODE};"
        files["main.m"] = f"function [y, draws] = main(index)\n{body}\nend\n".encode()
        with OctaveRunner(OctaveFunction.from_files("main", files), shadows=DRAW_SHADOWS) as runner:
            outcomes = runner.run_cases([(index,) for index in range(len(snippets))])
        assert [outcome.message for outcome in outcomes if outcome.status != "returned"] == []
        return [
            (y, decode_octave_draws(draws, lambda line: Location("a.m", line, line)))
            for y, draws in (outcome.outputs for outcome in outcomes)
        ]

    return run_snippets


def get_snippet_location():
    frame = sys._getframe()
    while frame.f_code.co_filename != "a.py":
        frame = frame.f_back
    return "a.py", frame.f_lineno, frame.f_lineno


@pytest.fixture(scope="session")
def run_python_snippet():
    """Return a function that gives the variable `y` and the draws of a snippet."""

    def run_snippet(snippet, seed=SEED):
        with DrawRecorder(seed, get_snippet_location) as recorder:
            namespace = {"np": np, "random": random, "R": np.random, "G": np.random.default_rng()}
            exec(compile(snippet, "a.py", "exec"), namespace)
        return namespace.get("y"), decode_draws(recorder.collect_draws())

    return run_snippet
