"""Encode lists of values as bytes and decode them, in the layout that `wire_format.py` describes.

Decoding accepts bytes from untrusted code. It allocates in proportion to their length only.
"""

import math
import struct
from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import Any, TypeAlias

import numpy as np

from . import wire_format as wire
from .model import (
    MAX_DEPTH,
    MAX_DIMENSIONS,
    MAX_VALUES,
    Array,
    CellArray,
    CharArray,
    FunctionHandle,
    Opaque,
    SampledCall,
    SampledFunction,
    Shape,
    SparseMatrix,
    Struct,
    Value,
    get_class_name,
    is_shape_within_limits,
)

Encodable: TypeAlias = Value | np.generic | complex | str

_SPARSE_DTYPES = frozenset(map(np.dtype, (np.float64, np.complex128, np.bool_)))
_INT64_RANGE = range(-(2**63), 2**63)
# NumPy takes twice as long to view a read-only buffer: about as long as copying this many doubles.
_MAX_COPIED_WORDS = 500
_pack_double = struct.Struct("<d").pack


def encode_values(values: Iterable[Encodable]) -> bytes:
    """Return `values` as one message. A scalar becomes a 0-d array, and a `str` a CharArray.

    A container past MAX_DEPTH or MAX_VALUES is encoded as Opaque. Raises ValueError for an array
    past the limits, and TypeError for an object that is not a value.
    """
    level = list(values)
    if len(level) > MAX_VALUES:
        raise ValueError(f"there are {len(level)} values; the limit is {MAX_VALUES}")
    encoder = _Encoder(len(level))
    while level:
        level = encoder.add_level(level)
    return encoder.build_message()


class _Encoder:
    """Collects the headers and elements of one message, a nesting level at a time."""

    def __init__(self, root_count: int) -> None:
        self.root_count = self.node_count = root_count
        self.depth = 0
        self.kinds: list[int] = []
        self.shapes: list[Shape] = []
        self.sections: list[list[bytes]] = [[] for _ in wire.ARRAY_DTYPES]
        self.child_counts: dict[int, int] = {}  # by node index, like `labels`
        self.labels: dict[int, bytes] = {}

    def add_level(self, level: list[Any]) -> list[Encodable]:
        """Add a node for each value in `level`, and return all their children."""
        children: list[Encodable] = []
        kinds, shapes, sections = self.kinds, self.shapes, self.sections
        get_kind, ndarray = wire.KINDS_BY_DTYPE.get, np.ndarray
        for value in level:
            if type(value) is ndarray and (kind := get_kind(value.dtype)) is not None:
                kinds.append(kind)
                shapes.append(value.shape)
                sections[kind].append(value.tobytes("F"))
            elif type(value) is float:
                kinds.append(wire.DOUBLE)
                shapes.append(())
                sections[wire.DOUBLE].append(_pack_double(value))
            elif type(value) is int and value in _INT64_RANGE:
                kinds.append(wire.PYTHON_INT)
                shapes.append(())
                sections[wire.PYTHON_INT].append(value.to_bytes(8, "little", signed=True))
            else:
                children += self.add_value(value)
        self.depth += 1
        return children

    def add_value(self, value: Encodable) -> Sequence[Encodable]:
        """Add the node for any `value` that the loop over a level does not; return its children."""
        if isinstance(value, str):
            value = CharArray.from_text(value)
        if isinstance(value, np.ndarray | np.generic | int | float | complex):
            array = np.asarray(float(value) if type(value) is int else value)
            if array.dtype not in wire.KINDS_BY_DTYPE:
                raise TypeError(f"dtype={array.dtype} is not an Octave class")
            self.add_array(wire.KINDS_BY_DTYPE[array.dtype], array)
        elif isinstance(value, CharArray):
            self.add_array(wire.CHAR, value.codes, value.python_type)
        elif isinstance(value, Opaque):
            self.add_header(wire.OPAQUE, (), value.class_name)
        else:
            kind, shape, label, children = _split_container(value)
            if (
                self.depth < MAX_DEPTH
                and self.node_count + len(children) <= MAX_VALUES
                and (kind == wire.SPARSE or is_shape_within_limits(shape, MAX_VALUES))
            ):
                self.node_count += len(children)
                self.child_counts[len(self.kinds)] = len(children)
                self.add_header(kind, shape, label)
                return children
            self.add_header(
                wire.OPAQUE, (), getattr(value, "python_type", "") or get_class_name(value)
            )
        return ()

    def add_array(self, kind: int, array: Array, label: str = "") -> None:
        self.add_header(kind, array.shape, label)
        self.sections[kind].append(array.tobytes("F"))

    def add_header(self, kind: int, shape: Shape, label: str) -> None:
        if label:
            self.labels[len(self.kinds)] = label.encode(errors="replace")
        self.kinds.append(kind)
        self.shapes.append(shape)

    def build_message(self) -> bytes:
        """Return the message for the nodes added so far."""
        dimension_counts = np.frombuffer(bytes(map(len, self.shapes)), np.uint8)
        size_count = int(dimension_counts.max(initial=2))
        if size_count > MAX_DIMENSIONS:
            raise ValueError(f"an array has {size_count} dimensions; the limit is {MAX_DIMENSIONS}")
        table = np.zeros((self.node_count, wire.FIRST_SIZE + size_count), wire.WORD)
        table[:, wire.KIND] = np.frombuffer(bytes(self.kinds), np.uint8)
        table[:, wire.DIMENSION_COUNT] = dimension_counts
        for index, child_count in self.child_counts.items():
            table[index, wire.CHILD_COUNT] = child_count
        for index, label in self.labels.items():
            table[index, wire.LABEL_LENGTH] = len(label)
        sizes = table[:, wire.FIRST_SIZE :]
        sizes[:] = 1
        is_used = np.arange(size_count) < dimension_counts[:, None]
        sizes[is_used] = np.fromiter(chain.from_iterable(self.shapes), np.int64)
        wire.validate_sizes(table[:, wire.KIND], sizes)
        parts = [struct.pack("<3d", self.root_count, self.node_count, size_count), table.tobytes()]
        for kind, section in enumerate(self.sections):
            if section:
                _, order = wire.sort_section_nodes(table, kind)
                chunks = map(section.__getitem__, order.tolist())
                _, part_dtype = wire.ARRAY_DTYPES[kind]
                parts += chunks if part_dtype == wire.WORD else [_widen_parts(chunks, part_dtype)]
        parts.append(_widen_parts(self.labels.values(), np.dtype(np.uint8)))
        return b"".join(parts)


def _widen_parts(chunks: Iterable[bytes], part_dtype: np.dtype[Any]) -> bytes:
    """Return one double for each number of `part_dtype` in `chunks`."""
    return np.frombuffer(b"".join(chunks), part_dtype).astype(wire.WORD).tobytes()


def _split_container(value: object) -> tuple[int, Shape, str, Sequence[Encodable]]:
    """Return the kind, shape, label and children of `value`."""
    match value:
        case CellArray():
            return wire.CELL, value.shape, value.python_type, value.items
        case Struct():
            items = chain.from_iterable(zip(*value.fields.values(), strict=True))
            return wire.STRUCT, value.shape, value.python_type, [*value.fields, *items]
        case SparseMatrix():
            return wire.SPARSE, value.shape, "", [value.rows, value.columns, value.data]
        case FunctionHandle():
            variables = value.captured_variables
            return wire.HANDLE, (), value.text, [*variables, *variables.values()]
        case SampledFunction():
            rows = [(key, len(c.arguments), c.result is None) for key, c in value.calls.items()]
            children: list[Encodable] = [np.array(rows, np.int64).reshape(-1, 3)]
            for call in value.calls.values():
                children += (*call.arguments, call.message if call.result is None else call.result)
            return wire.SAMPLED_FUNCTION, (), value.text, children
    raise TypeError(f"an object of type {type(value).__name__} is not a value")


def decode_values(data: bytes) -> list[Value]:
    """Return the values in the message `data`. Their arrays may be read-only views of `data`.

    Raises ValueError if `data` is malformed or past the limits.
    """
    words = np.frombuffer(data, wire.WORD)
    with np.errstate(all="ignore"):  # a cast of NaN is caught by comparing it with its source
        root_count, table = _read_headers(words)
        nodes, label_words = _read_arrays(table, words[wire.PREAMBLE_LENGTH + table.size :])
        if label_words.size != table[:, wire.LABEL_LENGTH].sum():
            raise ValueError("the sizes in the headers do not add up to the message length")
        labels = _narrow_words(label_words, np.dtype(np.uint8)).tobytes()
    kinds = table[:, wire.KIND]
    indices = np.flatnonzero((kinds == wire.CHAR) | (kinds >= wire.CELL))
    if table[indices, wire.LABEL_LENGTH].sum() != len(labels):
        raise ValueError("a numeric array has a label")
    # In reverse, so that each container finds its children already built, at the end of `nodes`.
    label_end = len(labels)
    for index, header in zip(indices[::-1].tolist(), table[indices[::-1]].tolist(), strict=True):
        kind, child_count, label_length, dimension_count, *sizes = header
        label = _decode_name(labels[label_end - label_length : label_end])
        label_end -= label_length
        if kind == wire.CHAR:
            nodes[index] = CharArray(nodes[index], label)
        else:
            children = nodes[len(nodes) - child_count :]
            del nodes[len(nodes) - child_count :]
            nodes[index] = _build_container(kind, tuple(sizes[:dimension_count]), label, children)
    return nodes[:root_count]


def _read_headers(words: Array) -> tuple[int, Array]:
    """Return the number of top-level values and the validated table of headers, as int64."""
    root_count, node_count, size_count = _read_counts(words[: wire.PREAMBLE_LENGTH]).tolist()
    if not (root_count <= node_count <= MAX_VALUES and 2 <= size_count <= MAX_DIMENSIONS):
        raise ValueError(f"invalid preamble: {root_count=}, {node_count=}, {size_count=}")
    header_length = wire.FIRST_SIZE + size_count
    header_words = words[wire.PREAMBLE_LENGTH :][: node_count * header_length]
    # Column-major, since every check below runs down a column.
    header_words = np.asfortranarray(header_words.reshape(node_count, header_length))
    table = _read_counts(header_words)
    kinds, child_counts, _, dimension_counts = table.T[: wire.FIRST_SIZE]
    is_padding = np.arange(size_count)[:, None] >= dimension_counts
    is_leaf = (kinds < wire.CELL) | (kinds == wire.OPAQUE)
    if (
        ((kinds > wire.SAMPLED_FUNCTION) | (dimension_counts > size_count)).any()
        or (is_leaf & (child_counts != 0)).any()
        or (is_padding & (table.T[wire.FIRST_SIZE :] != 1)).any()
    ):
        raise ValueError("a header has an invalid kind, child count or shape")
    wire.validate_sizes(kinds, header_words[:, wire.FIRST_SIZE :])
    if root_count + child_counts.sum() != node_count:
        raise ValueError(f"the child counts do not add up to {node_count=}")
    level_end = root_count
    for _ in range(MAX_DEPTH + 1):
        if level_end == node_count:
            return root_count, table
        level_end = root_count + int(child_counts[:level_end].sum())
    raise ValueError(f"a node has no parent, or is nested deeper than {MAX_DEPTH} levels")


def _read_counts(words: Array) -> Array:
    """Return `words` as int64. Raises ValueError unless each is a count that fits in 32 bits."""
    return _narrow_words(words, np.dtype(np.uint32)).astype(np.int64)


def _narrow_words(words: Array, dtype: np.dtype[Any]) -> Array:
    """Return `words` as `dtype`. Raises ValueError if that would change a number."""
    if dtype == wire.WORD:
        return words
    numbers = words.astype(dtype)
    if (numbers != words).any():
        raise ValueError(f"a number is not representable as {dtype}")
    return numbers


def _read_arrays(table: Array, words: Array) -> tuple[list[Any], Array]:
    """Return each node's array from `words` (None for other nodes), and the words that remain."""
    nodes: list[Any] = [None] * len(table)
    kinds = table[:, wire.KIND]
    element_counts = table[:, wire.FIRST_SIZE :].prod(axis=1)
    for kind in np.flatnonzero(np.bincount(kinds)[: wire.CELL]).tolist():
        dtype, part_dtype = wire.ARRAY_DTYPES[kind]
        indices, order = wire.sort_section_nodes(table, kind)
        indices = indices[order]
        byte_counts = element_counts[indices] * dtype.itemsize
        ends = byte_counts.cumsum()
        word_count = int(ends[-1]) // part_dtype.itemsize
        if word_count > words.size:
            raise ValueError(f"the headers require {word_count} numbers, but {words.size} remain")
        section, words = _narrow_words(words[:word_count], part_dtype), words[word_count:]
        if word_count < _MAX_COPIED_WORDS * indices.size:
            section = section.copy()
        headers = table[indices]
        size_rows = zip(*headers.T[wire.FIRST_SIZE :].tolist(), strict=True)
        dimension_counts = headers[:, wire.DIMENSION_COUNT].tolist()
        offsets = (ends - byte_counts).tolist()
        for index, sizes, dimension_count, offset in zip(
            indices.tolist(), size_rows, dimension_counts, offsets, strict=True
        ):
            nodes[index] = np.ndarray(sizes[:dimension_count], dtype, section, offset, None, "F")
    return nodes, words


def _decode_name(name: bytes) -> str:
    """Return `name` as text. Invalid UTF-8 is escaped, so that distinct names stay distinct."""
    return name.decode(errors="backslashreplace")


def _build_container(kind: int, shape: Shape, label: str, children: list[Value]) -> Value:
    """Return the value of a node that is not an array. Raises ValueError for wrong `children`."""
    if kind == wire.CELL:
        return CellArray(shape, tuple(children), label)
    if kind == wire.STRUCT:
        return Struct(shape, _build_fields(children, math.prod(shape)), label)
    if kind == wire.SPARSE:
        return _build_sparse(shape, children)
    if kind == wire.HANDLE:
        fields = _build_fields(children, 1)
        return FunctionHandle(label, {name: values[0] for name, values in fields.items()})
    if kind == wire.SAMPLED_FUNCTION:
        return SampledFunction(label, _build_calls(children))
    return Opaque(label)


def _build_calls(children: list[Value]) -> dict[int, SampledCall]:
    """Return the calls of a sampled function, by key, from its `children`."""
    remaining = iter(children)
    table = next(remaining, None)
    if not (isinstance(table, np.ndarray) and table.dtype == np.int64 and table.shape[1:] == (3,)):
        raise ValueError("a sampled function needs a table of its calls")
    calls = {}
    for key, argument_count, is_error in table.tolist():
        arguments, result = tuple(islice(remaining, argument_count)), next(remaining, None)
        if is_error and isinstance(result, CharArray):
            calls[key] = SampledCall(arguments, None, result.text)
        elif not is_error and result is not None:
            calls[key] = SampledCall(arguments, result)
    if len(calls) != len(table) or next(remaining, None) is not None:
        raise ValueError("a sampled function needs distinct keys, and values that match its table")
    return calls


def _build_fields(children: list[Value], element_count: int) -> dict[str, tuple[Value, ...]]:
    """Return the values of each field, from the `children` of a struct of `element_count`."""
    field_count, remainder = divmod(len(children), 1 + element_count)
    fields = {
        _decode_name(name.codes.tobytes("F")): tuple(children[field_count + index :: field_count])
        for index, name in enumerate(children[:field_count])
        if isinstance(name, CharArray)
    }
    if remainder or len(fields) != field_count:
        raise ValueError("a struct needs distinct char field names, and a value for each element")
    return fields


def _build_sparse(shape: Shape, children: list[Value]) -> SparseMatrix:
    """Return the sparse matrix whose row indices, column indices and data are `children`."""
    arrays = [child.ravel("F") for child in children if isinstance(child, np.ndarray)]
    if len(shape) != 2 or not len(children) == len(arrays) == 3:
        raise ValueError("a sparse matrix needs two dimensions and three arrays")
    rows, columns, data = arrays
    if not (
        rows.dtype == columns.dtype == np.int64
        and data.dtype in _SPARSE_DTYPES
        and rows.size == columns.size == data.size
        and ((rows >= 0) & (rows < shape[0]) & (columns >= 0) & (columns < shape[1])).all()
        and (np.diff(columns * shape[0] + rows) > 0).all()
    ):
        raise ValueError(f"a sparse matrix of {shape=} has invalid or unsorted entries")
    return SparseMatrix((shape[0], shape[1]), rows, columns, data)
