import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from octave_port.generation.captured.variations.arrays import Domain
from octave_port.generation.captured.variations.mutation import mutate_case
from octave_port.generation.captured.variations.positions import get_numbers, list_positioned_leaves
from octave_port.generation.captured.variations.properties import detect_properties
from octave_port.values.model import CharArray, FunctionHandle, SparseMatrix, Struct

ROTATION = Rotation.from_rotvec([0.3, -1, 0.5]).as_matrix()
RIGID = np.block([[ROTATION, np.full((3, 1), 2.0)], [np.eye(4)[3:]]])
SPD = np.array([[4.0, 1.5, 0], [1.5, 3, -1], [0, -1, 2]])


def draw_variations(*case):
    """Return variations of `case` that keep all of its properties."""
    domains = {}
    for position, leaf in list_positioned_leaves(case):
        if (numbers := get_numbers(leaf)) is not None:
            is_integer = np.array_equal(numbers, numbers.round())
            domains[position] = Domain(is_integer, detect_properties(numbers))
    rng = np.random.default_rng(0)
    return [mutate_case(case, domains, (0.5, 3.0), rng) for _ in range(80)]


@pytest.mark.parametrize(
    ("array", "is_valid"),
    [
        (SPD, lambda a: (a == a.T).all() and np.linalg.eigvalsh(a)[0] > 0 and a[0, 2] == 0),
        (np.triu(SPD), lambda a: not np.tril(a, -1).any()),
        (ROTATION, lambda a: np.allclose(a @ a.T, np.eye(3)) and np.linalg.det(a) > 0),
        (RIGID, lambda a: np.allclose(np.linalg.det(a), 1) and a[3].tolist() == [0, 0, 0, 1]),
        (ROTATION - ROTATION.T, lambda a: (a == -a.T).all()),
        (np.array([[0.9, 0.1], [0.4, 0.6]]), lambda a: np.allclose(a.sum(1), 1) and a.min() > 0),
        (np.array([[1, 2.5], [1, -3], [1, 7]]), lambda a: (a[:, 0] == 1).all()),
        (np.array([[0.1, 0.7, 2, 9, 11, 30]]), lambda a: (np.diff(a) > 0).all() and a.min() > 0),
        (np.linspace(0, 2, 9)[None], lambda a: np.allclose(np.diff(a, 2), 0)),
        (np.array([[3.0, 1, 4, 2]]), lambda a: sorted(a[0]) == [1, 2, 3, 4]),
        (np.array([[0, 200], [255, 17]], np.uint8), lambda a: a.dtype == np.uint8),
    ],
)
def test_variations_keep_the_structure_of_an_array(array, is_valid):
    arrays = [variation for (variation,) in draw_variations(array)]
    assert all(map(is_valid, arrays))
    assert len({variation.tobytes() for variation in arrays}) > 10


def test_shortened_arrays_keep_their_common_length_and_the_integer_that_states_it():
    rng = np.random.default_rng(1)
    cases = draw_variations(rng.normal(size=(40, 2)), rng.normal(size=(40, 1)), 40, 3)
    assert all(x.shape == (count, 2) and y.shape == (count, 1) for x, y, count, _ in cases)
    assert len({case[2] for case in cases}) > 5
    assert {type(case[3]) for case in cases} == {int}
    assert min(case[3] for case in cases) == 2


def test_variations_keep_text_and_change_the_numbers_in_containers():
    handle = FunctionHandle("@(x) x + c", {"c": np.array(1.5)})
    options = Struct((1, 1), {"method": (CharArray.from_text("lu"),), "tol": (np.array(1e-6),)})
    cases = draw_variations(handle, options, SparseMatrix.from_dense(SPD))
    assert {(h.text, o.fields["method"][0].text) for h, o, _ in cases} == {("@(x) x + c", "lu")}
    assert len({float(h.captured_variables["c"]) for h, _, _ in cases}) > 10
    assert all(0 < o.fields["tol"][0] < 1e-3 for _, o, _ in cases)
    assert all(matrix.data[1] == matrix.data[2] for _, _, matrix in cases)
