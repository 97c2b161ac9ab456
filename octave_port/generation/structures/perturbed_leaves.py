"""Find the floating-point leaves of a case, and perturb copies that keep their structure."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from octave_port.generation.kinds.classes import convert_to_doubles
from octave_port.generation.kinds.leaves import Leaf, list_leaves, map_leaves
from octave_port.generation.structures.groups import ORTHOGONAL_STRUCTURES, SYMMETRIC_STRUCTURES
from octave_port.generation.structures.validation import restore_structure
from octave_port.spec.model import InputSpec, Parameter, Sample
from octave_port.values.arguments import Argument, Case
from octave_port.values.model import Array, CharArray, Shape, SparseMatrix

# A larger integer is more probably a rounded measurement than an index or a label.
_MAX_LABEL = 2**20
# The structures that a small change of each entry destroys.
_FRAGILE_STRUCTURES = SYMMETRIC_STRUCTURES | ORTHOGONAL_STRUCTURES | {"sorted"}


@dataclass(eq=False, slots=True)
class FloatLeaf:
    """The leaf at `leaf_index` of the argument at `argument_index`. `data` holds its entries."""

    argument_index: int
    leaf_index: int
    value: Leaf
    data: Array
    # Whether it is declared as integers, or else holds integers alone.
    is_integer: bool = False
    low: float = -math.inf
    high: float = math.inf
    # A declaration of the structures that copies restore, if it has any.
    structure: Parameter | None = None
    # For a symmetric sparse matrix, the index in `data` of the transpose of each entry.
    transpose_indices: Array | None = None

    @property
    def shape(self) -> Shape:
        return self.data.shape

    @property
    def is_single(self) -> bool:
        return self.data.dtype.char in "fF"

    @property
    def numbers(self) -> Array:
        """Its entries as a real vector, with the two parts of a complex entry in turn."""
        entries = self.data.ravel()
        return entries.view(entries.real.dtype) if entries.dtype.kind == "c" else entries

    def create_copies(self, points: Array) -> Sequence[Argument]:
        """Return a value like this one for each row of `points`, which replaces `numbers`."""
        if self.data.dtype.kind == "c":
            points = np.ascontiguousarray(points).view(complex)
        arrays = points.reshape(len(points), *self.shape)
        if self.structure:
            arrays = np.array([self._restore_structure(self.structure, array) for array in arrays])
        arrays = arrays.astype(self.data.dtype, copy=False)
        if isinstance(self.value, SparseMatrix):
            return [replace(self.value, data=data) for data in arrays]
        if isinstance(self.value, np.ndarray):
            return [arrays[index, ...] for index in range(len(arrays))]
        return list(arrays.tolist())

    def _restore_structure(self, structure: Parameter, data: Array) -> Array:
        if not isinstance(self.value, SparseMatrix):
            return restore_structure(structure, data)
        rows, columns = self.value.rows, self.value.columns
        if self.transpose_indices is not None:
            mirrored = np.where(rows < columns, data, data[self.transpose_indices].conj())
            return np.where(rows == columns, data.real, mirrored)
        dense = convert_to_doubles(replace(self.value, data=data))
        return np.asarray(restore_structure(structure, dense)[rows, columns])


def list_float_leaves(sample: Sample, input_spec: InputSpec | None) -> list[FloatLeaf]:
    """Return the leaves of class double or single, with what `input_spec` declares of each."""
    leaves = []
    for argument_index, argument in enumerate(sample.case):
        has_entry = input_spec and argument_index < len(input_spec.parameters)
        parameter = input_spec.parameters[argument_index] if input_spec and has_entry else None
        is_expression = bool(parameter and parameter.kind == "expression")
        for leaf_index, value in enumerate(list_leaves(argument)):
            if isinstance(value, CharArray):
                continue
            data = value.data if isinstance(value, SparseMatrix) else np.asarray(value)
            if data.dtype.kind not in "fc":
                continue
            leaf = FloatLeaf(argument_index, leaf_index, value, data)
            if parameter and not is_expression and sample.sizes is not None:
                leaf.is_integer = parameter.kind not in ("real", "complex")
                leaf.low, leaf.high = parameter.evaluate_bounds(sample.sizes)
                leaf.structure = parameter if parameter.modifiers & _FRAGILE_STRUCTURES else None
            else:
                numbers = leaf.numbers
                is_label = (numbers == np.rint(numbers)) & (abs(numbers) <= _MAX_LABEL)
                leaf.is_integer = bool(is_label.all())
                is_declared = bool(parameter and parameter.modifiers & _FRAGILE_STRUCTURES)
                if is_expression or is_declared or sample.origin or value is not argument:
                    leaf.structure = _detect_structure(leaf)
            if (
                isinstance(value, SparseMatrix)
                and (indices := _match_transposes(value)) is not None
            ):
                leaf.structure = leaf.structure or _declare_structure("symmetric")
                if leaf.structure.modifiers & SYMMETRIC_STRUCTURES:
                    leaf.transpose_indices = indices
            leaves.append(leaf)
    return leaves


def _declare_structure(modifier: str) -> Parameter:
    return Parameter("", modifiers=frozenset({modifier}))


def _detect_structure(leaf: FloatLeaf) -> Parameter | None:
    """Return the structure of a dense leaf that no entry declares: symmetric, or sorted."""
    data = leaf.data
    if data.ndim != 2 or data.size < 2:
        return None
    if np.array_equal(data, data.conj().T):
        return _declare_structure("symmetric")
    entries = data.ravel()
    is_sorted = 1 in data.shape and data.dtype.kind == "f" and (entries[:-1] <= entries[1:]).all()
    return _declare_structure("sorted") if is_sorted else None


def _match_transposes(matrix: SparseMatrix) -> Array | None:
    """Return the index of each stored entry's transpose, or None unless `matrix` is symmetric."""
    indices = np.lexsort((matrix.columns, matrix.rows))
    is_symmetric = (
        matrix.shape[0] == matrix.shape[1]
        and np.array_equal(matrix.rows[indices], matrix.columns)
        and np.array_equal(matrix.columns[indices], matrix.rows)
        and np.array_equal(matrix.data[indices].conj(), matrix.data, equal_nan=True)
    )
    return indices if is_symmetric else None


def replace_leaves(
    case: Case, copies: Mapping[FloatLeaf, Sequence[Argument]], case_count: int
) -> list[Case]:
    """Return `case_count` copies of `case`, each with the next of the `copies` of each leaf."""
    columns: list[Sequence[Argument]] = [[argument] * case_count for argument in case]
    nested_copies: dict[int, dict[int, Sequence[Argument]]] = {}
    for leaf, values in copies.items():
        if leaf.value is case[leaf.argument_index]:
            columns[leaf.argument_index] = values
        else:
            nested_copies.setdefault(leaf.argument_index, {})[leaf.leaf_index] = values
    for argument_index, leaf_copies in nested_copies.items():
        columns[argument_index] = [
            _copy_container(case[argument_index], leaf_copies, index) for index in range(case_count)
        ]
    return list(zip(*columns, strict=True))


def _copy_container(
    container: Argument, leaf_copies: Mapping[int, Sequence[Argument]], case_index: int
) -> Argument:
    leaf_indices = count()

    def select_copy(value: Leaf) -> Argument:
        values = leaf_copies.get(next(leaf_indices))
        return value if values is None else values[case_index]

    copy: Argument = map_leaves(container, select_copy)
    return copy
