"""Fixtures that compare the mirrors with the files in `reference_m/`."""

import warnings

import numpy as np
import pytest
from scipy.linalg import blas, lapack

import octave_port
from octave_port.errors import InputError
from octave_port.execution.octave_runner import OctaveRunner
from octave_port.mirrors._wrappers import descent_loop
from octave_port.resources import REFERENCE_DIRECTORY
from octave_port.syntax.functions import OctaveFunction

KERNEL_PROBE = b"""function [a, b, c, d, e, f] = probe(X, u, v)
  a = X * u; wide = X'; b = wide * v; c = X(:, 1)' * v;
  d = X' * X; e = chol2inv(chol(d)); f = e * X';
end"""


@pytest.fixture(scope="session")
def run_reference(octave):
    """Return a function that runs a batch of cases through a file of `reference_m/`."""
    return lambda name, cases: OctaveRunner(
        OctaveFunction.from_path(REFERENCE_DIRECTORY / f"{name}.m")
    ).run_cases(cases)


@pytest.fixture(scope="session")
def has_same_blas(octave):
    """Return whether bare BLAS and LAPACK calls round alike on both sides, without any mirror.

    Kernel names are insufficient: two releases of OpenBLAS can give one name to different code.
    """
    rng = np.random.default_rng(0)
    cases = [
        (rng.normal(size=(m, n)), rng.normal(size=(n, 1)), rng.normal(size=(m, 1)))
        for m in (17, 18, 47, 64, 255, 500)
        for n in range(2, 17)
    ]
    probe = OctaveFunction.from_files("probe", {"probe.m": KERNEL_PROBE})
    agreements = []
    for (X, u, v), outcome in zip(cases, OctaveRunner(probe).run_cases(cases), strict=True):
        a, b, c, d, e, f = outcome.outputs
        agreements += [
            np.array_equal(a.ravel(), blas.dgemv(1.0, X, u)),
            np.array_equal(b.ravel(), blas.dgemv(1.0, X.T, v)),
            c.item() == blas.ddot(X[:, 0], v),
            np.array_equal(np.triu(d), blas.dsyrk(1.0, X, trans=True)),
            np.array_equal(np.triu(e), lapack.dpotri(lapack.dpotrf(d)[0])[0]),
            np.array_equal(f, blas.dgemm(1.0, e, X, trans_b=True)),
        ]
    return all(agreements)


@pytest.fixture(scope="session")
def assert_matches_reference(run_reference):
    """Return a function that asserts Octave's errors, warnings, shapes and values.

    Its `tolerance` is a fraction of the output's largest finite magnitude, by default 0.
    """

    def assert_matches(name, cases, tolerance=0.0):
        for index, (case, expected) in enumerate(
            zip(cases, run_reference(name, cases), strict=True)
        ):
            description = f"{name}, case {index}, of sizes {[np.shape(value) for value in case]}"
            if expected.status == "error":
                with pytest.raises(InputError), warnings.catch_warnings(action="ignore"):
                    getattr(octave_port, name)(*case)
                continue
            with warnings.catch_warnings(record=True, action="always") as caught_warnings:
                result = getattr(octave_port, name)(*case)
            assert bool(caught_warnings) == ("singular" in expected.warning), description
            outputs = result if isinstance(result, tuple) else (result,)
            for actual_output, expected_output in zip(
                map(np.atleast_2d, outputs), expected.outputs, strict=True
            ):
                absolute_tolerance = tolerance * np.abs(
                    expected_output[np.isfinite(expected_output)]
                ).max(initial=0)
                np.testing.assert_allclose(
                    actual_output,
                    expected_output,
                    0,
                    absolute_tolerance,
                    err_msg=description,
                    strict=True,
                )

    return assert_matches


@pytest.fixture
def descent_row_counts(monkeypatch):
    """Return a list that records the row count of each run of the tuned descent loop."""
    row_counts, descend_on_rows = [], descent_loop._descend_on_rows

    def record_row_count(X, *args, **kwargs):
        row_counts.append(len(X))
        return descend_on_rows(X, *args, **kwargs)

    monkeypatch.setattr(descent_loop, "_descend_on_rows", record_row_count)
    return row_counts
