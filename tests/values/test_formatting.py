import numpy as np
import pytest

from octave_port.values.formatting import format_grid, format_value
from octave_port.values.model import (
    CellArray,
    CharArray,
    FunctionHandle,
    Opaque,
    SparseMatrix,
    Struct,
)

ONE, TEXT = np.array([[1.0]]), CharArray.from_text('a"\\\n')
SPARSE = SparseMatrix((3, 2), np.array([0, 2]), np.array([0, 1]), np.array([5.0, 6.0]))


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (np.array([[1.5, np.nan], [-np.inf, 0]]), "[1.5, NaN; -Inf, 0]"),
        (np.array([[True, False]]), "logical([1, 0])"),
        (np.zeros((0, 3)), "zeros(0, 3)"),
        (np.ones((8, 8)), "(8x8: 1, 1, 1, 1, ...)"),
        (TEXT, r'"a\"\\\n"'),
        (CharArray(np.full((2, 3), 97, np.uint8)), "['aaa'; 'aaa']"),
        (CharArray(np.zeros((2, 3000), np.uint8)), "(2x3000 char)"),
        (CellArray((2, 2), (ONE, 2 * ONE, 3 * ONE, 4 * ONE)), "{1, 3; 2, 4}"),
        (CellArray((0, 0), ()), "{}"),
        (CellArray((1, 1), (np.ones((8, 8)),)), "{(8x8: 1, 1, 1, 1, ...)}"),
        (Struct((1, 2), {"a": (ONE, CellArray((1, 1), (ONE,)))}), "struct('a', {1, {1}})"),
        (SPARSE, "sparse([1; 3], [1; 2], [5; 6], 3, 2)"),
        (FunctionHandle("@(x) x + 1"), "@(x) x + 1"),
        (Opaque("containers.Map"), "(containers.Map)"),
    ],
)
def test_format_value(value, expected):
    assert format_value(value) == expected


def test_format_grid_aligns_and_truncates():
    values = np.array([[1.0, -0.0, 3.0], [-10.5, 2.0, 4.0], [0.0, 0.0, 0.0]])
    assert format_grid(values, 2, 2) == "    1  0\n-10.5  2\n(part of 3 x 3)"
