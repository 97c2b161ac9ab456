"""Decide whether rounding leaves any result of a script to compare."""

import numpy as np

from octave_port.execution.effects.model import Effects
from octave_port.recording.effects.tolerances import EffectTolerances
from octave_port.verification.effects import variables
from octave_port.verification.effects.printed.leaves import COUNT_KEY_SUFFIX
from octave_port.verification.effects.rounding.leaves import list_all_leaves
from octave_port.verification.effects.tolerances.variations import (
    NO_VARIATION,
    find_accurate_entries,
)


def has_accurate_result(effects: Effects, tolerances: EffectTolerances) -> bool:
    """Return whether `effects` have an accurate number other than the value of a parameter.

    A parameter is a scalar variable that no perturbed run moves, such as a number of steps.
    """
    variable_leaves = variables.list_leaves(effects)
    parameters = [
        leaf.item()
        for key, leaf in variable_leaves.items()
        if leaf.size == 1 and not tolerances.leaves.get(key, NO_VARIATION).moves.any()
    ]
    return any(
        (
            find_accurate_entries(leaf, tolerances.leaves.get(key, NO_VARIATION))
            & ~np.isin(leaf, parameters)
        ).any()
        for key, leaf in list_all_leaves(effects).items()
        if key in variable_leaves or not key.endswith(COUNT_KEY_SUFFIX)
    )
