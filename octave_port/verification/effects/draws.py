"""Decide whether two runs of a script differ only because their random numbers are not aligned."""

from octave_port.execution.effects.draws.model import Draw
from octave_port.execution.effects.model import Effects
from octave_port.verification.draws.misalignment import Misalignment, find_draw_misalignment
from octave_port.verification.draws.targets import index_targets


def find_misalignment(expected: Effects, actual: Effects) -> Misalignment | None:
    """Return why a faithful port could have other effects, or None if its draws explain nothing."""
    values = (
        {name: variable.value for name, variable in effects.variables.items()}
        for effects in (expected, actual)
    )
    return find_draw_misalignment(_add_targets(expected), _add_targets(actual), *values)


def _add_targets(effects: Effects) -> tuple[Draw, ...]:
    """Return the draws of `effects`, with the variables whose last assignments they are."""
    assignments = (
        (name, variable.location.file, variable.location.line)
        for name, variable in effects.variables.items()
        if variable.location and not variable.exclusion
    )
    return index_targets(assignments)(effects.draws)
