"""Python objects convert to values and back, and values to the arrays that are compared."""

from argparse import Namespace
from collections import OrderedDict, UserDict, namedtuple
from dataclasses import make_dataclass
from decimal import Decimal
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.optimize import OptimizeResult

from octave_port.values.codec import decode_values, encode_values
from octave_port.values.conversion import get_type_name, to_numeric, to_python
from octave_port.values.model import (
    MAX_DEPTH,
    CellArray,
    CharArray,
    FunctionHandle,
    Opaque,
    Struct,
    get_class_name,
)
from octave_port.values.python_objects import from_python
from octave_port.values.traversal import ValuePath, iterate_leaves


def assert_same_array(actual, expected):
    assert type(actual) is np.ndarray
    np.testing.assert_array_equal(actual, expected, strict=True)


@pytest.mark.parametrize(
    ("obj", "expected"),
    [
        (1.5, np.array(1.5)),
        (np.float64(1.5), np.array(1.5)),
        (True, np.array(True)),
        (3, np.array(3)),
        (1j, np.array(1j)),
        ([], np.zeros(0)),
        ([[1.0, 2.5]], np.array([[1, 2.5]])),
        ((1, 2), np.array([1, 2])),
        (range(2), np.array([0, 1])),
        (np.ones(2, np.uint8), np.ones(2, np.uint8)),
        (np.ones(2, ">f4"), np.ones(2, np.float32)),
        (np.ones(2, np.float16), np.ones(2)),
        (np.ones(2, np.clongdouble), np.ones(2, complex)),
        (np.ones((1, 2)).view(np.matrix), np.ones((1, 2))),
        (np.ma.array([1.0], mask=False), np.ones(1)),
        (pd.DataFrame({"a": [1.0], "b": [2]}), np.array([[1.0, 2]])),
        ([Fraction(1, 2), Decimal(2)], np.array([0.5, 2])),
        (2**53, np.array(2**53)),
        ([1, -(2**53) - 2], np.array([1, -(2**53) - 2])),
        (2**63, np.array(2**63, np.uint64)),
        (2**70, np.array(2.0**70)),
        (sparse.coo_array(np.ones(2)), np.ones(2)),
    ],
)
def test_from_python_preserves_numbers_class_and_dimensions(obj, expected):
    assert_same_array(from_python(obj), expected)


@pytest.mark.parametrize("dtype", [float, np.int32])
def test_conversions_copy_arrays(dtype):
    array = np.zeros(2, dtype)
    assert not np.shares_memory(from_python(array), array)
    assert not np.shares_memory(from_python({"a": array}).fields["a"][0], array)
    assert not np.shares_memory(to_python(array), array)


@pytest.mark.parametrize(
    ("obj", "class_name", "type_name"),
    [
        ("a", "char", "str"),
        (np.str_("a"), "char", "str_"),
        (["a"], "cell", "list"),
        ((1, None), "cell", "tuple"),
        ([1, [2, 3]], "cell", "ragged list"),
        ({"a": 10**400}, "struct", "dict"),
        (OrderedDict(), "struct", "OrderedDict"),
        ({1: 2}, "dict", "dict"),
        (None, "NoneType", "NoneType"),
        (b"a", "bytes", "bytes"),
        (np.array(["a"]), "cell", "ndarray"),
        (np.zeros((0, 2**40)), "ndarray", "ndarray"),
        (np.ma.array([1.0], mask=True), "MaskedArray", "MaskedArray"),
        (sparse.coo_array((2**20, 2**20)), "double", "sparse matrix above 2^26 elements"),
    ],
    ids=lambda parameter: type(parameter).__name__,
)
def test_uncomparable_python_output_is_named_by_type_after_decoding(obj, class_name, type_name):
    [value] = decode_values(encode_values([from_python(obj)]))
    assert to_numeric(value) is None
    assert (get_class_name(value), get_type_name(value, "python")) == (class_name, type_name)


@pytest.mark.parametrize(
    ("value", "type_name"),
    [
        (CharArray.from_text("a"), "char"),
        (CellArray((0, 0), ()), "cell"),
        (Struct((1, 1), {}), "struct"),
        (FunctionHandle("@sin"), "function_handle"),
        (Opaque("containers.Map"), "containers.Map"),
        (np.array([[2**53 + 1]]), "int64 above 2^53"),
        (np.array([[0, -(2**63)]]), "int64 above 2^53"),
        (np.array([[0, 2**64 - 1]], np.uint64), "uint64 above 2^53"),
    ],
)
def test_uncomparable_octave_output_is_named_by_class(value, type_name):
    assert to_numeric(value) is None
    assert get_type_name(value, "octave") == type_name


@pytest.mark.parametrize(
    "create_record",
    [
        make_dataclass("Fit", "ba"),
        namedtuple("Fit", "b a"),
        SimpleNamespace,
        Namespace,
        UserDict,
        OptimizeResult,
    ],
)
def test_record_becomes_a_struct(create_record):
    assert list(to_python(from_python(create_record(b=1, a="x"))).items()) == [("b", 1), ("a", "x")]


@pytest.mark.parametrize("dtype", [str, object])
def test_array_of_text_becomes_a_cell_array(dtype):
    rows = [["a", "b", "c"], ["d", "e", "f"]]
    value = from_python(np.array(rows, dtype))
    assert (value.shape, to_python(value)) == ((2, 3), rows)


@pytest.mark.parametrize(
    ("obj", "value_type"),
    [
        ([np.eye(2), np.eye(2) * 2j], CellArray),
        ([[], []], CellArray),
        ([1, 2.5], CellArray),
        ([True, 3], CellArray),
        ([[1, 2.5], [3, 4]], CellArray),
        ([2**53 + 1, True], CellArray),
        ([np.ones((1, 1))] * 2, CellArray),
        ([np.ones((1, 1))] * 100, np.ndarray),
        ([0] + [0.5] * 100, np.ndarray),
        (namedtuple("Point", "x y")(1, 2.5), Struct),
    ],
)
def test_list_keeps_its_items_and_has_the_numbers_of_its_stack(obj, value_type):
    [value] = decode_values(encode_values([from_python(obj)]))
    assert type(value) is value_type
    assert_same_array(to_numeric(value), to_numeric(from_python(obj, is_numeric_only=True)))


def test_cell_array_from_octave_is_not_stacked():
    assert to_numeric(CellArray((1, 2), (np.ones((1, 1)),) * 2)) is None


def test_from_python_truncates_cyclic_and_deep_containers():
    cyclic = []
    cyclic += [cyclic, cyclic]
    assert from_python(cyclic).items == (Opaque("list"), Opaque("list"))
    deep = 1
    for _ in range(5000):
        deep = {"a": deep}
    [(path, leaf)] = iterate_leaves(from_python(deep), ValuePath("x"))
    assert (len(path.steps), leaf) == (MAX_DEPTH, Opaque("dict"))


@pytest.mark.parametrize("obj", [1.5, 2, True, "", "é", ["a", 1.0], {"b": {"c": ["x"]}, "a": 1}])
def test_to_python_inverts_from_python(obj):
    assert repr(to_python(from_python(obj))) == repr(obj)


def test_to_python_indexes_matrices_by_row_first():
    items = tuple(map(np.array, [1, 2, 3, 4]))
    assert to_python(CellArray((2, 2), items)) == [[1, 3], [2, 4]]
    assert to_python(CellArray((1, 4), items)) == [1, 2, 3, 4]
    assert to_python(Struct((1, 2), {"a": items[:2]})) == [{"a": 1}, {"a": 2}]
    assert to_python(CharArray(np.array([[97, 98], [99, 100]], np.uint8))) == ["ab", "cd"]


@pytest.mark.parametrize("value", [FunctionHandle("@sin"), Opaque("inputParser")])
def test_to_python_rejects_handle_and_opaque(value):
    with pytest.raises(TypeError, match=get_class_name(value)):
        to_python(value)


@pytest.mark.parametrize("dtype", [float, complex, bool])
def test_sparse_conversion_sums_duplicates_and_preserves_class(dtype):
    matrix = sparse.coo_array((np.ones(4, dtype), ([0, 1, 0, 1], [2, 0, 2, 1])), shape=(2, 3))
    [value] = decode_values(encode_values([from_python(matrix)]))
    assert_same_array(to_python(value).toarray(), matrix.toarray())
    assert_same_array(to_numeric(value), matrix.toarray() * 1.0)
    assert matrix.nnz == 4


@pytest.mark.parametrize("dtype", [np.float64, np.complex128, np.float32])
def test_to_numeric_returns_float_array_itself(dtype):
    array = np.ones(2, dtype)
    assert to_numeric(array) is array


@pytest.mark.parametrize(
    ("dtype", "expected"),
    [(bool, float), (np.int8, np.int64), (np.uint64, np.int64), (np.complex64, complex)],
)
def test_to_numeric_widens_other_classes(dtype, expected):
    assert_same_array(to_numeric(np.ones(2, dtype)), np.ones(2, expected))
