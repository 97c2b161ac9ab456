"""A call of a built-in function, as its translation sees it, and the table of translations."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol, TypeAlias

from octave_port.translate import ir
from octave_port.translate.analysis.types import Type
from octave_port.translate.analysis.version_differences import Quirk
from octave_port.translate.ir import UnsupportedError
from octave_port.translate.specializers.code import Code, Several


class Scope(Protocol):
    def value(self, node: ir.Expression) -> Code: ...

    def first_of(self, node: ir.Expression) -> Code: ...

    def builtin_arguments(self, node: ir.Expression, name: str) -> tuple[ir.Expression, ...]: ...

    def anonymous(self, node: ir.Lambda, parameters: list[Type]) -> tuple[Code, Type]: ...

    def presence(self, name: str) -> Code: ...

    def octave_has(self, quirk: Quirk) -> bool: ...


@dataclass
class Call:
    name: str
    nodes: tuple[ir.Expression, ...]
    # How many outputs are wanted; 0 for a call that is a whole statement.
    wanted: int
    scope: Scope

    @cached_property
    def arguments(self) -> list[Code]:
        return [self.scope.value(node) for node in self.nodes]

    def refuse(self, form: str = "") -> UnsupportedError:
        form = form or f"with {len(self.nodes)} argument{'' if len(self.nodes) == 1 else 's'}"
        return UnsupportedError(f"`{self.name}` {form} is not supported")

    def is_blank(self, place: int) -> bool:
        """The argument is written `[]`."""
        return self.nodes[place] == ir.Literal(())

    def text_at(self, place: int) -> str | None:
        node = self.nodes[place] if place < len(self.nodes) else None
        return node.value if isinstance(node, ir.Text) else None


Translation: TypeAlias = Callable[[Call], Code | Several]


@dataclass(frozen=True)
class Builtin:
    translation: Translation
    least: int
    most: int
    outputs: int

    def translate(self, call: Call) -> Code | Several:
        if not self.least <= len(call.nodes) <= self.most:
            raise call.refuse()
        if call.wanted > self.outputs:
            raise call.refuse(f"with {call.wanted} output{'' if call.wanted == 1 else 's'}")
        return self.translation(call)


TABLE: dict[str, Builtin] = {}


def builtin(
    names: str, least: int = 1, most: int | None = None, outputs: int = 1
) -> Callable[[Translation], Translation]:
    """Register the translation of these functions, which take `least` to `most` arguments."""

    def register(translation: Translation) -> Translation:
        entry = Builtin(translation, least, least if most is None else most, outputs)
        TABLE.update(dict.fromkeys(names.split(), entry))
        return translation

    return register
