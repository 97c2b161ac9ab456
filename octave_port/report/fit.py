"""A fit as text and as JSON."""

import json
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from octave_port.fitting.result import Descent, Fit

JSON_FORMAT = 1


def format_fit_text(fit: "Fit") -> str:
    """Return the report that `fit` prints."""
    method = "gradient descent" if fit.method == "descent" else "the normal equation"
    coefficients = [f"{value:.12g}" for value in fit.coefficients]
    width = max(map(len, coefficients))
    lines = [f"Fitted {fit.target} on {fit.rows} rows by {method}.", "", "Coefficients:"]
    # Names come last, since those in other scripts have no fixed width.
    lines += [
        f"  {coefficient:>{width}}  {name}"
        for coefficient, name in zip(coefficients, ("intercept", *fit.features), strict=True)
    ]
    lines += ["", f"Cost J:     {fit.cost:.12g}", f"R²:         {fit.r_squared:.6f}"]
    if fit.prediction is not None:
        lines.append(f"Prediction: {fit.prediction:.12g}")
    if fit.descent:
        lines += ["", _format_descent(fit.descent, is_only_method=fit.method == "descent")]
    return "\n".join(lines)


def _format_descent(descent: "Descent", is_only_method: bool) -> str:
    settings = f"{descent.iters} steps with alpha {descent.alpha:g}"
    if not descent.converged:
        return (
            f"The two methods do not agree: the descent has not converged after {settings};\n"
            f"{descent.advice}. The answer above is the normal equation's."
        )
    if is_only_method:
        return f"The descent converged in {settings}."
    return f"The two methods agree: the descent converged in {settings}."


def format_fit_json(fit: "Fit") -> str:
    """Return the document that `fit --json` prints."""
    descent = fit.descent and {
        "alpha": fit.descent.alpha,
        "iters": fit.descent.iters,
        "converged": fit.descent.converged,
        "advice": fit.descent.advice,
    }
    document = {
        "format": JSON_FORMAT,
        "rows": fit.rows,
        "features": fit.features,
        "target": fit.target,
        "method": fit.method,
        "coefficients": fit.coefficients,
        "cost": fit.cost,
        "r_squared": fit.r_squared,
        "prediction": fit.prediction,
        "descent": descent,
    }
    return json.dumps(document, allow_nan=False)
