"""The leaves of the reference's outputs, in an order that recordings depend on.

The order is depth first and column-major. A container or a function has a leaf of its own, which
stands for its kind, shape and field names, before those of its contents.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from octave_port.execution.calls import Outcome
from octave_port.values.comparands import Comparand, ExactLeaf
from octave_port.values.conversion import MAX_EXACT_INTEGER
from octave_port.values.model import (
    Array,
    CellArray,
    CharArray,
    Opaque,
    SampledFunction,
    Shape,
    SparseMatrix,
    Struct,
    Value,
    get_class_name,
)
from octave_port.values.traversal import CallStep, FieldStep, IndexStep, ValuePath
from octave_port.verification.leaves.sparse import compress_entries, is_compressed, make_dense


@dataclass(slots=True)
class Node:
    """A value inside the reference's outputs, with its leaf and the nodes of its contents."""

    path: ValuePath
    value: Value
    leaf: Comparand
    children: Sequence["Node"] = ()
    # The leaves of this node and of all its descendants.
    leaf_count: int = 1


def build_node(value: Value, path: ValuePath) -> Node:
    """Return the tree of `value`, which is at `path`."""
    if isinstance(value, np.ndarray):
        return Node(path, value, _convert_reference_array(value))
    if isinstance(value, CharArray):
        return Node(path, value, create_text_leaf(value))
    if isinstance(value, SparseMatrix):
        leaf = compress_entries(value, value) if is_compressed(value) else make_dense(value)
        return Node(path, value, leaf)
    if isinstance(value, CellArray):
        steps = _list_index_steps(value.shape, True)
        items = zip(value.items, map(path.add_step, steps), strict=True)
        children = [build_node(item, item_path) for item, item_path in items]
    elif isinstance(value, Struct) and value.is_scalar:
        children = [
            build_node(values[0], path.add_step(FieldStep(name)))
            for name, values in value.fields.items()
        ]
    elif isinstance(value, Struct):
        steps = _list_index_steps(value.shape, False)
        children = list(map(build_node, split_struct(value), map(path.add_step, steps)))
    elif isinstance(value, SampledFunction):
        children = [
            build_node(call.result, path.add_step(CallStep(key, call.arguments)))
            for key, call in sorted(value.calls.items())
            if call.result is not None
        ]
        if not children:
            description = "a function handle that accepts none of the probe arguments"
            if first_call := next(iter(value.calls.values()), None):
                description += f" (error: {first_call.message})"
            return Node(path, value, Opaque(description))
    else:
        return Node(path, value, Opaque(get_class_name(value)))
    own_leaf = ExactLeaf(get_class_name(value), len(children), value)
    return Node(path, value, own_leaf, children, 1 + sum(child.leaf_count for child in children))


@lru_cache(maxsize=64)
def _list_index_steps(shape: Shape, is_cell: bool) -> list[IndexStep]:
    return [IndexStep.from_linear_index(i, shape, is_cell) for i in range(math.prod(shape))]


def split_struct(struct: Struct) -> list[Value]:
    """Return each element of `struct` as a scalar struct, in column-major order."""
    return [
        Struct((1, 1), {name: (values[index],) for name, values in struct.fields.items()})
        for index in range(math.prod(struct.shape))
    ]


def list_nodes(roots: Sequence[Node]) -> list[Node]:
    """Return `roots` and their descendants, in the order of their leaves."""
    nodes = []
    for node in roots:
        nodes.append(node)
        if node.children:
            nodes += list_nodes(node.children)
    return nodes


def count_leaves(outcome: Outcome) -> int:
    """Return the number of leaves of the reference's `outcome`, which is 0 if it raised."""
    if outcome.is_numeric:
        return len(outcome.outputs)
    return sum(map(count_value_leaves, outcome.outputs))


def count_value_leaves(value: Value) -> int:
    """Return the number of leaves of one output of the reference."""
    return build_node(value, ValuePath("")).leaf_count


def create_text_leaf(text: CharArray) -> ExactLeaf:
    """Return the leaf of `text`. Every empty char array has the same one."""
    key = (text.shape, text.codes.tobytes("F")) if text.codes.size else None
    return ExactLeaf("char", key, text, has_content=bool(key))


def create_integer_leaf(array: Array) -> ExactLeaf:
    """Return the leaf of an integer `array` that a double cannot hold."""
    return ExactLeaf("integer", (array.shape, *array.ravel().tolist()), array, has_content=True)


def _convert_reference_array(array: Array) -> Comparand:
    """Return the leaf of `array`, whose dtype gives its precision: int64 means exact."""
    kind = array.dtype.kind
    if kind == "f":
        return array
    if kind == "c":
        return array if array.imag.any() else array.real
    if kind == "b":
        return array.astype(float)
    if max(int(array.max(initial=0)), -int(array.min(initial=0))) > MAX_EXACT_INTEGER:
        return create_integer_leaf(array)
    return array.astype(np.int64)
