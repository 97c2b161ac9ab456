"""The layout of an encoded list of values, which `codec.py` and the two `.m` files implement.

A message is a sequence of little-endian doubles, and nothing in it is code:

1. The number of top-level values, the number of nodes, and the number of sizes in a header.
2. One header for each node: kind, child count, label length, number of dimensions, and the sizes,
   padded with 1. Nodes are in breadth-first order: the top-level values, then the children of each
   node in turn. Neither end recurses, and a flat list is handled as one table.
3. For each array kind in turn, the column-major elements of all its nodes. The nodes are stably
   sorted by their first size, so that Octave can join or split many matrices in one call. A single
   travels as its 32 bits and a 64-bit integer as two halves, low first, so every bit is preserved.
4. The bytes of each node's label: a handle's text, an Opaque's class name, or a `python_type`.

The children of a cell array are its items. Those of a struct are its field names, then all fields
of each element; a handle's captured variables are laid out like a scalar struct. Those of a sparse
matrix are its row indices, column indices and data. Those of a sampled function, which only Python
encodes, are a table with the key, the argument count and an error flag of each call, and then for
each call its arguments and its result or message.
"""

from typing import Any

import numpy as np

from .model import MAX_ELEMENTS, MAX_SPARSE_DIMENSION, MAX_VALUES, Array

WORD = np.dtype("<f8")
PREAMBLE_LENGTH = 3
KIND, CHILD_COUNT, LABEL_LENGTH, DIMENSION_COUNT, FIRST_SIZE = range(5)  # the columns of a header

# For each array kind, the dtype of an element and of the part of it that one double carries.
ARRAY_DTYPES: list[tuple[np.dtype[Any], np.dtype[Any]]] = [
    (np.dtype(element), np.dtype(part))
    for element, part in [
        ("<f8", "<f8"),
        ("<c16", "<f8"),
        ("<f4", "<u4"),
        ("<c8", "<u4"),
        ("?", "?"),
        *[(name, name) for name in ("i1", "u1", "<i2", "<u2", "<i4", "<u4")],
        ("<i8", "<u4"),
        ("<u8", "<u4"),
        ("u1", "u1"),  # CHAR
        ("<i8", "<u4"),  # PYTHON_INT
    ]
]
DOUBLE = 0
# A Python `int` has no Octave class. It decodes as int64 in Python, and as a double in Octave.
CHAR, PYTHON_INT, CELL, STRUCT, SPARSE, HANDLE, OPAQUE, SAMPLED_FUNCTION = range(13, 21)
KINDS_BY_DTYPE = {element: kind for kind, (element, _) in enumerate(ARRAY_DTYPES[:CHAR])}


def sort_section_nodes(table: Array, kind: int) -> tuple[Array, Array]:
    """Return the indices in `table` of the nodes of `kind`, and their permutation on the wire."""
    indices = (table[:, KIND] == kind).nonzero()[0]
    return indices, table[:, FIRST_SIZE][indices].argsort(kind="stable")


def validate_sizes(kinds: Array, sizes: Array) -> None:
    """Raise ValueError if a row of the float array `sizes` is past the limit for its kind."""
    if int(sizes.max(initial=0)) ** sizes.shape[1] <= MAX_VALUES:
        return
    with np.errstate(over="ignore"):
        extents = np.maximum(sizes, 1).prod(axis=1)
    is_valid = np.where(
        kinds == SPARSE,
        sizes.max(axis=1) <= MAX_SPARSE_DIMENSION,
        extents <= np.where(kinds < CELL, MAX_ELEMENTS, MAX_VALUES),
    )
    if not is_valid.all():
        raise ValueError(f"a value with sizes={sizes[~is_valid][0].tolist()} is past the limits")
