"""Repeat logged calls of handles in Octave, and compare the outputs."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from octave_port.execution.calls import Outcome
from octave_port.execution.linked_files import rename_entry
from octave_port.execution.octave_runner import OctaveRunner
from octave_port.handles.call_log import LoggedCall
from octave_port.handles.sensitivity import transpose_columns
from octave_port.syntax.functions import OctaveFunction
from octave_port.values.conversion import to_numeric
from octave_port.values.model import Array, CharArray, Value, get_class_name
from octave_port.values.traversal import ValuePath, iterate_leaves

# Above the error of any built-in on a well-conditioned argument, and below a single's rounding.
RELATIVE_TOLERANCE = 1e-10
# The multiple of the largest change under perturbation that still counts as rounding.
ROUNDING_MULTIPLE = 100
_CALLER_NAME = "octave_port_call_handle"
_CALLER_SOURCE = f"""function outputs = {_CALLER_NAME}(handle, count, varargin)
  outputs = cell(1, count);
  [outputs{{:}}] = handle(varargin{{:}});
end
"""


def find_disagreements(
    function: OctaveFunction, calls: Sequence[LoggedCall], timeout: float
) -> list[tuple[LoggedCall, Outcome]]:
    """Return each of `calls` for which Octave has another result, with that outcome.

    The names in a handle resolve among the files of `function`. A function of the port that
    received a 1-D array may correspond to Octave's call with either a column or a row.
    """
    variants = [
        [call.arguments, transpose_columns(call.arguments)]
        if call.port_names and call.has_flat_argument
        else [call.arguments]
        for call in calls
    ]
    cases = [
        (call.handle, float(len(call.outputs.items) if call.outputs else 1), *arguments)
        for call, argument_lists in zip(calls, variants, strict=True)
        for arguments in argument_lists
    ]
    with OctaveRunner(_build_caller(function), timeout=timeout) as runner:
        runner.samples_functions = False
        outcomes = iter(runner.run_cases(cases))
    disagreements = []
    for call, argument_lists in zip(calls, variants, strict=True):
        expected = [next(outcomes) for _ in argument_lists]
        if not any(_is_same_outcome(call, outcome) for outcome in expected):
            disagreements.append((call, expected[0]))
    return disagreements


def _build_caller(function: OctaveFunction) -> OctaveFunction:
    function = rename_entry(function)
    return replace(
        function,
        name=_CALLER_NAME,
        parameters=("handle", "count", "varargin"),
        outputs=("outputs",),
        files={**function.files, f"{_CALLER_NAME}.m": _CALLER_SOURCE.encode()},
    )


def _is_same_outcome(call: LoggedCall, expected: Outcome) -> bool:
    if call.outputs is None or expected.status != "returned":
        return call.outputs is None and expected.status == "error"
    expected_leaves, actual_leaves, *perturbed_leaves = (
        dict(iterate_leaves(outputs, ValuePath("outputs")))
        for outputs in (expected.outputs[0], call.outputs, *call.perturbed_outputs)
    )
    return expected_leaves.keys() == actual_leaves.keys() and all(
        _is_same_leaf(
            leaf,
            actual_leaves[path],
            [leaves[path] for leaves in perturbed_leaves if path in leaves],
            ignores_orientation=bool(call.port_names),
        )
        for path, leaf in expected_leaves.items()
    )


def _is_same_leaf(
    expected: Value, actual: Value, perturbed: Sequence[Value], ignores_orientation: bool
) -> bool:
    """Return whether two leaves agree. A returned handle is compared when the port calls it."""
    if isinstance(expected, CharArray) and isinstance(actual, CharArray):
        return expected.text == actual.text
    numbers = to_numeric(expected)
    if numbers is None or not isinstance(actual, np.ndarray):
        return numbers is None and get_class_name(expected) == get_class_name(actual)
    if ignores_orientation and 1 in actual.shape and numbers.shape == actual.shape[::-1]:
        numbers = numbers.T
    if numbers.shape != actual.shape:
        return False
    return _is_within_rounding(numbers, actual + 0.0, perturbed)


@np.errstate(all="ignore")
def _is_within_rounding(expected: Array, actual: Array, perturbed: Sequence[Value]) -> bool:
    tolerance = RELATIVE_TOLERANCE * abs(expected) + np.finfo(float).tiny
    for other in perturbed:
        if isinstance(other, np.ndarray) and other.shape == actual.shape:
            change = np.nan_to_num(abs(other - actual), posinf=0.0)
            tolerance = np.maximum(tolerance, ROUNDING_MULTIPLE * change)
    is_close = np.isfinite(expected) & (abs(expected - actual) <= tolerance)
    # Which part of a complex number is Inf and which NaN depends on the order of operations.
    is_complex_overflow = (expected.imag != 0) & ~np.isfinite(expected) & ~np.isfinite(actual)
    is_same = (expected == actual) | (np.isnan(expected) & np.isnan(actual))
    return bool((is_close | is_same | is_complex_overflow).all())
