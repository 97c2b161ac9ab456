"""Run a function with the shared random numbers of each case's seed, and log its draws."""

from collections.abc import Sequence

from octave_port.execution.effects.draws.codec import decode_draws
from octave_port.execution.effects.draws.model import Draw
from octave_port.execution.effects.draws.octave_shadows import (
    COLLECT_CODE,
    DRAW_SHADOWS,
    decode_octave_draws,
)
from octave_port.execution.effects.locations import Location
from octave_port.execution.octave_runner import OctaveRunner
from octave_port.execution.python_runner import PythonRunner
from octave_port.execution.runner import Runner
from octave_port.execution.tracing import TracingRunner
from octave_port.syntax.functions import OctaveFunction
from octave_port.values.arguments import Case

# Functions of Octave and its statistics package that draw, besides those whose name ends in "rnd".
_GENERATOR_NAMES = frozenset(
    [*DRAW_SHADOWS, "sprand", "sprandn", "sprandsym", "random", "randsample", "datasample"]
) - {"rng"}
_SETUP_CODE = "octave_port_draw('begin', seed__, {get_site});"


def names_generator(function: OctaveFunction) -> bool:
    """Return whether `function` or a helper may call a random number generator."""
    return any(
        name in _GENERATOR_NAMES or (name.endswith("rnd") and not function.has_variable(name))
        for name in function.possible_identifiers
    )


def share_draws(runner: Runner) -> None:
    """Make each later call of `runner` draw the numbers of its case's seed."""
    runner.sends_seeds = True
    if isinstance(runner, OctaveRunner):
        runner.add_seeding(DRAW_SHADOWS, _SETUP_CODE.format(get_site="@() 0"))


def log_draws(runner: Runner, cases: Sequence[Case]) -> list[tuple[Draw, ...] | None]:
    """Return the draws of each case, or None for one that timed out, crashed or was skipped.

    The file of a Python location is a path.
    """
    if isinstance(runner, PythonRunner):
        outcomes = runner.log_draws(cases)
        return [decode_draws(o.outputs[0]) if o.outputs else None for o in outcomes]
    assert isinstance(runner, OctaveRunner)
    names = list(runner.function.files)
    # The names are passed as data, since they come from the user's files.
    get_site = "@() octave_port_find_site(settings__)"
    tracer = TracingRunner(runner, {}, _SETUP_CODE.format(get_site=get_site), COLLECT_CODE)
    tracer.samples_functions = False

    def locate_site(site: int) -> Location | None:
        line, index = divmod(site, len(names))
        return Location(names[index], line, line) if line else None

    calls = tracer.trace_cases(cases, [names] * len(cases))
    return [decode_octave_draws(trace[0], locate_site) if trace else None for _, trace in calls]
