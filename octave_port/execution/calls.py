"""The arguments of one call, and its outcome."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from octave_port.values.codec import encode_values
from octave_port.values.comparands import Comparand, to_comparand
from octave_port.values.conversion import Language
from octave_port.values.model import Value

CallStatus: TypeAlias = Literal["returned", "error", "timeout", "crashed", "skipped"]
# The `error_kind` of a crashed outcome whose reply was past its size limit.
OVERSIZED_REPLY = "oversized_reply"


class Call(NamedTuple):
    """The arguments of a call, and the number of outputs that it requests: 1 in Python."""

    arguments: tuple[Value, ...]
    nargout: int


class InterceptedCall(NamedTuple):
    """A call that the code under test made to the shadow of `function_name`."""

    function_name: str
    call: Call


@dataclass(frozen=True, slots=True)
class Outcome:
    """What one call did. A timeout or crash ends its batch, and the other calls are skipped."""

    status: CallStatus
    outputs: tuple[Value, ...] = ()
    # The error's Octave identifier or Python class, and its text.
    error_kind: str = ""
    message: str = ""
    # The identifier or class of the last warning.
    warning: str = ""
    # Indices of the arguments that the call mutated.
    mutated_indices: tuple[int, ...] = ()
    # Whether the Python exception shows a defect in the code, and not a rejection of the input.
    is_defect: bool = False
    # The language of the function, which determines how the classes of `outputs` are compared.
    language: Language = "octave"
    # The calls that it made to replaying shadows, in order, even if it then raised an error.
    intercepted_calls: tuple[InterceptedCall, ...] = ()
    # Set only on a flattened outcome, whose comparands they are.
    leaves: tuple[Comparand, ...] | None = field(default=None, repr=False)
    _comparands: tuple[Comparand, ...] | None = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        comparands: Any = self.leaves
        if comparands is None and all(map(_is_double_matrix, self.outputs)):
            comparands = self.outputs
        object.__setattr__(self, "_comparands", comparands)

    @property
    def comparands(self) -> tuple[Comparand, ...]:
        """Return `leaves` if it is flattened, and else each output as numbers or an Opaque."""
        comparands = self._comparands
        if comparands is None:  # computed on demand, since it makes a sparse matrix dense
            comparands = tuple(to_comparand(value, self.language) for value in self.outputs)
            object.__setattr__(self, "_comparands", comparands)
        return comparands

    @property
    def is_numeric(self) -> bool:
        """Return whether each output is an array whose comparand can serve as its leaf."""
        return self._comparands is self.outputs or (
            all(type(value) is np.ndarray and value.dtype != np.complex64 for value in self.outputs)
            and all(type(comparand) is np.ndarray for comparand in self.comparands)
        )


_DOUBLE = np.dtype(np.float64)


def _is_double_matrix(value: Value) -> bool:
    """Return whether `value` is of the usual kind, which is its own comparand in any language."""
    return type(value) is np.ndarray and value.dtype is _DOUBLE and value.ndim <= 2


def build_calls_key(calls: Sequence[InterceptedCall]) -> list[object]:
    """Return a list that is equal for two logs only if their `calls` are identical, bit for bit."""
    key: list[object] = []
    for function_name, (arguments, _) in calls:
        key.append(function_name)
        key += [
            (value.dtype, value.shape, value.tobytes("F"))
            if isinstance(value, np.ndarray)
            else encode_values([value])
            for value in arguments
        ]
    return key
