"""The normal equation and gradient descent, both computed by the mirrors."""

import math

import numpy as np

from octave_port.errors import InputError
from octave_port.execution.progress import ProgressCallback
from octave_port.fitting.problem import Problem
from octave_port.fitting.result import Descent
from octave_port.mirrors.computeCostMulti import computeCostMulti
from octave_port.mirrors.gradientDescentMulti import gradientDescentMulti
from octave_port.mirrors.normalEqn import normalEqn
from octave_port.runtime.core.arguments import Matrix
from octave_port.runtime.core.thresholds import MAX_STEPS

# Bounds the run time when `iters` is chosen from nearly collinear data.
MAX_DEFAULT_STEPS = 100_000
# The relative distance from least squares within which a coefficient or the cost has converged.
_CONVERGENCE_TOLERANCE = 1e-6
# The default step count reduces the initial error by this factor, which is near rounding error.
_TARGET_ERROR = 1e-13
# The smallest distance that counts as rounding error; above `_TARGET_ERROR`, so that the default
# step count reaches it.
_MIN_STALL_TOLERANCE = 10 * _TARGET_ERROR
# The rounding error of one step, in units in the last place of theta.
_STEP_ERROR_ULPS = 16
# A contraction of 1 would give a step count of 0, so one step is assumed to gain one digit at most.
_MAX_CONTRACTION = 0.9
# Progress is reported between batches of about this many multiplications. The bounds on the
# steps amortise the cost of a call for wide data, and keep the reports frequent for narrow data.
_BATCH_MULTIPLICATIONS = 2**26
_MIN_BATCH_STEPS = 100
_MAX_BATCH_STEPS = 20_000


def solve_normal_equation(problem: Problem) -> Matrix:
    """Return the least-squares theta of `problem`.

    `normalEqn` squares the condition number, so it receives orthogonal columns, and its result
    gets one step of iterative refinement.
    """
    X, y, whitener = problem.X, problem.y, problem.whitener
    orthogonal_X = (whitener.T @ X.T).T  # column-major, as the mirror computes
    theta = whitener @ normalEqn(orthogonal_X, y)
    return theta + whitener @ normalEqn(orthogonal_X, y - X @ theta)


def run_gradient_descent(
    problem: Problem,
    least_squares_theta: Matrix,
    alpha: float | None,
    iters: int | None,
    progress: ProgressCallback,
) -> tuple[Matrix, Descent]:
    """Return theta after `iters` steps from zero, and how it compares with `least_squares_theta`.

    An `alpha` or `iters` of None is derived from the eigenvalues of the cost's Hessian. Raise an
    `InputError` if `alpha` would diverge.
    """
    # These few rows have the same cost and gradient as all the data.
    reduced_data = problem.r_factor * math.sqrt(len(problem.r_factor))
    X, y = reduced_data[:, :-1], reduced_data[:, -1:]
    eigenvalues = np.linalg.svd(problem.r_factor[:, :-1], compute_uv=False) ** 2  # descending
    safe_alpha = float(f"{1 / eigenvalues[0]:.2g}")
    alpha = alpha or safe_alpha
    if alpha * eigenvalues[0] >= 2:
        raise InputError(
            f"--alpha {alpha:g} is too large: on these data the descent diverges from about "
            f"{2 / eigenvalues[0]:.3g}. Try --alpha {safe_alpha:g}, or leave it out"
        )
    iters = iters or int(min(_estimate_step_count(alpha, eigenvalues), MAX_DEFAULT_STEPS))
    theta, J_history = np.zeros_like(least_squares_theta), np.empty((iters, 1))
    batch_steps = max(_MIN_BATCH_STEPS, min(_MAX_BATCH_STEPS, _BATCH_MULTIPLICATIONS // X.size))
    for start in range(0, iters, batch_steps):
        progress(start, iters)
        stop = min(start + batch_steps, iters)
        theta, J_history[start:stop] = gradientDescentMulti(X, y, theta, alpha, stop - start)
    converged = _is_within_tolerance(problem, theta, least_squares_theta) or _has_stalled(
        theta, least_squares_theta, alpha * eigenvalues[-1]
    )
    advice = None if converged else _suggest_settings(alpha, safe_alpha, eigenvalues)
    costs = problem.denormalize_cost(J_history.ravel())
    return theta, Descent(alpha, iters, converged, advice, costs)


def _is_within_tolerance(problem: Problem, theta: Matrix, least_squares_theta: Matrix) -> bool:
    """Return whether both thetas give the same cost and coefficients in the data's units.

    The comparison is elementwise, since a small norm can hide an error in a small slope.
    """
    X, y = problem.r_factor[:, :-1], problem.r_factor[:, -1:]
    actual, expected = (
        np.append(problem.compute_coefficients(solution), computeCostMulti(X, y, solution))
        for solution in (theta, least_squares_theta)
    )
    return np.allclose(actual, expected, rtol=_CONVERGENCE_TOLERANCE, atol=0)


def _has_stalled(theta: Matrix, least_squares_theta: Matrix, slowest_contraction: float) -> bool:
    """Return whether only rounding error separates the thetas, as when a coefficient is 0."""
    stall_error = _STEP_ERROR_ULPS * np.finfo(float).eps / slowest_contraction
    tolerance = np.clip(stall_error, _MIN_STALL_TOLERANCE, _CONVERGENCE_TOLERANCE)
    max_error = np.abs(theta - least_squares_theta).max()
    return bool(max_error <= tolerance * max(1, math.hypot(*theta.flat)))


def _estimate_step_count(alpha: float, eigenvalues: Matrix) -> float:
    """Return the number of steps that reduces the slowest error component to `_TARGET_ERROR`."""
    contraction = min(alpha * eigenvalues[-1], 2 - alpha * eigenvalues[0], _MAX_CONTRACTION)
    return float(np.ceil(math.log(_TARGET_ERROR) / np.log1p(-contraction)))


def _suggest_settings(alpha: float, safe_alpha: float, eigenvalues: Matrix) -> str:
    """Return advice with the options that would converge, keeping `alpha` if possible."""
    for learning_rate, alpha_option in (alpha, ""), (safe_alpha, f"--alpha {safe_alpha:g} "):
        if (step_count := _estimate_step_count(learning_rate, eigenvalues)) <= MAX_STEPS:
            return f"it would with {alpha_option}--iters {step_count:.0f}"
    return "the features are too nearly collinear for any --alpha and --iters"
