"""Traversal yields each leaf with its path in Octave's notation, and counts nested elements."""

import numpy as np
import pytest
from scipy import sparse

from octave_port.values.model import CellArray, FunctionHandle, Struct
from octave_port.values.python_objects import from_python
from octave_port.values.traversal import ValuePath, count_elements, iterate_leaves

ITEMS = tuple(map(np.array, [0.0, 1.0, 2.0, 3.0]))


@pytest.mark.parametrize(
    ("value", "expected_paths"),
    [
        (ITEMS[0], ["s"]),
        (CellArray((1, 2), ITEMS[:2]), ["s{1}", "s{2}"]),
        (CellArray((2, 2), ITEMS), ["s{1,1}", "s{2,1}", "s{1,2}", "s{2,2}"]),
        (
            Struct((2, 1), {"b": ITEMS[::2], "a": ITEMS[1::2]}),
            ["s(1).b", "s(1).a", "s(2).b", "s(2).a"],
        ),
        (Struct((1, 1), {"weights": (CellArray((1,), ITEMS[:1]),)}), ["s.weights{1}"]),
        (Struct((1, 1), {"it's": ITEMS[:1]}), ["s.('it''s')"]),
    ],
)
def test_iterate_leaves_yields_paths_in_column_major_order(value, expected_paths):
    leaves = [(str(path), leaf.item()) for path, leaf in iterate_leaves(value, ValuePath("s"))]
    assert leaves == [(path, index) for index, path in enumerate(expected_paths)]


@pytest.mark.parametrize(
    "value", [CellArray((0, 3), ()), Struct((1, 1), {}), Struct((0, 0), {"a": ()})]
)
def test_empty_container_is_a_leaf(value):
    assert list(iterate_leaves(value, ValuePath("s"))) == [(ValuePath("s"), value)]


def test_count_elements_includes_nested_values():
    assert count_elements([np.zeros((2, 3)), np.zeros(0), 1.5, 2]) == 8
    assert count_elements([from_python({"a": ["xyz", np.zeros(4)], "b": sparse.eye(5)})]) == 12
    assert count_elements([FunctionHandle("@() c", {"c": np.zeros(4)})]) == 5
