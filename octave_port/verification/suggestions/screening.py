"""Test a candidate `--compare` on outcomes that are already known, with no further call."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import takewhile

import numpy as np

from octave_port.execution.calls import Outcome
from octave_port.values.comparands import ExactLeaf
from octave_port.values.model import Array, CellArray, Shape
from octave_port.values.traversal import FieldStep, ValuePath
from octave_port.verification.case_results import CaseResult
from octave_port.verification.comparison import compute_magnitude, measure_error
from octave_port.verification.leaves.alignment import LeafAligner
from octave_port.verification.relaxations.relaxations import Relaxations

# Looser than any rounding of a well-conditioned case. The engine confirms whatever passes here.
SCREENING_TOLERANCE = 1e-6
# A name differs if it does in this fraction of the cases, since a few are ill-conditioned.
MIN_DIFFERING_FRACTION = 0.15


def get_clause_name(path: ValuePath) -> str:
    """Return the name by which a clause covers `path`: up to its first subscript."""
    steps = takewhile(lambda step: isinstance(step, FieldStep), path.steps)
    return str(ValuePath(path.root, tuple(steps)))


def collect_arrays(
    results: Sequence[CaseResult], output_names: Sequence[str]
) -> dict[str, list[Array]]:
    """Return, by name in the order of the outputs, the reference's numeric leaves in `results`.

    A cell array with no numeric leaf gives NaNs in its shape, so that its length can be compared.
    """
    aligner = LeafAligner(output_names, None)
    arrays: dict[str, list[Array]] = defaultdict(list)
    cell_shapes: dict[str, list[Shape]] = defaultdict(list)
    for result in results:
        expected = aligner.flatten_outcome(result.observation.outcome)
        for path, leaf in zip(aligner.list_paths(expected), expected.comparands, strict=False):
            name = get_clause_name(path)
            if isinstance(leaf, np.ndarray):
                arrays[name].append(leaf)
            elif isinstance(leaf, ExactLeaf) and isinstance(leaf.value, CellArray):
                arrays.setdefault(name, [])
                cell_shapes[name].append(leaf.value.shape)
    return {
        name: leaves or [np.full(shape, np.nan) for shape in cell_shapes[name]]
        for name, leaves in arrays.items()
    }


def find_differing_names(results: Sequence[CaseResult], relaxations: Relaxations) -> list[str]:
    """Return the names that differ under `relaxations` in `results`, where both sides returned."""
    aligner = LeafAligner(relaxations.metadata.outputs, relaxations)
    counts: Counter[str] = Counter()
    for result in results:
        expected = aligner.flatten_outcome(result.observation.outcome)
        returned = Outcome("returned", result.actual.outputs, language=result.actual.language)
        actual = aligner.align_outcome(expected, returned, result.case, is_port=True)
        paths = aligner.list_paths(expected)
        errors = [np.inf] * len(paths)
        if len(actual.comparands) == len(paths):
            errors = list(map(measure_error, expected.comparands, actual.comparands))
        differing = {
            get_clause_name(path): 1
            for path, leaf, error in zip(paths, expected.comparands, errors, strict=True)
            if not error <= SCREENING_TOLERANCE * compute_magnitude(leaf)
        }
        counts.update(differing)
    return [name for name, count in counts.items() if count > MIN_DIFFERING_FRACTION * len(results)]
