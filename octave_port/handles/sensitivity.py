"""Measure how the result of one call depends on rounding and on the orientation of its vectors."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from octave_port.handles.callables import HandleCallable, evaluate_function
from octave_port.handles.compiler import ResultFilter
from octave_port.handles.conversion import convert_outputs, convert_value
from octave_port.runtime.generic.operands import Operand, UnsupportedError, normalize_result
from octave_port.values.model import Value

# 16 units in the last place, so that rounding does not absorb a perturbation.
_RELATIVE_PERTURBATION = 2.0**-48
# Evaluations of each of the two kinds. The chance that all of them cancel is negligible.
_TRIAL_COUNT = 4


def compute_perturbed_outputs(source: HandleCallable, arguments: Sequence[Value]) -> list[Value]:
    """Return the outputs of evaluations in which every intermediate value is perturbed.

    Half of them keep integers exact, since those may be indices. A failed evaluation is omitted.
    """
    generator = np.random.default_rng(0)
    filters = [partial(_perturb_operand, generator, flag) for flag in (True, False)] * _TRIAL_COUNT
    results = [_evaluate_filtered(source, arguments, filter_result) for filter_result in filters]
    return [convert_outputs(result) for result in results if not isinstance(result, Exception)]


def is_expanded_as_column(source: HandleCallable, arguments: Sequence[Value]) -> bool:
    """Return whether the columns in `arguments` broadcast against a row, where rows would not."""
    element_counts = []
    for oriented_arguments in (arguments, transpose_columns(arguments)):
        sizes: list[int] = []
        result = _evaluate_filtered(source, oriented_arguments, partial(_append_size, sizes))
        if isinstance(result, Exception):
            return False
        element_counts.append(sum(sizes))
    return element_counts[0] > element_counts[1]


def transpose_columns(arguments: Sequence[Value]) -> tuple[Value, ...]:
    """Return `arguments` with each column vector as a row."""
    return tuple(x.T if isinstance(x, np.ndarray) and x.shape[1] == 1 else x for x in arguments)


def _evaluate_filtered(
    source: HandleCallable, arguments: Sequence[Value], filter_result: ResultFilter
) -> Operand | Exception:
    binding = replace(source.binding, filter_result=filter_result, port_names=[])
    try:
        operands = [convert_value(argument, binding.bind_handle) for argument in arguments]
        return evaluate_function(binding.bind_handle(source.handle), operands)
    except UnsupportedError as error:
        return error


def _append_size(sizes: list[int], operand: Operand) -> Operand:
    sizes.append(operand.size if type(operand) is np.ndarray else 1)
    return operand


def _perturb_operand(generator: np.random.Generator, keeps_integers: bool, x: Operand) -> Operand:
    if type(x) is tuple:
        return tuple(_perturb_operand(generator, keeps_integers, item) for item in x)
    if type(x) not in (float, complex, np.ndarray) or np.result_type(x).kind == "b":
        return x
    perturbed = x * (1 + _RELATIVE_PERTURBATION * generator.uniform(-1, 1, np.shape(x)))
    return normalize_result(np.where(keeps_integers & (x == np.round(x)), x, perturbed))
