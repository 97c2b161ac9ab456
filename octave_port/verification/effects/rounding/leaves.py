"""The arrays of every kind of effect of one run."""

from octave_port.execution.effects.model import Effects
from octave_port.values.model import Array
from octave_port.verification.effects import files, variables
from octave_port.verification.effects.figures import comparison as figures
from octave_port.verification.effects.printed import comparison as printed


def list_all_leaves(effects: Effects) -> dict[str, Array]:
    """Return the leaves of all comparers, whose keys start with their kind."""
    return {
        **printed.list_leaves(effects),
        **figures.list_leaves(effects),
        **files.list_leaves(effects),
        **variables.list_leaves(effects),
    }
