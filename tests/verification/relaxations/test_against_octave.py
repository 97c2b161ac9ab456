"""End-to-end tests of `--compare`, and of the clauses that a failure suggests."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pytest
import scipy.linalg

from octave_port import record, verify

pytestmark = pytest.mark.usefixtures("octave")

CASE_COUNT = 120


def alternate_signs(count):
    return (-1.0) ** np.arange(1, count + 1)


def compute_eig(A):
    d, V = np.linalg.eigh(A + A.T)
    return V * alternate_signs(len(d)), d


def compute_descending_eig(A):
    V, d = compute_eig(A)
    return V[:, ::-1], np.diag(d[::-1])


def compute_svd(A, flips_v=True):
    U, s, Vt = np.linalg.svd(A, full_matrices=False)
    signs = alternate_signs(len(s))
    return U * signs, s, Vt.T * (signs if flips_v else 1)


def compute_qr(A, axis=0):
    Q, R = np.linalg.qr(A, mode="complete")
    signs = alternate_signs(len(R))
    return Q * signs, R * (signs[:, None] if axis == 0 else alternate_signs(R.shape[1]))


def mix_columns(basis):
    return basis @ np.triu(np.ones((basis.shape[1],) * 2))


def assign_labels(X, C):
    return ((X[:, None] - C) ** 2).sum(axis=2).argmin(axis=1)


def sort_values(x):
    return np.sort(x.ravel()), np.argsort(x.ravel(), kind="stable")


class Pair(NamedTuple):
    source: str
    inputs: str
    compare: str
    cause_id: str
    faithful: Callable
    faulty: list[Callable]


PAIRS = {
    "eig": Pair(
        "[V, d] = f(A)\n[V, D] = eig(A + A'); d = diag(D);",
        "A[n,n]",
        "V up to sign",
        "column_signs",
        compute_eig,
        [lambda A: (np.abs(compute_eig(A)[0]), compute_eig(A)[1])],
    ),
    "eig_order": Pair(
        "[V, D] = f(A)\n[V, D] = eig(A + A');",
        "A[n,n]",
        "V up to sign, V D up to order",
        "column_signs_and_order",
        compute_descending_eig,
        [
            lambda A: (compute_eig(A)[0], compute_descending_eig(A)[1]),
            lambda A: (compute_eig(A)[0][::-1], compute_descending_eig(A)[1]),
        ],
    ),
    "unit_vector": Pair(
        "v = f(x)\nv = x / norm(x);",
        "x[n,1] in 1..2",
        "v up to sign",
        "negated",
        lambda x: -x / np.linalg.norm(x),
        [np.negative],
    ),
    "svd": Pair(
        "[U, s, V] = f(A)\n[U, S, V] = svd(A, 'econ'); s = diag(S);",
        "A[m,n]",
        "U V up to sign",
        "column_signs",
        compute_svd,
        [lambda A: compute_svd(A, flips_v=False)],
    ),
    "qr": Pair(
        "[Q, R] = f(A)\n[Q, R] = qr(A);",
        "A[m,n]",
        "Q R up to sign",
        "column_signs",
        compute_qr,
        [lambda A: compute_qr(A, axis=1)],
    ),
    "null": Pair(
        "N = f(A)\nN = null(A);",
        "A[m,m+2]",
        "N up to span",
        "other_basis",
        lambda A: mix_columns(scipy.linalg.null_space(A)),
        [
            lambda A: 0 * scipy.linalg.null_space(A),
            lambda A: scipy.linalg.null_space(A[:, ::-1]),
        ],
    ),
    "orth": Pair(
        "B = f(A)\nB = orth(A);",
        "A[n+2,n]",
        "B up to span",
        "other_basis",
        lambda A: mix_columns(scipy.linalg.orth(A)),
        [lambda A: scipy.linalg.orth(A)[::-1]],
    ),
    "unique": Pair(
        "u = f(x)\nu = unique(x);",
        "x[n,1] in int 1..6",
        "u up to order",
        "reordered_entries",
        lambda x: np.unique(x)[::-1],
        [np.sort],
    ),
    "find": Pair(
        "i = f(x)\ni = find(x > 0);",
        "x[n,1]",
        "i from 0",
        "zero_based_indices",
        lambda x: np.flatnonzero(x > 0),
        [lambda x: np.flatnonzero(x > 0) + 1],
    ),
    "sort": Pair(
        "[s, i] = f(x)\n[s, i] = sort(x);",
        "x[n,1]",
        "i from 0",
        "zero_based_indices",
        sort_values,
        [lambda x: (sort_values(x)[0], sort_values(x)[1].argsort())],
    ),
    "labels": Pair(
        "idx = f(X, C)\nfor i = 1:rows(X), [~, idx(i,1)] = min(sumsq(X(i,:) - C, 2)); end",
        "X[m,n], C[k,n]",
        "idx from 0",
        "zero_based_indices",
        assign_labels,
        [lambda X, C: assign_labels(X[:, :1], C[:, :1])],
    ),
    "index_argument": Pair(
        "y = f(x, i)\ny = x(i);",
        "x[n,1], i[k,1] in int 1..n",
        "i from 0",
        "zero_based_argument",
        lambda x, i: x.ravel()[i],
        [lambda x, i: x.ravel()[i - 1]],
    ),
    "omitted": Pair(
        "[y, count] = f(x)\ny = 2 * x; count = numel(x);",
        "x[n,1]",
        "count ignored",
        "output_count",
        lambda x: 2 * x,
        [lambda x: 3 * x],
    ),
    "texts": Pair(
        "[names, counts] = f(x)\nnames = {'a', 'bc', 'd'}; counts = x + (1:3);",
        "x in 1..100",
        "names counts up to order",
        "reordered_entries",
        lambda x: (["d", "a", "bc"], x + np.array([3, 1, 2])),
        [
            lambda x: (["a", "bc", "d"], x + np.array([3, 1, 2])),
            lambda x: (["d", "a", "bc"], x + np.array([1, 2, 3])),
        ],
    ),
    "tolerance": Pair(
        "y = f(x)\ny = x;",
        "x in 1..2",
        "y within 1e-8",
        "small_error",
        lambda x: x + 2e-9,
        [lambda x: x + 0.01, lambda x: np.nan],
    ),
}


@pytest.fixture
def check(write):
    def check_port(pair, port, compare=None):
        reference = write("f.m", f"function {pair.source}\nend\n")
        return verify(
            reference, port, pair.inputs, compare=compare, cases=CASE_COUNT, counterexamples=False
        )

    return check_port


@pytest.mark.parametrize("name", PAIRS)
def test_clause_passes_the_faithful_port_and_no_faulty_one(name, check):
    pair = PAIRS[name]
    verdict = check(pair, pair.faithful, pair.compare)
    assert verdict.verdict == "equal", verdict
    assert len(verdict.relaxations) == pair.compare.count(",") + 1
    for port in pair.faulty:
        assert check(pair, port, pair.compare).verdict == "differs"


@pytest.mark.parametrize("name", PAIRS)
def test_cause_gives_the_clause(name, check):
    pair = PAIRS[name]
    verdict = check(pair, pair.faithful)
    assert (verdict.verdict, verdict.cause_id) == ("differs", pair.cause_id), verdict
    assert verdict.cause.endswith(f"If that is intended, add --compare '{pair.compare}'")


@pytest.mark.parametrize("name", ["eig", "eig_order", "svd", "qr", "null", "texts"])
def test_faulty_port_gets_no_clause(name, check):
    verdict = check(PAIRS[name], PAIRS[name].faulty[0])
    assert verdict.verdict == "differs"
    assert "--compare" not in (verdict.cause or "")


@pytest.mark.parametrize("port", [lambda x: -x, lambda x: x - 1, lambda x: 2 * x])
def test_bug_in_real_data_gets_no_clause(port, function):
    verdict = verify(function("y = x;"), port, "x[m,n]", cases=80, counterexamples=False)
    assert verdict.verdict == "differs"
    assert "--compare" not in (verdict.cause or "")


def test_suggestion_keeps_the_present_clauses(check):
    pair = PAIRS["eig_order"]
    verdict = check(pair, pair.faithful, "V up to sign")
    assert verdict.cause.endswith("--compare 'V up to sign, V D up to order'")


def test_replay_suggests_and_applies_a_clause(write, tmp_path):
    pair = PAIRS["eig"]
    reference, recording = write("f.m", f"function {pair.source}\nend\n"), tmp_path / "f.npz"
    record(reference, pair.inputs, out=recording, cases=CASE_COUNT)
    options = {"replay": recording, "counterexamples": False}
    assert verify(None, pair.faithful, **options).cause_id == "column_signs"
    assert verify(None, pair.faithful, compare=pair.compare, **options).verdict == "equal"


def test_octave_port_receives_indices_as_doubles(write):
    reference = write("f.m", "function y = f(x, i)\ny = x(i) ./ i;\nend\n")
    port = write("g.m", "function y = g(x, i)\ny = x(i + 1) ./ (i + 1);\nend\n")
    inputs = "x[n,1], i[k,1] in int 1..n"
    assert verify(reference, port, inputs, compare="i from 0", cases=80, counterexamples=False)


def test_vector_convention_is_retried_for_nested_vectors(write):
    reference = write("f.m", "function y = f(s)\ny = s.v' * s.v;\nend\n")
    inputs = "s = struct('v', v) given v[n,1] where n > 1"
    verdict = verify(reference, lambda s: s["v"] @ s["v"], inputs, cases=80, counterexamples=False)
    assert verdict.cause_id == "expects_1d_vectors"
    assert verdict.counterexample.case[0].fields["v"][0].shape == (2, 1)
