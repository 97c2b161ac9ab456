"""Generation and shrinking keep each structure, checked by its definition."""

from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

from octave_port.errors import InputError
from octave_port.generation.generator import generate_samples
from octave_port.generation.kinds.classes import convert_to_doubles
from octave_port.generation.shrinking.proposals import propose_samples
from octave_port.spec.parser import parse_input_spec
from octave_port.values.model import SparseMatrix, get_class_name
from octave_port.verification.rounding.perturbed_inputs import perturb_inputs

LINES = [
    *(f"A[m,n] with {word}" for word in ("symmetric", "spd", "orthogonal", "rotation")),
    *(f"A[m,n] with {word}" for word in ("nonsingular", "sorted", "distinct", "nonzero", "sparse")),
    *(f"A[n,n] in complex with {word}" for word in ("spd", "orthogonal", "nonsingular")),
    *(f"A[n,n] in single with {word}" for word in ("spd", "rotation", "nonsingular", "distinct")),
    *(f"A[n,n] with sparse {word}" for word in ("spd", "symmetric", "nonsingular", "orthogonal")),
    *(f"A[n,n] in {bounds} with spd" for bounds in ("0..1", "1..2", "int -3..3", "uint8")),
    "A[n,n] in int 0..1 with nonsingular",
    "A[n,n] with symmetric nonsingular nonzero",
    "A[n,n] in complex -1..2 with symmetric",
    "A[1,n] in int 1..6 with sorted distinct",
    "A[n,1] in int -2..2 with distinct nonzero",
    "A[n,1] in 0..0.001 with sorted distinct nonzero",
    "A[n,1] in int64 with sorted distinct",
    "A[n,1] in complex with distinct nonzero",
    "A[m,n] in 1..5 with sparse",
    "A[m,n] with ones nonzero",
    "A in -1..1 with nonzero",
]


def assert_declaration(parameter, argument, sizes):
    modifiers, matrix = parameter.modifiers, np.atleast_2d(convert_to_doubles(argument))
    tolerance = 1e-5 if parameter.class_name == "single" else 1e-13
    assert isinstance(argument, SparseMatrix) == ("sparse" in modifiers)
    if parameter.dimensions:
        assert argument.shape == parameter.evaluate_shape(sizes)
        assert get_class_name(argument) == parameter.class_name
    entries = matrix[matrix != 0] if "sparse" in modifiers else matrix
    assert (parameter.lower_bound <= entries.real).all()
    assert (entries.real <= parameter.upper_bound).all()
    if parameter.kind == "int":
        assert (matrix == np.rint(matrix)).all()
    if modifiers & {"symmetric", "spd"}:
        assert (matrix == matrix.conj().T).all()
        entries = matrix[np.triu_indices(len(matrix))]
    if "spd" in modifiers:
        assert np.linalg.eigvalsh(matrix).min() > 0
    if modifiers & {"orthogonal", "rotation"}:
        assert np.abs(matrix.conj().T @ matrix - np.eye(matrix.shape[1])).max() < tolerance
    if "rotation" in modifiers:
        assert abs(np.linalg.det(matrix) - 1) < 100 * tolerance
    if "nonsingular" in modifiers:
        assert np.linalg.matrix_rank(matrix) == len(matrix) == matrix.shape[1]
    if "sorted" in modifiers:
        assert (np.diff(matrix, axis=int(len(matrix) == 1)) >= 0).all()
    if "distinct" in modifiers:
        assert len(set(entries.ravel().tolist())) == entries.size
    if "nonzero" in modifiers:
        assert matrix.all()
    if "ones" in modifiers:
        assert (matrix[:, 0] == 1).all()


def list_matrices(line, count=200):
    return [sample.case[0] for sample in generate_samples(parse_input_spec(line), count, 0)]


@pytest.mark.parametrize("line", LINES)
def test_generated_arguments_match_their_declaration(line):
    spec = parse_input_spec(line)
    samples = list(generate_samples(spec, 150, 1, literals=(0.3, 2.0)))
    for sample in samples:
        assert_declaration(spec.parameters[0], sample.case[0], sample.sizes)
    assert len({convert_to_doubles(sample.case[0]).tobytes() for sample in samples}) > 25


def test_rotations_include_the_singular_points_of_axis_angle_code():
    matrices = list_matrices("R[3,3] with rotation")
    distances = np.array([np.abs(matrix - np.eye(3)).max() for matrix in matrices])
    assert (distances == 0).any()
    assert ((distances > 0) & (distances < 1e-6)).any()
    assert any(np.isclose(np.trace(matrix), -1) and matrix.all() for matrix in matrices)
    assert any(np.count_nonzero(matrix) == 3 and matrix[0, 0] == 0 for matrix in matrices)


def test_orthogonal_matrices_have_both_determinants():
    assert {round(np.linalg.det(q)) for q in list_matrices("Q[3,3] with orthogonal")} == {-1, 1}


def test_orthogonal_matrices_are_square_or_tall():
    shapes = [matrix.shape for matrix in list_matrices("Q[m,n] with orthogonal")]
    assert {np.sign(row_count - column_count) for row_count, column_count in shapes} == {0, 1}


def test_nonsingular_matrices_are_mostly_well_conditioned_and_sometimes_need_pivoting():
    matrices = list_matrices("A[4,4] with nonsingular")
    assert np.quantile([np.linalg.cond(matrix) for matrix in matrices], 0.8) < 1e3
    assert 20 < sum(matrix[0, 0] == 0 for matrix in matrices) < 120


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("x[m,1] in int 1..3 with distinct where m > 3", "`x with distinct` needs as many values"),
        ("A[m,n] with spd where m > n", "`A with spd` needs a square matrix"),
        ("A[2,2] in int 1..1 with spd", "no value of A was found that is spd"),
    ],
)
def test_impossible_structure_is_an_input_error(line, message):
    with pytest.raises(InputError, match=message):
        list_matrices(line)


@pytest.mark.parametrize("line", LINES)
def test_shrinking_proposes_only_arguments_that_match_their_declaration(line):
    spec = parse_input_spec(line)
    samples = list(generate_samples(spec, 30, 2))[-6:]
    proposals = [p for sample in samples for p in islice(propose_samples(sample, spec), 100)]
    assert proposals
    for proposal in proposals:
        assert_declaration(spec.parameters[0], proposal.case[0], proposal.sizes)


@pytest.mark.parametrize("line", [line for line in LINES if "ones" not in line])
def test_perturbed_copies_match_their_declaration(line):
    spec = parse_input_spec(line)
    # Rounding can merge two entries that are a few ulps apart, so a copy need not be `distinct`.
    parameter = replace(spec.parameters[0], modifiers=spec.parameters[0].modifiers - {"distinct"})
    for sample in generate_samples(spec, 30, 3):
        for step in (3 * 2.0**-52, 1e-9):
            for (argument,) in perturb_inputs(sample, spec, step, 1):
                assert_declaration(parameter, argument, sample.sizes)
