"""The forms of call of a returned function, some of which a correct port need not accept."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

from octave_port.values.arguments import Case
from octave_port.values.model import SampledFunction, Shape, Value
from octave_port.values.traversal import ValuePath


@dataclass(slots=True)
class CallHistory:
    """The signatures of the calls on which the port's functions returned, or were excused."""

    accepted: set[Hashable] = field(default_factory=set)
    excused: set[Hashable] = field(default_factory=set)
    # The functions for which some probe may have a shape that their author did not intend: the
    # reference raised on one, or the port accepted some vector. Any other takes every vector.
    shape_dependent: set[Hashable] = field(default_factory=set)
    # The functions whose result for a vector has differed in size, with no such evidence so far.
    resized: set[Hashable] = field(default_factory=set)

    @staticmethod
    def build_signature(call_path: ValuePath, case: Case) -> Hashable:
        """Return a key that is equal for calls which differ only in the numbers involved."""
        arguments = getattr(call_path.steps[-1], "arguments", ())
        return call_path, tuple(getattr(value, "shape", ()) for value in (*case, *arguments))

    def excuse(self, signatures: set[Hashable]) -> bool:
        """Excuse errors on `signatures` and return True, unless the port has accepted one."""
        if self.accepted & signatures:
            return False
        self.excused |= signatures
        return True

    def allow_other_size(self, function_key: Hashable) -> bool:
        """Return whether that function's result for a vector may have another size."""
        if function_key in self.shape_dependent:
            return True
        self.resized.add(function_key)
        return False

    def revoke_decisions(self) -> bool:
        """Forget the decisions that a later call has refuted, and return whether there were any."""
        refuted_excuses = self.excused & self.accepted
        refuted_failures = self.resized & self.shape_dependent
        self.excused -= refuted_excuses
        self.resized -= refuted_failures
        return bool(refuted_excuses or refuted_failures)


def calls_its_argument(function: SampledFunction) -> bool:
    """Return whether the Python `function` raises on every probe because it calls an argument.

    Octave indexes the probe instead, which may succeed. The type that is not callable has to vary
    with the probe: one fixed type is a bug, such as `c(0)` for `c[0]`.
    """
    messages = {call.message for call in function.calls.values()}
    return len(messages) > 1 and all("object is not callable" in message for message in messages)


def describe_form(arguments: Sequence[Value], result: Value) -> str:
    """Return the form of a call that gives `result`, such as `a scalar and a column`."""
    kinds = list(map(_describe_shape, arguments))
    form = " and ".join(kinds) or "no arguments"
    is_broadcast = set(kinds) == {"a scalar"} and _describe_shape(result) != "a scalar"
    return f"{form} that Octave broadcasts" if is_broadcast else form


def _describe_shape(value: Value) -> str:
    shape: Shape = getattr(value, "shape", ())
    if math.prod(shape) == 1:
        return "a scalar"
    if len(shape) == 1 or shape[1:] == (1,):
        return "a column"
    return "a row" if len(shape) == 2 and shape[0] == 1 else "a matrix"
