"""Represent a callable that a Python function returns by calls of it."""

import inspect
import warnings
from collections.abc import Callable, Container, Sequence
from functools import cached_property, partial
from itertools import combinations
from typing import Any

import numpy as np

from ...values.conversion import to_python
from ...values.model import Array, CellArray, Opaque, SampledCall, SampledFunction, Value
from ...values.python_objects import from_python
from .probes import MAX_ARITY, MAX_FUNCTION_LEVELS, PROBES, create_probe_arguments, select_arguments
from .protocol import MAX_MESSAGE_CHARACTERS


class CallableSampler:
    """Calls callables on the probes of `case`. With `is_flat`, it passes vectors as 1-D arrays."""

    def __init__(self, case: Sequence[Value], is_flat: bool) -> None:
        self._case, self._is_flat = case, is_flat

    @cached_property
    def _arguments(self) -> dict[str, Array]:
        return create_probe_arguments(self._case)

    def sample_callable(self, function: Callable[..., Any], level: int = 0) -> Value:
        """Return calls of `function` with each arity that it accepts.

        `level` is the number of returned functions whose result it is part of.
        """
        if level >= MAX_FUNCTION_LEVELS:
            return Opaque("function_handle")
        arities = _list_arities(function)
        probes = {
            key: arguments
            for key, names in PROBES.items()
            if len(names) in arities
            and (arguments := select_arguments(key, self._arguments)) is not None
        }

        def call_probes(vector_indices: Container[int]) -> dict[int, SampledCall]:
            return {
                key: self._call_function(function, arguments, level, vector_indices)
                for key, arguments in probes.items()
            }

        with warnings.catch_warnings(action="ignore"):  # they are not warnings of the case
            calls = call_probes(())
            if not _has_result(calls):
                # A scalar is also a vector of length 1, which may be all that the function takes.
                retries = map(call_probes, _list_index_sets(max(arities, default=0)))
                calls = next(filter(_has_result, retries), calls)
        return SampledFunction(str(getattr(function, "__name__", type(function).__name__)), calls)

    def _call_function(
        self,
        function: Callable[..., Any],
        arguments: tuple[Array, ...],
        level: int,
        vector_indices: Container[int],
    ) -> SampledCall:
        """Return one call, in which a scalar at one of `vector_indices` is a vector of length 1."""
        convert_callable = partial(self.sample_callable, level=level + 1)
        objects = [
            to_python(np.atleast_2d(value) if index in vector_indices else value, self._is_flat)
            for index, value in enumerate(arguments)
        ]
        try:
            result = function(*objects)
            value = from_python(result, convert_callable=convert_callable)
            if isinstance(result, tuple) and isinstance(value, np.ndarray):
                # Only the reference shows whether its items are outputs or entries of a vector.
                value = CellArray((len(result),), tuple(map(from_python, result)), "tuple")
        except Exception as error:
            message = f"{type(error).__name__}: {error}"[:MAX_MESSAGE_CHARACTERS]
            return SampledCall(arguments, None, message)
        return SampledCall(arguments, value)


def _has_result(calls: dict[int, SampledCall]) -> bool:
    return any(call.result is not None for call in calls.values())


def _list_index_sets(arity: int) -> list[tuple[int, ...]]:
    """Return the nonempty sets of argument indices below `arity`, smallest first."""
    return [indices for size in range(arity) for indices in combinations(range(arity), size + 1)]


def _list_arities(function: Callable[..., Any]) -> list[int]:
    """Return the numbers of positional arguments, up to MAX_ARITY, that `function` may accept."""
    if isinstance(function, np.ufunc):
        return [function.nin]  # a further argument would be its output buffer
    try:
        signature = inspect.signature(function, follow_wrapped=False)
    except (TypeError, ValueError):  # a built-in may have none
        return list(range(MAX_ARITY + 1))
    return [arity for arity in range(MAX_ARITY + 1) if _can_bind(signature, arity)]


def _can_bind(signature: inspect.Signature, arity: int) -> bool:
    try:
        signature.bind(*range(arity))
    except TypeError:
        return False
    return True
