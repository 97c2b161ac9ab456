"""Determine from the IR alone how a function reads and assigns its variables."""

from collections import Counter
from collections.abc import Iterator

from octave_port.translate import ir


def get_target_name(target: ir.Expression) -> str | None:
    """Return the variable that `target` assigns or indexes, or None."""
    base = target.base if isinstance(target, ir.Apply) else target
    return base.name if isinstance(base, ir.Name) else None


def iterate_assignments(root: object) -> Iterator[tuple[ir.Statement, str, bool]]:
    """Yield `(statement, variable, is_indexed)` for each assignment under `root`."""
    for node in ir.walk(root):
        if isinstance(node, ir.For):
            yield node, node.variable, False
        elif isinstance(node, ir.Assign):
            for target in node.targets:
                if name := get_target_name(target):
                    yield node, name, isinstance(target, ir.Apply)


class VariableUsage:
    """The counts and the order of the reads and assignments in `function`."""

    def __init__(self, function: ir.Function) -> None:
        self.function = function
        nodes = list(ir.walk(function.body))
        self.mention_counts = Counter(node.name for node in nodes if isinstance(node, ir.Name))
        self.apply_counts = Counter(
            node.base.name
            for node in nodes
            if isinstance(node, ir.Apply) and isinstance(node.base, ir.Name)
        )
        statements = [node for node in nodes if isinstance(node, ir.Statement)]
        # Statements are numbered in order, but all those in a loop share its number.
        self._indices: dict[ir.Statement, int] = {}
        self._loop_statements: set[ir.Statement] = set()
        for index, statement in enumerate(statements):
            if self._indices.setdefault(statement, index) == index and (
                isinstance(statement, ir.For | ir.While)
            ):
                inner_statements = [
                    node for node in ir.walk(statement) if isinstance(node, ir.Statement)
                ]
                self._indices.update(dict.fromkeys(inner_statements, index))
                self._loop_statements.update(inner_statements)
        self._assignments = list(iterate_assignments(function.body))
        self.assignment_counts = Counter(name for _, name, _ in self._assignments)
        self._last_assignment_indices = {
            name: self._indices[statement] for statement, name, _ in self._assignments
        }
        self._last_store_indices = {
            name: self._indices[statement]
            for statement, name, is_indexed in self._assignments
            if is_indexed
        }
        self.loops = [node for node in statements if isinstance(node, ir.For)]
        self.has_optional_parameters = (
            self.mention_counts["nargin"] > 0 or self.apply_counts["exist"] > 0
        )
        self._is_loop_local: dict[str, bool] = {}

    def find_unused_name(self, name: str) -> str:
        """Return `name` with as many trailing underscores as make it unused in the function."""
        declared_names = (*self.function.parameters, *self.function.outputs)
        while self.mention_counts[name] or name in declared_names:
            name += "_"
        return name

    def is_stored_from(self, statement: ir.Statement, name: str) -> bool:
        """Return whether an indexed assignment to `name` can run at or after `statement`."""
        return self._last_store_indices.get(name, -1) >= self._indices[statement]

    def is_assigned_from(self, statement: ir.Statement, name: str) -> bool:
        """Return whether any assignment to `name` can run at or after `statement`."""
        return self._last_assignment_indices.get(name, -1) >= self._indices[statement]

    def is_assigned_before(self, statement: ir.Statement, name: str) -> bool:
        """Return whether any assignment to `name` can run at or before `statement`."""
        index = self._indices[statement]
        return any(
            self._indices[assignment] <= index
            for assignment, variable, _ in self._assignments
            if variable == name
        )

    def is_only_called(self, statement: ir.Assign, name: str) -> bool:
        """Return whether only `statement` assigns `name`, and every other use is a call."""
        return (
            self.assignment_counts[name] == 1
            and statement not in self._loop_statements
            and name not in (*self.function.outputs, *self.function.parameters)
            and self.mention_counts[name] == self.apply_counts[name] + 1
        )

    def is_read_after(self, loop: ir.For) -> bool:
        """Return whether the variable of `loop` can be read outside every loop over it."""
        name = loop.variable
        if name not in self._is_loop_local:
            loops = [other_loop for other_loop in self.loops if other_loop.variable == name]
            inner_mention_count = sum(
                node == ir.Name(name) for other_loop in loops for node in ir.walk(other_loop.body)
            )
            is_nested = any(
                isinstance(node, ir.For) and node.variable == name
                for other_loop in loops
                for node in ir.walk(other_loop.body)
            )
            self._is_loop_local[name] = (
                inner_mention_count == self.mention_counts[name]
                and not is_nested
                and name not in self.function.outputs
            )
        return not self._is_loop_local[name]

    def can_count_from_zero(self, loop: ir.For) -> bool:
        """Return whether the variable of `loop` can be 0-based in Python.

        It must be local to the loop and not assigned in it, and be either a subscript or unused.
        """
        name = loop.variable
        if self.is_read_after(loop) or any(
            variable == name for _, variable, _ in iterate_assignments(loop.body)
        ):
            return False
        uses = [node for node in ir.walk(loop.body) if node == ir.Name(name)]
        variables = {*self.assignment_counts, *self.function.parameters}
        is_subscript = any(
            isinstance(node, ir.Apply)
            and get_target_name(node) in variables
            and ir.Name(name) in node.arguments
            for node in ir.walk(loop.body)
        )
        return is_subscript or not uses
