"""The cause of a differing array, where one hypothesis reproduces all of its entries."""

import math
import shlex
from collections.abc import Collection, Iterator, Mapping

import numpy as np

from octave_port.errors import InputError
from octave_port.recording.model import ReferenceMetadata
from octave_port.spec.compare import parse_compare_spec
from octave_port.spec.compare_model import CompareSpec
from octave_port.values.model import Array, Value
from octave_port.verification.comparison import align_shape
from octave_port.verification.diagnosis.evidence import is_close, is_integer
from octave_port.verification.effects.stored.named_values import SENTINEL_NAME, pair_leaves
from octave_port.verification.relaxations.relaxations import Relaxations
from octave_port.verification.suggestions.proposals import Proposal, is_index_data, propose_clauses

# Trying a clause sorts or matches columns, so a larger array gets no suggestion.
MAX_RELAXED_SIZE = 10_000
# More differing variables than this follow from a bug, and not from a convention.
MAX_RELAXED_COUNT = 8
_DDOF_ADVICE = "np.std and np.var divide by n unless you pass ddof=1."


def build_relaxations(compare_spec: CompareSpec, names: Collection[str]) -> Relaxations:
    """Return the relaxations of `compare_spec` for the variables `names`."""
    return Relaxations(
        compare_spec, ReferenceMetadata("the script", (), (*names, SENTINEL_NAME), "")
    )


def find_array_cause(expected: Array, actual: Array, lengths: Collection[int] = ()) -> str | None:
    """Return what turns `expected` into `actual`. `lengths` are those of the reference's arrays."""
    if actual.ndim == 2 and is_close(expected, actual.T):
        return "It is transposed."
    aligned = align_shape(expected, actual)
    if aligned is None or not np.isfinite(expected).all():
        return None
    if is_close(expected.ravel("F").reshape(expected.shape), aligned) or is_close(
        expected.reshape(-1).reshape(expected.shape, order="F"), aligned
    ):
        return 'Its entries are in row-major order. Pass order="F" to reshape, ravel and flatten.'
    # A ratio of short numbers, such as 4 to 3, is (n-1)/n by chance.
    if is_integer(1000 * expected.real.astype(float).round(9)):
        return None
    for length in sorted(lengths):
        ratio = (length - 1) / length
        if length > 2 and is_close(expected * math.sqrt(ratio), aligned):
            return f"The ratio is sqrt((n-1)/n) for n = {length}. {_DDOF_ADVICE}"
        if length > 2 and is_close(expected * ratio, aligned):
            return f"The ratio is (n-1)/n for n = {length}, as if it divides by n and not by n - 1."
    return None


def suggest_clauses(
    arrays: Mapping[str, tuple[Array, Array]], compare_spec: CompareSpec | None
) -> dict[str, str]:
    """Return a cause with a `--compare` clause for each pair of `arrays` that one reconciles."""
    small = {name: pair for name, pair in arrays.items() if pair[0].size <= MAX_RELAXED_SIZE}
    names = list(small)[:MAX_RELAXED_COUNT]
    # Factors are flipped or sorted together, so a joint clause is tried before separate ones.
    groups = [names] * (len(names) > 1) + [[name] for name in names]
    causes: dict[str, str] = {}
    for group in groups:
        if causes.keys() & group:
            continue
        pairs = {name: small[name] for name in group}
        for proposal in _propose_clauses(pairs):
            present = (
                [compare_spec.text.rstrip(", ")] if compare_spec and compare_spec.clauses else []
            )
            text = ", ".join([*present, *proposal.clauses])
            if _is_reconciled(pairs, ", ".join(proposal.clauses), text):
                option = shlex.join(["--compare", text])
                causes |= dict.fromkeys(
                    group, f"{proposal.symptom} If that is intended, add {option}"
                )
                break
    return causes


def _propose_clauses(pairs: Mapping[str, tuple[Array, Array]]) -> Iterator[Proposal]:
    arrays = {name: [expected] for name, (expected, _) in pairs.items()}
    if all(is_index_data(values) and values[0].all() for values in arrays.values()):
        symptom = "It is 1 too low: a 0-based index, or a count that is off by one."
        yield Proposal("zero_based_output", symptom, (f"{' '.join(arrays)} from 0",))
    yield from propose_clauses(list(arrays), arrays)


def _is_reconciled(pairs: Mapping[str, tuple[Value, Value]], clauses: str, full_text: str) -> bool:
    """Return whether `clauses` make `pairs` agree, and fit with the user's in `full_text`."""
    try:
        parse_compare_spec(full_text)
        relaxations = build_relaxations(parse_compare_spec(clauses), pairs)
    except InputError:
        return False
    leaves = pair_leaves(pairs, "python", relaxations).values()
    return all(is_close(leaf.expected, leaf.actual) for (leaf,) in leaves)
