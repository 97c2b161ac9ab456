"""Normalisation of a least-squares problem, and rejection of constant and collinear columns."""

from dataclasses import dataclass

import numpy as np

from octave_port.errors import InputError
from octave_port.fitting.dataset import Dataset
from octave_port.mirrors.estimate import estimate
from octave_port.mirrors.featureNormalize import featureNormalize
from octave_port.mirrors.regression.qr import compute_qr_triangle
from octave_port.name_lists import format_names
from octave_port.runtime.core.arguments import Matrix

# The fraction of a column's standard deviation that the other columns must leave unexplained.
# At this bound the coefficients have about seven correct digits.
_MIN_RESIDUAL_RATIO = 1e-8
# Spreadsheets save 15 digits, so smaller relative differences are rounding error.
_INPUT_ROUNDING_ERROR = 1e-14
# A column with a smaller relative weight in a linear dependency is noise, and is not named.
_MIN_REPORTED_WEIGHT = 1e-4


@dataclass(frozen=True)
class Problem:
    """Normalised data. `scale`, `mu` and `sigma` have one entry per feature, then the target's."""

    X: Matrix  # with the column of ones
    y: Matrix
    r_factor: Matrix  # of the QR factorisation of [X y], divided by the root of the row count
    whitener: Matrix  # X times this has orthogonal columns of equal norm
    scale: Matrix  # the power of two that divides a column before `mu` and `sigma` apply
    mu: Matrix
    sigma: Matrix

    def compute_coefficients(self, theta: Matrix) -> Matrix:
        """Return the coefficients for `theta` in the data's units, with the intercept first."""
        scale_ratios = self.scale[-1] / self.scale[:-1]
        scale_ratios[scale_ratios < np.finfo(float).tiny] = np.nan  # underflow is not a slope of 0
        slopes = theta[1:, 0] * self.sigma[-1] / self.sigma[:-1] * scale_ratios
        return np.append(self.predict_target(np.zeros_like(slopes), theta), slopes)

    def predict_target(self, row: Matrix, theta: Matrix) -> float:
        """Return the prediction of `theta` for the features in `row`, both in the data's units."""
        value = estimate(row / self.scale[:-1], theta, self.mu[:-1], self.sigma[:-1])
        return float(self.denormalize_target(np.asarray(value)))

    def denormalize_target(self, values: Matrix) -> Matrix:
        """Return the normalised target `values` in the data's units."""
        return np.asarray((values * self.sigma[-1] + self.mu[-1]) * self.scale[-1])

    def denormalize_cost(self, cost: Matrix) -> Matrix:
        """Return the normalised `cost` in the square of the target's unit."""
        target_sigma = self.sigma[-1] * self.scale[-1]
        return np.asarray(cost * target_sigma * target_sigma)


def create_problem(dataset: Dataset) -> Problem:
    """Return `dataset` normalised, or raise an `InputError` for a constant or collinear column."""
    columns = [*dataset.feature_indices, dataset.target_index]
    labels = [dataset.format_column(column) for column in columns]
    row_count, column_count = dataset.values.shape
    data = np.ones((row_count, column_count + 1), order="F")
    scale, mu, sigma = np.empty((3, column_count))
    for index, column in enumerate(columns):
        values = np.ascontiguousarray(dataset.values[:, column]).reshape(row_count, 1)
        minimum, maximum = values.min(), values.max()
        # Division by a power of two is exact, and keeps squares from overflow and underflow.
        scale[index] = np.ldexp(1.0, np.frexp(max(-minimum, maximum))[1] - 1)
        if maximum / scale[index] - minimum / scale[index] <= 2 * _INPUT_ROUNDING_ERROR:
            raise _build_constant_error(labels[index], maximum, column == dataset.target_index)
        data[:, index + 1, None], column_mu, column_sigma = featureNormalize(values / scale[index])
        mu[index], sigma[index] = column_mu.item(), column_sigma.item()
    X, y = data[:, :-1], data[:, -1:]
    r_factor = compute_qr_triangle(X, y) / np.sqrt(row_count)
    whitener = _invert_r_factor(
        r_factor[:column_count, :column_count], _INPUT_ROUNDING_ERROR / sigma[:-1], labels
    )
    return Problem(X, y, r_factor, whitener, scale, mu, sigma)


def _invert_r_factor(r_factor: Matrix, rounding_errors: Matrix, labels: list[str]) -> Matrix:
    """Return the inverse of `r_factor`, or raise an `InputError` for the first collinear column.

    Column j of the inverse is the combination of columns up to j that comes closest to
    cancelling. `rounding_errors` has each feature's error relative to its standard deviation.
    """
    r_factor = r_factor.copy()
    diagonal = r_factor.diagonal()
    # Columns after the first one that cancels are not examined.
    independent_count = int(np.append(np.abs(diagonal) < _MIN_RESIDUAL_RATIO, True).argmax())
    if independent_count < len(diagonal):
        r_factor[independent_count, independent_count] = _MIN_RESIDUAL_RATIO / 2
    inverse = np.linalg.inv(r_factor[: independent_count + 1, : independent_count + 1])
    weights = np.abs(inverse[1:, 1:])
    noise = np.maximum(rounding_errors[: len(weights), None], _MIN_RESIDUAL_RATIO)
    collinear_columns = np.flatnonzero(~((weights * noise).max(axis=0) < 1))
    if collinear_columns.size:
        column = collinear_columns[0]
        is_reported = weights[:column, column] > _MIN_REPORTED_WEIGHT * weights[column, column]
        other_labels = [labels[index] for index in np.flatnonzero(is_reported)]
        raise _build_collinearity_error(labels[column], other_labels)
    return np.asarray(inverse)


def _build_constant_error(label: str, value: float, is_target: bool) -> InputError:
    advice = (
        "there is nothing to predict. Choose another column with --target"
        if is_target
        else "it cannot be told from the intercept, which the fit adds itself. Remove the column"
    )
    return InputError(f"{label} is constant (always {value:.12g}), so {advice}")


def _build_collinearity_error(label: str, other_labels: list[str]) -> InputError:
    return InputError(
        f"{label} is collinear with {format_names(other_labels) or 'the intercept'}: it follows "
        f"from {'them' if len(other_labels) > 1 else 'that'} almost exactly, so the coefficients "
        f"are not determined. Remove {label}"
    )
