"""Define what the emitter of one function requires from the program that contains it."""

from collections.abc import Callable, Sequence
from typing import Protocol

from octave_port.translate import ir
from octave_port.translate.analysis.signature import Bindings, ReturnSummary, Signature
from octave_port.translate.analysis.types import Type
from octave_port.translate.analysis.version_differences import Quirk


class ProgramContext(Protocol):
    """The members of `program.Program` that resolve and type calls between functions."""

    signatures: dict[ir.Function | ir.Lambda, Signature]
    octave_has: Callable[[Quirk], bool]

    def is_public(self, function: ir.Function) -> bool: ...

    def defines(self, caller: ir.Function, name: str) -> bool: ...

    def find(self, caller: ir.Function, name: str) -> ir.Function | None: ...

    def fit(
        self, callee: ir.Function | ir.Lambda, arguments: Sequence[Type]
    ) -> tuple[Signature, Bindings]: ...

    def summary(self, function: ir.Function) -> ReturnSummary: ...

    def count_reading(self, statement: ir.Statement) -> None: ...
