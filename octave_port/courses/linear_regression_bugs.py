"""The known bugs in the linear regression exercise, each with the wrong methods that produce it."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from octave_port.values.model import Array
from octave_port.verification.diagnosis.causes import Cause


class KnownBug(NamedTuple):
    cause: Cause
    # The output that shows the bug, and a function from a case's arguments to its wrong value.
    output_index: int
    compute_output: Callable[..., Any]


_CAUSE_TEXTS = {
    "cost_not_summed": "the cost is left as a vector, one entry per example; "
    "sum it to a single number",
    "cost_not_halved": "the cost is divided by m instead of 2m",
    "cost_not_averaged": "the cost is not divided by the number of examples",
    "cost_not_divided": "the sum of squares is not divided by 2m",
    "cost_multiplied_by_m": "the cost is multiplied by m instead of divided: "
    "1/2*m needs brackets, 1/(2*m)",
    "errors_summed_first": "the errors are summed before they are squared; square each one first",
    "errors_not_squared": "the errors are not squared",
    "sequential_update": "theta is updated one coordinate at a time, from values already updated "
    "in the same step; all of theta has to be updated simultaneously",
    "gradient_not_averaged": "the gradient is not divided by the number of examples, m",
    "gradient_halved": "the gradient is divided by 2m instead of m",
    "gradient_doubled": "the gradient is twice too large",
    "gradient_negated": "the step has the wrong sign, so theta moves uphill",
    "initial_theta_ignored": "it starts from zeros instead of from the theta that it is given",
    "one_step_too_few": "the loop takes one step too few",
    "one_step_too_many": "the loop takes one step too many",
    "single_step": "theta moves by only one step, whatever num_iters is",
    "history_before_update": "J_history is recorded before the update; "
    "each entry is the cost after that step",
    "history_after_loop": "J_history is recorded only after the loop; "
    "it needs the cost after every step",
    "history_too_long": "J_history is one entry too long; it has one cost for each step",
    "history_not_recorded": "J_history is never recorded; store the cost after each step",
    "history_of_initial_theta": "J_history holds the cost of the starting theta at every step",
    "history_not_halved": "the cost in J_history is divided by m instead of 2m",
    "population_sigma": "it uses the population standard deviation, which divides by m; "
    "the sample one divides by m - 1 (in NumPy, pass ddof=1)",
    "normalizes_rows": "it normalises the rows instead of the columns; each column is one feature",
    "normalizes_globally": "it takes one mean and standard deviation for all of X, "
    "not one for each column",
    "mean_not_subtracted": "the mean is not subtracted before dividing",
    "sigma_not_applied": "it does not divide by the standard deviation",
    "only_mean_scaled": "only the mean is divided by sigma: X - mu needs brackets",
    "sigma_is_variance": "sigma is the variance, not the standard deviation",
    "sigma_is_range": "sigma is the range, not the standard deviation",
    "features_unchanged": "X_norm is returned unchanged",
    "mu_is_matrix": "mu is returned as a full matrix; it is one row, with an entry for each column",
    "sigma_is_matrix": "sigma is returned as a full matrix; "
    "it is one row, with an entry for each column",
    "mu_is_centred_features": "mu holds X minus its means; return the means themselves",
    "mu_is_zero": "mu is left at zero; return the means that were used",
    "sigma_is_zero": "sigma is left at zero; return the ones that were used",
    "elementwise_inverse": "it takes the reciprocal of each entry instead of the inverse of the "
    "matrix",
    "not_inverted": "the matrix is never inverted",
}
HARD_CODED_FEATURE_COUNT = Cause(
    "hard_coded_feature_count",
    "the number of features is hard-coded; take it from the size of X, so that any number works",
)
STOPS_EARLY = Cause(
    "stops_early",
    "the loop stops early, while theta is still changing; it has to take all num_iters steps",
)


def _define_bug(cause_id: str, output_index: int, compute_output: Callable[..., Any]) -> KnownBug:
    return KnownBug(Cause(cause_id, _CAUSE_TEXTS[cause_id]), output_index, compute_output)


def _define_cost_bug(cause_id: str, compute_cost: Callable[[Array, int], Any]) -> KnownBug:
    """Return a bug whose cost is `compute_cost` of the errors and the number of examples."""
    return _define_bug(cause_id, 0, lambda X, y, theta: compute_cost(X @ theta - y, len(y)))


_COST_BUGS = (
    _define_cost_bug("cost_not_summed", lambda errors, m: errors**2 / (2 * m)),
    _define_cost_bug("cost_not_summed", lambda errors, m: errors**2),
    _define_cost_bug("cost_not_halved", lambda errors, m: np.sum(errors**2) / m),
    _define_cost_bug("cost_not_averaged", lambda errors, m: errors.T @ errors / 2),
    _define_cost_bug("cost_not_divided", lambda errors, m: errors.T @ errors),
    _define_cost_bug("cost_multiplied_by_m", lambda errors, m: errors.T @ errors * m / 2),
    _define_cost_bug("errors_summed_first", lambda errors, m: np.sum(errors) ** 2 / (2 * m)),
    _define_cost_bug("errors_not_squared", lambda errors, m: np.sum(errors) / (2 * m)),
)


def _update_theta(X: Array, y: Array, theta: Array, alpha: float) -> Array:
    return np.asarray(theta - alpha / len(y) * X.T @ (X @ theta - y))


def _update_sequentially(X: Array, y: Array, theta: Array, alpha: float) -> Array:
    theta = theta.copy()
    for index in range(len(theta)):
        theta[index] = _update_theta(X, y, theta, alpha)[index]
    return theta


def trace_descent(
    X: Array,
    y: Array,
    theta: Array,
    alpha: float,
    step_count: int,
    update: Callable[..., Array] = _update_theta,
) -> list[Array]:
    """Return theta at the start and after each step."""
    thetas = [theta]
    for _ in range(step_count):
        thetas.append(update(X, y, thetas[-1], alpha))
    return thetas


def _define_rate_bug(cause_id: str, compute_factor: Callable[[int], float]) -> KnownBug:
    """Return a bug that scales alpha by `compute_factor` of the number of examples."""

    def compute_theta(X: Array, y: Array, theta: Array, alpha: float, step_count: int) -> Array:
        return trace_descent(X, y, theta, alpha * compute_factor(len(y)), step_count)[-1]

    return _define_bug(cause_id, 0, compute_theta)


def _define_step_count_bug(cause_id: str, compute_count: Callable[[int], int]) -> KnownBug:
    """Return a bug that takes `compute_count` of the requested number of steps."""

    def compute_theta(X: Array, y: Array, theta: Array, alpha: float, step_count: int) -> Array:
        return trace_descent(X, y, theta, alpha, compute_count(step_count))[-1]

    return _define_bug(cause_id, 0, compute_theta)


def _define_history_bug(cause_id: str, select_costs: Callable[[list[float]], Any]) -> KnownBug:
    """Return a bug whose J_history is `select_costs` of the initial cost and each later one."""

    def compute_history(X: Array, y: Array, *arguments: Any) -> Any:
        errors = (X @ theta - y for theta in trace_descent(X, y, *arguments))
        return select_costs([float(np.sum(error**2)) / (2 * len(y)) for error in errors])

    return _define_bug(cause_id, 1, compute_history)


DESCENT_BUGS = (
    _define_bug(
        "sequential_update",
        0,
        lambda *case: partial(trace_descent, update=_update_sequentially)(*case)[-1],
    ),
    _define_rate_bug("gradient_not_averaged", lambda m: m),
    _define_rate_bug("gradient_halved", lambda m: 0.5),
    _define_rate_bug("gradient_doubled", lambda m: 2),
    _define_rate_bug("gradient_negated", lambda m: -1),
    _define_bug(
        "initial_theta_ignored",
        0,
        lambda X, y, theta, alpha, count: trace_descent(X, y, 0 * theta, alpha, count)[-1],
    ),
    _define_step_count_bug("one_step_too_few", lambda count: count - 1),
    _define_step_count_bug("one_step_too_many", lambda count: count + 1),
    _define_step_count_bug("single_step", lambda count: 1),
    _define_history_bug("history_before_update", lambda costs: costs[:-1]),
    _define_history_bug("history_after_loop", lambda costs: costs[-1]),
    _define_history_bug("history_after_loop", lambda costs: [0] * (len(costs) - 2) + costs[-1:]),
    _define_history_bug("history_after_loop", lambda costs: costs[-1:] * (len(costs) - 1)),
    _define_history_bug("history_after_loop", lambda costs: costs[-1:] + [0] * (len(costs) - 2)),
    _define_history_bug("history_too_long", lambda costs: costs),
    _define_history_bug("history_too_long", lambda costs: [0, *costs[1:]]),
    _define_history_bug("history_too_long", lambda costs: [*costs[1:], 0]),
    _define_history_bug("history_too_long", lambda costs: [*costs[1:], costs[-1]]),
    _define_history_bug("history_not_recorded", lambda costs: [0] * (len(costs) - 1)),
    _define_history_bug("history_not_recorded", lambda costs: []),
    _define_history_bug("history_of_initial_theta", lambda costs: costs[:1] * (len(costs) - 1)),
    _define_history_bug("history_not_halved", lambda costs: [2 * cost for cost in costs[1:]]),
)


def _normalize_along(X: Array, axis: int | None, ddof: int) -> Any:
    count = np.float64(np.size(X, axis))
    sigma = X.std(axis, keepdims=True) * np.sqrt(count / (count - ddof))
    return (X - X.mean(axis, keepdims=True)) / sigma


_X_NORM, _MU, _SIGMA = range(3)
_NORMALIZATION_BUGS = (
    _define_bug("population_sigma", _SIGMA, lambda X: X.std(0)),
    _define_bug("population_sigma", _X_NORM, partial(_normalize_along, axis=0, ddof=0)),
    _define_bug("normalizes_rows", _MU, lambda X: X.mean(1)[: X.shape[1]]),
    _define_bug("normalizes_rows", _X_NORM, partial(_normalize_along, axis=1, ddof=0)),
    _define_bug("normalizes_rows", _X_NORM, partial(_normalize_along, axis=1, ddof=1)),
    _define_bug("normalizes_globally", _X_NORM, partial(_normalize_along, axis=None, ddof=0)),
    _define_bug("normalizes_globally", _X_NORM, partial(_normalize_along, axis=None, ddof=1)),
    _define_bug("mean_not_subtracted", _X_NORM, lambda X: X / X.std(0, ddof=1)),
    _define_bug("mean_not_subtracted", _X_NORM, lambda X: X / X.std(0)),
    _define_bug("sigma_not_applied", _X_NORM, lambda X: X - X.mean(0)),
    _define_bug("only_mean_scaled", _X_NORM, lambda X: X - X.mean(0) / X.std(0, ddof=1)),
    _define_bug("sigma_is_variance", _SIGMA, lambda X: X.var(0, ddof=1)),
    _define_bug("sigma_is_range", _SIGMA, lambda X: np.ptp(X, axis=0)),
    _define_bug("features_unchanged", _X_NORM, lambda X: X),
    _define_bug("mu_is_matrix", _MU, lambda X: np.broadcast_to(X.mean(0), X.shape)),
    _define_bug("sigma_is_matrix", _SIGMA, lambda X: np.broadcast_to(X.std(0, ddof=1), X.shape)),
    _define_bug("mu_is_centred_features", _MU, lambda X: X - X.mean(0)),
    _define_bug("mu_is_zero", _MU, lambda X: 0 * X[0]),
    _define_bug("sigma_is_zero", _SIGMA, lambda X: 0 * X[0]),
)
_NORMAL_EQUATION_BUGS = (
    _define_bug("elementwise_inverse", 0, lambda X, y: 1 / (X.T @ X) @ X.T @ y),
    _define_bug("not_inverted", 0, lambda X, y: X.T @ X @ X.T @ y),
)

BUGS_BY_FUNCTION: dict[str, tuple[KnownBug, ...]] = {
    "computeCost": _COST_BUGS,
    "computeCostMulti": _COST_BUGS,
    "gradientDescent": DESCENT_BUGS,
    "gradientDescentMulti": DESCENT_BUGS,
    "featureNormalize": _NORMALIZATION_BUGS,
    "normalEqn": _NORMAL_EQUATION_BUGS,
}
