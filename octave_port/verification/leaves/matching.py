"""Walk a value beside the reference's tree, and produce one leaf for each of the reference's."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from octave_port.values.arguments import Case
from octave_port.values.comparands import Comparand, IncompatibleLeaf
from octave_port.values.model import (
    CellArray,
    CharArray,
    FunctionHandle,
    Opaque,
    SampledFunction,
    SparseMatrix,
    Struct,
    Value,
    get_class_name,
)
from octave_port.values.traversal import FieldStep, ValuePath, list_numeric_arrays
from octave_port.verification.leaves.arrays import (
    convert_to_sparse,
    has_same_class,
    list_items,
    list_nested_items,
    match_numbers,
    match_text,
)
from octave_port.verification.leaves.call_forms import (
    CallHistory,
    calls_its_argument,
)
from octave_port.verification.leaves.flattening import Node, split_struct
from octave_port.verification.leaves.function_calls import CallMatcher
from octave_port.verification.leaves.sparse import compress_entries, is_compressed
from octave_port.verification.leaves.structure import has_same_structure, reject_value

# Trying a second reading of a list at every level would take time exponential in the depth.
MAX_AMBIGUOUS_DEPTH = 8


@dataclass(slots=True)
class Matcher:
    """Matches the outputs of one call on `case`."""

    case: Case
    is_python: bool
    is_ignored: Callable[[ValuePath], bool]
    requires_class: Callable[[ValuePath], bool]
    # None unless the outputs are the port's.
    call_history: CallHistory | None
    # Descriptions of the calls of returned functions that are not compared.
    unchecked_calls: list[str] = field(default_factory=list)
    # The values whose leaves are compressed.
    sparse_matrices: dict[ValuePath, SparseMatrix] = field(default_factory=dict)

    def match_value(self, node: Node, actual: Value) -> list[Comparand]:
        """Return the leaves of `actual` that correspond to those of `node` and its descendants."""
        expected = node.value
        if isinstance(actual, Opaque):
            return [actual] * node.leaf_count
        if type(node.leaf) is Opaque or isinstance(actual, FunctionHandle):
            return [Opaque(get_class_name(actual))] * node.leaf_count
        if isinstance(expected, CharArray):
            return [match_text(node, actual, self.is_python)]
        if isinstance(expected, SampledFunction):
            return self._match_function(node, expected, actual)
        if isinstance(expected, Struct) and expected.is_scalar:
            return self._match_fields(node, expected, actual)
        if isinstance(expected, CellArray | Struct):
            return self._match_items(node, expected, actual)
        if isinstance(expected, SparseMatrix) and is_compressed(expected):
            if (matrix := convert_to_sparse(actual, expected.shape)) is None:
                return reject_value(node, actual)
            self.sparse_matrices[node.path] = matrix
            leaf: Comparand = compress_entries(expected, matrix)
        else:
            leaf = match_numbers(node, actual)
        if self.requires_class(node.path) and not isinstance(leaf, IncompatibleLeaf):
            is_complex = any(array.dtype.kind == "c" for array in list_numeric_arrays(self.case))
            if not has_same_class(expected, actual, self.is_python, is_complex):
                return reject_value(node, actual)
        return [leaf]

    def _match_fields(self, node: Node, expected: Struct, actual: Value) -> list[Comparand]:
        if self.is_python and isinstance(actual, CellArray):
            # A struct array that happens to have one element is a list of one dict.
            items = list_nested_items(actual, (1, 1)) or list_nested_items(actual, (1,))
            actual = items[0] if items and isinstance(items[0], Struct) else actual
        if not (isinstance(actual, Struct) and actual.is_scalar):
            return reject_value(node, actual)
        leaves = [node.leaf]
        if extra_names := [
            name
            for name in actual.fields
            if name not in expected.fields
            and not self.is_ignored(node.path.add_step(FieldStep(name)))
        ]:
            name = extra_names[0]
            leaves = [IncompatibleLeaf.from_values(None, actual.fields[name][0], name)]
        for name, child in zip(expected.fields, node.children, strict=True):
            if name in actual.fields:
                leaves += self.match_value(child, actual.fields[name][0])
            else:
                leaves += reject_value(child, None)
        return leaves

    def _match_items(
        self, node: Node, expected: CellArray | Struct, actual: Value
    ) -> list[Comparand]:
        """Return the leaves from the first reading of `actual` that fits, else the first."""
        first_leaves = None
        for items in self._generate_readings(expected, actual):
            leaves = [node.leaf]
            for child, item in zip(node.children, items, strict=True):
                leaves += self.match_value(child, item)
            if expected.shape[1:] != (1,) or len(node.path.steps) > MAX_AMBIGUOUS_DEPTH:
                return leaves
            if has_same_structure(node, leaves):
                return leaves
            first_leaves = first_leaves or leaves
        return first_leaves or reject_value(node, actual)

    def _generate_readings(
        self, expected: CellArray | Struct, actual: Value
    ) -> Iterator[Sequence[Value]]:
        """Yield the column-major items of `actual`, for each way in which it has that shape."""
        count = math.prod(expected.shape)
        if self.is_python:
            items = list_items(actual)
            is_vector = len(expected.shape) == 2 and 1 in expected.shape
            if items is not None and len(items) == count and (is_vector or not count):
                yield items
            if (nested_items := list_nested_items(actual, expected.shape)) is not None:
                yield nested_items
            if isinstance(actual, CellArray) and is_vector and actual.shape[::-1] == expected.shape:
                yield actual.items
        elif isinstance(actual, CellArray | Struct) and type(actual) is type(expected):
            if actual.shape != expected.shape and (count or math.prod(actual.shape)):
                return
            if isinstance(actual, CellArray):
                yield actual.items
            elif count or actual.fields.keys() == getattr(expected, "fields", {}).keys():
                yield split_struct(actual)

    def _match_function(
        self, node: Node, expected: SampledFunction, actual: Value
    ) -> list[Comparand]:
        if not isinstance(actual, SampledFunction):
            return reject_value(node, actual)
        if self.is_python and calls_its_argument(actual):
            return [Opaque("a function that takes a function")] * node.leaf_count
        matcher = CallMatcher(self.match_value, self.case, self.call_history, node, expected)
        leaves = matcher.match_calls(actual)
        self.unchecked_calls += matcher.unchecked_calls
        return leaves
