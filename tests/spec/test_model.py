"""The bounds, sizes and argument types that a spec allows."""

import numpy as np
import pytest

from octave_port.spec.parser import parse_input_spec


def parse_parameter(entry):
    return parse_input_spec(entry).parameters[0]


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        ("a in uint8", (0, 255)),
        ("a in int8 -500..2.5", (-128, 2)),
        ("a in uint64", (0, 2**53)),
        ("a in single 0..0.1", (0, float(np.nextafter(np.float32(0.1), np.float32(0))))),
        ("a in single 0.1..0.1", (float(np.float32(0.1)),) * 2),
        ("a in single 0.7..inf", (float(np.nextafter(np.float32(0.7), np.float32(1))), np.inf)),
    ],
)
def test_bounds_are_values_of_the_class(entry, expected):
    assert parse_parameter(entry).evaluate_bounds({}) == expected


@pytest.mark.parametrize(
    ("entry", "numbers", "expected"),
    [
        ("a in complex", 1, 1 + 0j),
        ("a in uint8", 300, np.array(255, np.uint8)),
        ("a in int64", 4, np.array([[4]])),
        ("a in single", 1e300, np.array(1e38, np.float32)),
        ("a[1,2] in complex single", [[1j, np.inf]], np.array([[1j, np.inf]], np.complex64)),
    ],
)
def test_argument_has_the_declared_class(entry, numbers, expected):
    assert repr(parse_parameter(entry).convert_to_argument(numbers)) == repr(expected)


def test_sparse_argument_has_its_entries_in_column_major_order():
    parameter = parse_parameter("A[m,n] with sparse")
    matrix = parameter.convert_to_argument([[0, 1], [2, 0]])
    assert np.array([matrix.rows, matrix.columns, matrix.data]).tolist() == [[1, 0], [0, 1], [2, 1]]


@pytest.mark.parametrize(
    ("line", "allowed_sizes", "rejected_sizes"),
    [
        ("A[m,n] with spd", (2, 2), (3, 2)),
        ("A[m,n] with orthogonal", (3, 2), (2, 3)),
        ("x[m,1] in int 0..n with distinct nonzero", (3, 3), (4, 3)),
        ("a = W given W[m,n], n in int 1..2", (9, 2), (9, 3)),
        ("a in uint8 m..n", (255, 300), (256, 300)),
    ],
)
def test_sizes_respect_modifiers_classes_and_given_entries(line, allowed_sizes, rejected_sizes):
    sizes = dict(zip("mn", np.array([allowed_sizes, rejected_sizes]).T, strict=True))
    assert parse_input_spec(line).allows_sizes(sizes).tolist() == [True, False]


def test_constraint_on_an_integer_class_does_not_wrap_around():
    spec = parse_input_spec("a in uint8 given b in uint8 where a + b > 255")
    assert spec.allows_case({}, [np.array(200, np.uint8), np.array(100, np.uint8)])
