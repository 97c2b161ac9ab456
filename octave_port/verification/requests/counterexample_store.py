"""Save failing cases, so that later checks run them first."""

import contextlib
import hashlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from octave_port.errors import InputError, OctavePortError
from octave_port.execution.seeds import get_seed
from octave_port.generation.hypothesis_examples import get_cache_directory
from octave_port.generation.shrinker import measure_complexity
from octave_port.recording.model import Observation, Recording
from octave_port.recording.storage import load_recording, save_recording
from octave_port.spec.model import InputSpec
from octave_port.spec.parser import parse_input_spec
from octave_port.values.arguments import Case

# Every check of the pair runs them all, and the oldest are the least likely to fail again.
MAX_SAVED_COUNTEREXAMPLES = 20


def get_default_store_path(reference_path: Path, input_spec: InputSpec) -> Path:
    """Return a path in the user's cache, for a check outside a project."""
    key = ascii((str(reference_path.resolve()), input_spec.text))
    digest = hashlib.sha256(key.encode()).hexdigest()
    return get_cache_directory() / "counterexamples" / digest[:32]


def load_counterexamples(
    path: Path, input_spec: InputSpec, is_current: Callable[[Recording], bool]
) -> list[Observation]:
    """Return the cases at `path`, if they are for `input_spec` and `is_current` accepts them."""
    if not path.exists():
        return []
    try:
        stored = load_recording(path)
    except InputError as error:
        raise InputError(f"{error}, or delete it: it holds earlier counterexamples") from None
    has_same_inputs = stored.inputs and parse_input_spec(stored.inputs).is_equivalent_to(input_spec)
    return list(stored.observations) if has_same_inputs and is_current(stored) else []


def is_saved_case(case: Case, saved: Sequence[Observation]) -> bool:
    """Return whether one of `saved` has the arguments and the seed of `case`."""
    key = measure_complexity(case), get_seed(case)
    return any((measure_complexity(item.case), get_seed(item.case)) == key for item in saved)


def save_counterexample(
    path: Path, template: Recording, saved: Sequence[Observation], counterexample: Observation
) -> None:
    """Write `counterexample` and `saved` with the header of `template`, unless it is a duplicate.

    A failure to write is ignored, so that a read-only directory does not hide the verdict.
    """
    if not is_saved_case(counterexample.case, saved):
        observations = [counterexample, *saved][:MAX_SAVED_COUNTEREXAMPLES]
        with contextlib.suppress(OSError, OctavePortError):
            save_recording(replace(template, observations=observations), path)
