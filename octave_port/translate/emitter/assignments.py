"""Assignment. Octave copies on assignment; here a copy is made only where a store would show."""

from dataclasses import replace

from octave_port.translate import ir
from octave_port.translate.analysis.types import EMPTY
from octave_port.translate.analysis.usage import get_target_name, iterate_assignments
from octave_port.translate.emitter.context import ProgramContext
from octave_port.translate.emitter.expressions import Expressions
from octave_port.translate.ir import UnsupportedError
from octave_port.translate.specializers import indexing
from octave_port.translate.specializers.code import Code, Several, copied, number_if_single


class Assignments(Expressions):
    def __init__(self, program: ProgramContext, function: ir.Function) -> None:
        super().__init__(program, function)
        # Variables that may share memory with another.
        self.borrowed: set[str] = set()
        # Parameters that may still be the caller's own array.
        self.lent = set(function.parameters)
        self.met: set[str] = set()

    def preparations(self, statement: ir.Statement) -> list[str]:
        """What must come before a top-level statement that stores into arrays."""
        lines = []
        for _, name, part in iterate_assignments(statement):
            if part and name in self.lent:
                self.lent.remove(name)
                if self.variables[name].form in ("matrix", "number_or_matrix"):
                    lines += self.set_variable(name, copied(self.variable(name)))
            elif part and name not in self.met and name not in self.variables:
                lines += self.set_variable(name, Code("None", replace(EMPTY, kinds=frozenset())))
            self.met.add(name)
        return lines

    def owned(self, value: Code, name: str) -> Code:
        """The value, copied if a later store into either side would change the other."""
        others = value.shares - ({name} - self.lent)
        if others and any(
            self.usage.is_stored_from(self.statement, each) for each in {name, *others}
        ):
            return copied(value)
        if others:
            self.borrowed.add(name)
        return value

    def set_variable(self, name: str, value: Code) -> list[str]:
        value = self.owned(number_if_single(value), name)
        self.variables[name] = value.type
        if self.statement in self.function.body:
            self.lent.discard(name)
        return [f"{self.name_of(name)} = {value}"]

    def assign(self, statement: ir.Assign) -> list[str]:
        target, *more = statement.targets
        node = statement.value
        if more:
            return self.unpack(statement.targets, self.results(node, len(statement.targets)))
        if isinstance(target, ir.Name):
            if isinstance(node, ir.Lambda) and self.usage.is_only_called(statement, target.name):
                return self.set_variable(target.name, self.named_anonymous(target.name, node))
            return self.update(target, node) or self.set_variable(target.name, self.value(node))
        if not isinstance(target, ir.Apply):
            return [self.value(node).text]
        store = self.store(target, None if node == ir.Literal(()) else self.value(node))
        return [_augmented(store.target, store.value, node, target)]

    def update(self, target: ir.Name, node: ir.Expression) -> list[str] | None:
        """`n += 1` for numbers. On an array, `+=` would change every name for it."""
        before = self.variables.get(target.name)
        if before is None or before.form != "number":
            return None
        value = self.value(node)
        if value.type.form != "number":
            return None
        self.set_variable(target.name, value)
        return [_augmented(self.name_of(target.name), value.text, node, target)]

    def store(self, target: ir.Apply, value: Code | None) -> indexing.Store:
        name = get_target_name(target)
        assert name is not None
        if not target.arguments:
            raise UnsupportedError(f"an assignment to `{name}()` is not supported")
        if name not in self.variables:
            raise UnsupportedError(f"`{name}` is stored into here, but set only on another path")
        variable = self.variable(name)
        subscripts = self.subscripts(variable, target.arguments)
        if value is None:
            store = indexing.delete(variable, subscripts)
        else:
            store = indexing.store(variable, subscripts, value)
        self.variables[name] = store.result
        return store

    def unpack(self, targets: tuple[ir.Expression, ...], result: Code | Several) -> list[str]:
        if not isinstance(result, Several):
            raise UnsupportedError(f"this gives one value, but {len(targets)} are assigned")
        names, after = [self.usage.find_unused_name("_")] * len(result.types), []
        every = {name for target in targets if (name := get_target_name(target))} | result.shares
        stored = any(self.usage.is_stored_from(self.statement, name) for name in every)
        for place, (target, known) in enumerate(zip(targets, result.types, strict=False)):
            if isinstance(target, ir.Name):
                names[place] = self.name_of(target.name)
                self.variables[target.name] = known
                if result.shares:
                    self.borrowed.add(target.name)
                if result.shares and stored and known.form in ("matrix", "number_or_matrix"):
                    after += self.set_variable(target.name, copied(self.variable(target.name)))
            elif isinstance(target, ir.Apply):
                if ir.collect_names(target.arguments) & {get_target_name(each) for each in targets}:
                    raise UnsupportedError(
                        "indexing by another output of the same call is not supported"
                    )
                held = self.usage.find_unused_name(f"{get_target_name(target)}_part{place + 1}")
                store = self.store(target, Code(held, known))
                names[place] = store.target if store.value == held else held
                after += [] if store.value == held else [f"{store.target} = {store.value}"]
        return [f"{', '.join(names)} = {result.text}", *after]


def _augmented(left: str, right: str, node: ir.Expression, target: ir.Expression) -> str:
    """`a += b`, when the value is the target plus or minus one thing."""
    if isinstance(node, ir.Binary) and node.left == target and node.operator in ("+", "-"):
        prefix = f"{left} {node.operator} "
        if right.startswith(prefix):
            return f"{left} {node.operator}= {right.removeprefix(prefix)}"
    return f"{left} = {right}"
