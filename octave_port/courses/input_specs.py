"""The `--inputs` of the standard functions of machine-learning exercises 1 to 8."""

from collections.abc import Sequence
from dataclasses import replace

from octave_port.spec.model import Expression, InputSpec
from octave_port.spec.parser import parse_input_spec
from octave_port.spec.printer import format_input_spec

_LINEAR = "X[m,n], y[m,1], theta[n,1]"
_DESCENT = f"{_LINEAR}, alpha in 0..1, num_iters in int 1..50"
_LABELS = "y[m,1] in int 0..1"
_LAMBDA = "lambda in 0..10"
# A regularised cost treats the intercept separately, so it has an intercept and n features.
_REGULARISED = f"theta[n+1,1], X[m,n+1], {_LABELS}, {_LAMBDA}"
_RATINGS = "Y[num_movies,num_users] in 0..5, R[num_movies,num_users] in bool"

# A name may have several lines, for different numbers of arguments.
_INPUTS_LINES = [
    ("computeCost", _LINEAR),
    ("computeCostMulti", _LINEAR),
    ("gradientDescent", _DESCENT),
    ("gradientDescentMulti", _DESCENT),
    ("featureNormalize", "X[m,n]"),
    ("normalEqn", "X[m,n], y[m,1]"),
    ("sigmoid", "z[m,n]"),
    ("costFunction", f"theta[n,1], X[m,n], {_LABELS}"),
    ("costFunctionReg", _REGULARISED),
    ("mapFeature", "X1[m,1], X2[m,1]"),
    ("predict", "theta[n,1], X[m,n]"),
    ("lrCostFunction", _REGULARISED),
    ("predictOneVsAll", "all_theta[k,n+1], X[m,n]"),
    ("predict", "Theta1[h,n+1], Theta2[k,h+1], X[m,n]"),
    ("sigmoidGradient", "z[m,n]"),
    ("debugInitializeWeights", "fan_out in int 1..8, fan_in in int 1..8"),
    (
        "nnCostFunction",
        "nn_params[hidden_layer_size*(input_layer_size+1)+num_labels*(hidden_layer_size+1),1], "
        "input_layer_size, hidden_layer_size, num_labels, X[m,input_layer_size], "
        f"y[m,1] in int 1..num_labels, {_LAMBDA}",
    ),
    ("linearRegCostFunction", f"X[m,n+1], y[m,1], theta[n+1,1], {_LAMBDA}"),
    ("polyFeatures", "X[m,1], p in int 1..8"),
    # The course passes the kernels rows in one call and columns in another.
    ("gaussianKernel", "x1[m,n], x2[m,n], sigma in 0.01..30"),
    ("linearKernel", "x1[m,n], x2[m,n]"),
    ("emailFeatures", "word_indices[m,1] in int 1..1899"),
    ("findClosestCentroids", "X[m,n], centroids[K,n]"),
    ("computeCentroids", "X[m,n], idx[m,1] in int 1..K, K in int 1..6"),
    ("pca", "X[m,n]"),
    ("projectData", "X[m,n], U[n,n], K in int 1..n"),
    ("recoverData", "Z[m,K], U[n,n], K where K <= n"),
    ("estimateGaussian", "X[m,n]"),
    ("selectThreshold", "yval[m,1] in int 0..1, pval[m,1] in 0..2"),
    (
        "cofiCostFunc",
        f"params[(num_movies+num_users)*num_features,1], {_RATINGS}, "
        f"num_users, num_movies, num_features, {_LAMBDA}",
    ),
    ("normalizeRatings", _RATINGS),
]


def get_course_inputs(name: str, parameters: Sequence[str]) -> str | None:
    """Return the inputs line of a course function, with `parameters` as its names, or None."""
    for standard_name, line in _INPUTS_LINES:
        if standard_name != name:
            continue
        input_spec = parse_input_spec(line)
        if len(input_spec.parameters) == len(parameters):
            adapted = _adapt_to_parameters(input_spec, parameters)
            return format_input_spec(adapted) if adapted else None
    return None


def _adapt_to_parameters(input_spec: InputSpec, names: Sequence[str]) -> InputSpec | None:
    """Return `input_spec` reordered or renamed to `names`, or None if it may need both."""
    by_name = {parameter.name: parameter for parameter in input_spec.parameters}
    if set(names) == set(by_name):
        return replace(input_spec, parameters=tuple(by_name[name] for name in names))
    new_names = {old: new for old, new in zip(by_name, names, strict=True) if old != new}
    used_names = {*input_spec.size_names, *by_name, *map(str.lower, by_name)}
    # A standard name at another index means that the order has changed too.
    if any(new in used_names and new.lower() != old.lower() for old, new in new_names.items()):
        return None

    def rename(expression: Expression) -> Expression:
        if isinstance(expression, tuple):
            return expression[0], rename(expression[1]), rename(expression[2])
        return new_names.get(expression, expression) if isinstance(expression, str) else expression

    parameters = tuple(
        replace(
            parameter,
            name=name,
            dimensions=tuple(map(rename, parameter.dimensions)),
            lower_bound=rename(parameter.lower_bound),
            upper_bound=rename(parameter.upper_bound),
        )
        for name, parameter in zip(names, input_spec.parameters, strict=True)
    )
    constraints = tuple(map(rename, input_spec.constraints))
    return replace(input_spec, parameters=parameters, constraints=constraints)
