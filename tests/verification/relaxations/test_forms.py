"""Tests of each form of `--compare` on arrays, without Octave."""

import numpy as np
import pytest

from octave_port.recording.model import ReferenceMetadata
from octave_port.spec.compare import parse_compare_spec, parse_value_path
from octave_port.values.model import CellArray, Struct
from octave_port.verification.comparison import measure_error
from octave_port.verification.relaxations.relaxations import Relaxations

GENERATOR = np.random.default_rng(0)
X = GENERATOR.normal(size=(5, 3))
Z = X + 1j * GENERATOR.normal(size=(5, 3))
U, S, VT = np.linalg.svd(X)
V, S = VT.T, S[:, None]
Q, R = np.linalg.qr(Z)
SIGNS, PHASES, ORDER = np.array([1, -1, -1]), np.exp([1j, 2j, 3j]), [2, 0, 1]
COLUMN = X[:, :1]
SPECIAL = np.array([[np.nan, np.inf, 1, -np.inf, 1, 1e-200, 2e-200]])
PAIRS = np.array([[1 + 2j], [1 - 2j], [1 + 3j], [1 - 3j]])


def build_relaxations(text):
    metadata = ReferenceMetadata("f", ("a", "i", "varargin"), ("a", "b"), "")
    return Relaxations(parse_compare_spec(text), metadata)


def is_equivalent(text, expected, actual, names="ab"):
    paths = [parse_value_path(name) for name in names[: len(expected)]]
    leaves = build_relaxations(text).transform_leaves(paths, expected, actual, is_port=True)
    return all(measure_error(*pair) < 1e-13 for pair in zip(expected, leaves, strict=True))


@pytest.mark.parametrize(
    ("text", "expected", "equivalent", "faulty"),
    [
        ("a up to sign", [X], [X * SIGNS], [np.abs(X)]),
        ("a up to sign", [Z], [Z * PHASES], [Z.conj()]),
        ("a up to sign", [X], [-X], [2 * X]),
        ("a up to sign", [X], [-X + 0j], [X * PHASES]),
        ("a up to sign", [X[:1]], [-X[0]], [X[0] * SIGNS]),
        ("a up to sign", [SPECIAL], [-SPECIAL], [np.abs(SPECIAL)]),
        ("a b up to sign", [X[:1], V], [X[:1] * SIGNS, V * SIGNS], [X[:1] * SIGNS, V]),
        ("a b up to sign", [U, V], [U * [*SIGNS, -1, 1], V * SIGNS], [U, V * SIGNS]),
        ("a b up to sign", [V, V], [V * SIGNS, V * SIGNS], [V * SIGNS, V * SIGNS[:, None]]),
        ("a b' up to sign", [V, VT], [V * SIGNS, (V * SIGNS).T], [V * SIGNS, VT * SIGNS]),
        ("a b up to sign", [Q, R], [Q * PHASES, R / PHASES[:, None]], [Q * SIGNS, R * SIGNS]),
        ("a up to order", [SPECIAL], [SPECIAL[0, ::-1]], [np.nan_to_num(SPECIAL)]),
        (
            "a up to order",
            [np.array([[1.0, 1, 2]])],
            [np.array([2.0, 1, 1])],
            [np.array([2.0, 2, 1])],
        ),
        ("a up to order", [PAIRS], [PAIRS[::-1] + 1e-15 * COLUMN[:4]], [PAIRS[[0, 0, 2, 3]]]),
        ("a up to order", [X], [X[::-1]], [X[::-1, ORDER]]),
        ("a up to order", [X], [X[:, ORDER]], [np.sort(X, axis=0)]),
        ("a up to row order", [X], [X[::-1]], [X[:, ORDER]]),
        ("a b up to order", [S, V], [S[ORDER], V[:, ORDER]], [S[ORDER], V[ORDER]]),
        ("a b up to order", [S, V], [S[ORDER, 0], V[:, ORDER]], [S[ORDER], V]),
        (
            "b up to sign, a b up to order",
            [np.diagflat(S), V],
            [np.diagflat(S[ORDER]), V[:, ORDER] * SIGNS],
            [np.diagflat(S)[:, ORDER], V[:, ORDER]],
        ),
        ("a up to sign, a up to order", [Z], [Z[:, ORDER] * PHASES], [Z[::-1]]),
        ("a up to sign, a up to order", [COLUMN], [-COLUMN[::-1]], [np.abs(COLUMN)]),
        ("a up to span", [X], [X @ V], [np.zeros_like(X)]),
        ("a up to span", [Z], [Q], [Q.conj()]),
        ("a up to span", [X], [U[:, :3]], [X[:, [0, 1, 1]]]),
        ("a up to span", [X[:, [0, 1, 1]]], [X[:, [0, 0, 1]]], [X]),
        ("a up to span", [X], [-X], [X * np.nan]),
        ("a up to span", [X], [-X], [U]),
        ("a up to span", [X[:1]], [3 * X[0]], [X[1]]),
        ("a from 0", [np.array([[256.0]])], [np.array([[255]], np.uint8)], [np.array(256.0)]),
    ],
)
def test_form_accepts_only_equivalent_outputs(text, expected, equivalent, faulty):
    assert not is_equivalent("", expected, equivalent)
    assert is_equivalent(text, expected, equivalent)
    assert not is_equivalent(text, expected, faulty)


def test_long_rows_with_rounded_ties_are_matched_by_sorting():
    generator = np.random.default_rng(1)
    rows = generator.integers(0, 30, (100_000, 2)).astype(float)
    shuffled = generator.permutation(rows) + 1e-14 * generator.uniform(-1, 1, rows.shape)
    assert is_equivalent("a up to order", [rows], [shuffled])
    shuffled[0, 0] += 1
    assert not is_equivalent("a up to order", [rows], [shuffled])


def test_singular_vectors_of_a_zero_value_have_independent_signs():
    values, names = np.array([[2.0], [1], [1e-17]]), ["a", "b", "s"]
    assert is_equivalent("a b up to sign", [U, V, values], [U, V * [1, 1, -1], values], names)
    assert not is_equivalent("a b up to sign", [U, V, values], [U, V * SIGNS, values], names)
    u, v, flag = U[:, :1], V[:, :1], np.zeros((1, 1))
    assert not is_equivalent("a b up to sign", [u, v, flag], [-u, v, flag], names)


def test_each_struct_element_has_its_own_signs():
    names = ["a(1).U", "a(1).V", "a(2).U", "a(2).V"]
    assert is_equivalent("a.U a.V up to sign", [X, V, X, V], [-X, -V, X, V], names)
    assert not is_equivalent("a.U a.V up to sign", [X, V, X, V], [-X, V, X, V], names)


def test_perturbed_reference_is_not_shifted():
    relaxations = build_relaxations("b from 0")
    (leaf,) = relaxations.transform_leaves([parse_value_path("b")], [X], [X], is_port=False)
    assert leaf is X


def test_index_arguments_become_integers_only_for_python():
    relaxations = build_relaxations("a i varargin{2} from 0")
    case = (np.array([[1.0, 3.0]]), 2.0, 5.0, CellArray((1, 1), (np.array(4.0),)))
    array, scalar, other, cell = relaxations.convert_case(case)
    assert (array.tolist(), array.dtype) == ([[0, 2]], np.int64)
    assert (scalar, type(scalar), other) == (1, int, 5.0)
    assert (cell.items[0], cell.items[0].dtype) == (3, np.int64)
    assert relaxations.convert_case((1.5, True)) == (0.5, True)
    relaxations.is_python_port = False
    assert relaxations.convert_case(case)[0].dtype == np.float64


def test_tolerance_comes_from_the_longest_name():
    relaxations = build_relaxations("a within 1e-3, a.x within 1e-6, a.x within 1e-9 absolute")
    values = np.array([[-10, np.inf]])
    assert relaxations.get_tolerance(parse_value_path("a.y"), values) == 1e-3 * 10
    assert relaxations.get_tolerance(parse_value_path("a(2).x"), values) == 1e-6 * 10
    assert relaxations.get_tolerance(parse_value_path("a.x"), np.zeros((1, 1))) == 1e-9
    assert relaxations.get_tolerance(parse_value_path("b"), values) == 0


def test_path_that_matches_no_leaf_is_reported():
    relaxations = build_relaxations("a.x a.typo ignored")
    (note,) = relaxations.describe_unmatched_paths([(Struct((1, 1), {"x": (X,)}), X)])
    assert "a.typo" in note
