"""Perturbed copies of cases with nested, complex, single and sparse values."""

import numpy as np

from octave_port.generation.kinds.classes import convert_to_doubles
from octave_port.spec.model import Sample
from octave_port.spec.parser import parse_input_spec
from octave_port.values.model import CellArray, CharArray, FunctionHandle, SparseMatrix, Struct
from octave_port.verification.rounding.perturbed_inputs import perturb_inputs

STEP, DIRECTION_COUNT = 3 * 2.0**-52, 3


def list_copies(*case, line=None):
    sample = Sample(case, {} if line else None)
    return perturb_inputs(sample, line and parse_input_spec(line), STEP, DIRECTION_COUNT)


def test_nested_floats_move_and_labels_stay():
    handle = FunctionHandle("@(x) c * x", {"c": np.array(0.3)})
    struct = Struct((1, 1), {"tol": (np.array(0.7),), "count": (np.array(3.0),), "f": (handle,)})
    constants = (CharArray.from_text("km"), np.array([[True]]), np.uint8([[7]]))
    copies = list_copies(CellArray((1, 4), (struct, *constants)), 5)
    assert len(copies) == 6
    for cell, integer in copies:
        fields = cell.items[0].fields
        assert 0 < abs(fields["tol"][0] - 0.7) < 1e-15
        assert 0 < abs(fields["f"][0].captured_variables["c"] - 0.3) < 1e-15
        assert isinstance(fields["tol"][0], np.ndarray)
        assert (fields["count"][0], integer) == (3, 5)
        assert all(a is b for a, b in zip(cell.items[1:], constants, strict=True))


def test_complex_parts_and_singles_move_by_their_own_ulps():
    single = np.float32([[0.3, 0.7]])
    for number, moved in list_copies(0.3 + 0.7j, single):
        assert type(number) is complex
        assert 0 < abs(number.real - 0.3) < 1e-15
        assert 0 < abs(number.imag - 0.7) < 1e-15
        assert moved.dtype == np.float32
        assert (moved != single).all()
        assert np.allclose(moved, single, rtol=5e-7, atol=0)


def test_expression_results_stay_symmetric_and_sorted():
    matrix, vector = np.array([[0.3, 0.7 + 0.1j], [0.7 - 0.1j, 0.9]]), np.full((1, 9), 0.3)
    for moved_matrix, moved_vector in list_copies(matrix, vector, line="A = f(1), v = g(1)"):
        assert (moved_matrix != matrix).all()
        assert (moved_matrix == moved_matrix.conj().T).all()
        assert (np.diff(moved_vector) >= 0).all()


def test_sparse_matrix_keeps_its_zeros_and_symmetry():
    matrix = SparseMatrix((3, 3), np.array([0, 2, 0]), np.array([0, 0, 2]), np.full(3, 0.3))
    copies = perturb_inputs(Sample((matrix,)), None, 1e-12, DIRECTION_COUNT, is_normwise=True)
    assert len(copies) == 6
    for (moved,) in copies:
        dense = convert_to_doubles(moved)
        assert (moved.data != 0.3).all()
        assert np.count_nonzero(dense) == 3
        assert (dense == dense.T).all()


def test_case_without_floats_has_no_copies():
    assert list_copies() == list_copies(CharArray.from_text("a"), 3, True) == []
