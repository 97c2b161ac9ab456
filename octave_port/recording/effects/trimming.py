"""Drop the largest variables of a recording that is past its size limit."""

import math
import re
from dataclasses import replace

from octave_port.execution.effects.model import Variable
from octave_port.recording.effects.model import EffectObservation, EffectRecording
from octave_port.values.codec import encode_values
from octave_port.values.model import OVERSIZED_SUFFIX, Opaque, get_class_name

EXCLUSION = "too large for a recording"


def drop_largest_variables(recording: EffectRecording, excess_bytes: int) -> EffectRecording | None:
    """Return `recording` without variables of `excess_bytes` in all, or None if it has no more."""
    sizes = [
        (_measure_size(variable), index, name)
        for index, observation in enumerate(recording.observations)
        for name, variable in observation.effects.variables.items()
        if not isinstance(variable.value, Opaque)
    ]
    if not sizes:
        return None
    observations, dropped_bytes = list(recording.observations), 0.0
    for size, index, name in sorted(sizes, reverse=True):
        observations[index] = _drop_variable(observations[index], name)
        if (dropped_bytes := dropped_bytes + size) >= excess_bytes:
            break
    return replace(recording, observations=observations)


def _measure_size(variable: Variable) -> float:
    try:
        return len(encode_values([variable.value]))
    except ValueError:
        return math.inf


def _drop_variable(observation: EffectObservation, name: str) -> EffectObservation:
    """Return `observation` with the variable `name` excluded, and without its variations."""
    effects, tolerances = observation.effects, observation.tolerances
    variable = effects.variables[name]
    placeholder = Opaque(get_class_name(variable.value) + OVERSIZED_SUFFIX)
    dropped = variable._replace(value=placeholder, exclusion=variable.exclusion or EXCLUSION)
    # The keys of `verification/effects/variables.py`, which end in the path of a leaf.
    pattern = re.compile(rf"variable:{re.escape(name)}\b")
    leaves = {key: leaf for key, leaf in tolerances.leaves.items() if not pattern.match(key)}
    return replace(
        observation,
        effects=replace(effects, variables={**effects.variables, name: dropped}),
        tolerances=replace(tolerances, leaves=leaves),
    )
