"""The rules by which one node of a syntax tree is evidence about an argument."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from octave_port.generation.inference.evidence import library_functions as library
from octave_port.generation.inference.evidence.model import SlotPath, Trait, Usage
from octave_port.generation.inference.evidence.origins import (
    Origins,
    Relation,
    find_origins,
    get_number,
)
from octave_port.syntax import nodes
from octave_port.syntax.instrumentation.work import SOLVER_ARGUMENT_COUNTS
from octave_port.syntax.traversal import walk

# The weakest relation through which a trait of a value is also one of the argument.
_MAX_RELATIONS = {
    Trait.SCALAR: Relation.ELEMENTWISE,
    Trait.MATRIX_OPERAND: Relation.ELEMENTWISE,
    Trait.REDUCED: Relation.ELEMENTWISE,
    Trait.ELEMENTWISE_OPERAND: Relation.ARITHMETIC,
    **dict.fromkeys([Trait.COUNT, Trait.INTEGER, Trait.LABELS, Trait.BITS], Relation.ARITHMETIC),
    **dict.fromkeys(
        [Trait.ARRAY, Trait.VECTOR, Trait.SUBSCRIPT, Trait.SORTED],
        Relation.RESHAPED,
    ),
}
_SHAPE_TRAITS = {Trait.ARRAY, Trait.VECTOR, Trait.MATRIX}
_TRAITS_BY_SUBSCRIPT_COUNT = {1: Trait.VECTOR, 2: Trait.MATRIX, 3: Trait.THREE_DIMENSIONAL}
_TRAITS_BY_CLASS = {"function_handle": Trait.HANDLE, "uint8": Trait.IMAGE, "char": Trait.TEXT}
# A larger literal subscript would make every candidate slow.
_MAX_LITERAL_SUBSCRIPT = 100


@dataclass
class UsageRecorder:
    """Adds to `usages` the evidence in one scope, whose `variables` have known origins."""

    usages: dict[SlotPath, Usage]
    variables: dict[str, Origins]
    # The variables that hold sizes, loop counters or indices.
    index_names: set[str] = field(default_factory=set)
    # The variables that may hold function handles which are not arguments of the main function.
    handle_names: set[str] = field(default_factory=set)
    # The nodes that an assignment overwrites.
    targets: set[nodes.Node] = field(default_factory=set)
    # The fields that are assigned before they are read.
    overwritten_paths: set[SlotPath] = field(default_factory=set)
    # The nodes that are only subscripted, or copied to another variable or to a helper.
    partial_reads: set[nodes.Node] = field(default_factory=set)

    def enter_scope(self, parameters: Iterable[nodes.Parameter]) -> "UsageRecorder":
        """Return the recorder for an inner function whose `parameters` hide variables."""
        hidden: dict[str, Origins] = {parameter.name: {} for parameter in parameters}
        return replace(self, variables=self.variables | hidden)

    def find_origins(self, node: nodes.Node) -> Origins:
        return find_origins(node, self.variables)

    def list_usages(self, node: nodes.Node, max_relation: Relation) -> list[Usage]:
        """Return the usages of the arguments that `node` follows within `max_relation`."""
        origins = self.find_origins(node).items()
        return [self.usages[path] for path, relation in origins if relation <= max_relation]

    def is_subscript(self, node: nodes.Node) -> bool:
        """Return whether `node` is evidently a subscript, and so not an argument of a call."""
        match node:
            case nodes.Binary("+" | "-" | "*"):
                leaves = walk(node, lambda inner: not isinstance(inner, nodes.Binary))
                return all(isinstance(n, nodes.Binary) or self.is_subscript(n) for n in leaves)
            case nodes.Name(name):
                return name in self.index_names
            case nodes.Number():
                return (number := get_number(node) or 0.0) >= 1 and number.is_integer()
        return isinstance(node, nodes.Colon | nodes.End | nodes.Range)

    def record_node(self, node: nodes.Node) -> None:
        """Record the evidence in `node` itself, without its descendants."""
        match node:
            case nodes.Name() | nodes.Field() | nodes.CellIndex(nodes.Name("varargin")):
                if isinstance(node, nodes.Field) and node in self.targets:
                    self.overwritten_paths.update(
                        self.find_origins(node).keys() - self.usages.keys()
                    )
                elif node not in self.targets:
                    for usage in self.list_usages(node, Relation.IDENTICAL):
                        if node not in self.partial_reads:
                            usage.traits.add(Trait.READ_ENTIRELY)
                if isinstance(node, nodes.Field):
                    self._add_traits(node.base, Trait.STRUCT)
            case nodes.CellIndex(base):
                self._add_traits(base, Trait.CELL)
            case nodes.Index(nodes.Name(name), arguments) if name not in self.variables:
                self._record_library_call(name, arguments)
            case nodes.Index(nodes.Name(name), arguments) if name in self.handle_names and not any(
                map(self.is_subscript, arguments)
            ):
                pass
            case nodes.Index(base, arguments):
                self.partial_reads.add(base)
                self._record_index(base, arguments)
            case nodes.Range(first, step, limit):
                self._add_traits(limit, Trait.SCALAR)
                self._add_traits(first, Trait.SCALAR)
                if step is None or (get_number(step) or 0.5).is_integer():
                    self._add_traits(first, Trait.COUNT)
                    self._add_traits(limit, Trait.COUNT)
                else:
                    self._add_traits(step, Trait.SCALAR, Trait.STEP)
            case nodes.Binary(operator, left, right):
                self._record_operation(operator, left, right)
            case nodes.Postfix("'" | ".'", operand):
                self._add_traits(operand, Trait.ARRAY)
            case nodes.If(clauses):
                for test in filter(None, (clause.test for clause in clauses)):
                    self._record_condition(test)
            case nodes.While(condition) | nodes.DoUntil(condition=condition):
                self._record_condition(condition)
            case nodes.Switch(subject, _, clauses):
                for test in filter(None, (clause.test for clause in clauses)):
                    self._record_comparison(subject, test)
                self._add_traits(subject, Trait.SCALAR)
            case nodes.For(values=nodes.Name() as values):
                self._add_traits(values, Trait.ROW)
            case nodes.MultipleAssignment(targets, nodes.Index(nodes.Name("size"), [array])):
                self._add_traits(array, _TRAITS_BY_SUBSCRIPT_COUNT.get(len(targets), Trait.ARRAY))
            case nodes.MultipleAssignment(
                targets, nodes.Index(nodes.Name("feval"), [callee, *_]) | nodes.Index(callee)
            ):
                for usage in self.list_usages(callee, Relation.IDENTICAL):
                    usage.nargout = max(usage.nargout, len(targets))
                    usage.traits.add(Trait.HANDLE)

    def _add_traits(self, node: nodes.Node, *traits: Trait) -> None:
        origins = self.find_origins(node)
        for trait in traits:
            max_relation = _MAX_RELATIONS.get(trait, Relation.IDENTICAL)
            for path, relation in origins.items():
                if relation <= max_relation:
                    self.usages[path].traits.add(trait)
                elif trait in _SHAPE_TRAITS and len(origins) == 1 and self._is_elementwise(node):
                    self.usages[path].traits.add(Trait.ARRAY)

    def _is_elementwise(self, node: nodes.Node) -> bool:
        """Return whether every variable in `node` follows an argument, so none adds a shape."""
        return not isinstance(node, nodes.Name) and all(
            self.variables.get(inner.name, True)
            for inner in walk(node)
            if isinstance(inner, nodes.Name)
        )

    def _record_condition(self, condition: nodes.Node) -> None:
        self._add_traits(condition, Trait.SCALAR)
        operand = condition.operand if isinstance(condition, nodes.Prefix) else condition
        self._add_traits(operand, Trait.LOGICAL)

    def _record_index(self, base: nodes.Node, arguments: list[nodes.Expression]) -> None:
        """Record `base(arguments)`, where `base` is a variable: an index, or a call of a handle."""
        is_indexed = any(map(self.is_subscript, arguments))
        is_flattened = len(arguments) == 1 and isinstance(arguments[0], nodes.Colon)
        usages = self.list_usages(base, Relation.IDENTICAL)
        for usage in usages:
            usage.argument_counts.append(_count_arguments(arguments))
            for axis, argument in enumerate(arguments):
                key = len(arguments), axis
                number = get_number(
                    argument.limit if isinstance(argument, nodes.Range) else argument
                )
                if number and 1 <= number <= _MAX_LITERAL_SUBSCRIPT:
                    usage.max_subscripts[key] = max(usage.max_subscripts.get(key, 1), int(number))
                else:
                    usage.variable_axes.add(key)
        if is_indexed:
            trait = _TRAITS_BY_SUBSCRIPT_COUNT.get(len(arguments), Trait.ARRAY)
            self._add_traits(base, Trait.INDEXED, Trait.ARRAY if is_flattened else trait)
        if not usages or any(Trait.INDEXED in usage.traits for usage in usages):
            for argument in arguments:
                self._add_traits(argument, Trait.SUBSCRIPT)
                if isinstance(argument, nodes.Index) and len(argument.arguments) == 1:
                    for usage in self.list_usages(argument.base, Relation.IDENTICAL):
                        usage.traits.add(Trait.LABELS)

    def _record_library_call(self, name: str, arguments: list[nodes.Expression]) -> None:
        is_binary_extremum = name in ("max", "min") and len(arguments) == 2
        if is_binary_extremum or (name == "sparse" and len(arguments) < 3):
            return
        for index, argument in enumerate(arguments):
            self._add_traits(argument, *library.TRAITS_BY_ARGUMENT.get((name, index), ()))
        match name, arguments:
            case "size", [array, nodes.Number("2" | "3" as axis)]:
                self._add_traits(array, _TRAITS_BY_SUBSCRIPT_COUNT[int(axis)])
            case _, [array] if name in library.REDUCTIONS:
                self._add_traits(array, Trait.REDUCED)
            case _, [array, *_, nodes.Number() | nodes.Name()] if name in library.REDUCTIONS:
                self._add_traits(array, Trait.MATRIX)
            case "dot", [left, right, _]:
                self._add_traits(left, Trait.MATRIX)
                self._add_traits(right, Trait.MATRIX)
            case "mod" | "rem", [dividend, divisor]:
                modulus = get_number(divisor)
                if modulus is not None and modulus.is_integer():
                    for usage in self.list_usages(dividend, Relation.ARITHMETIC):
                        usage.moduli.append(modulus)
                self._add_traits(divisor, Trait.DIVISOR)
            case "isa", [value, nodes.String(class_name)] if class_name in _TRAITS_BY_CLASS:
                self._add_traits(value, _TRAITS_BY_CLASS[class_name])
            case "isfield", [struct, nodes.String(field_name)] if field_name.isidentifier():
                self.list_usages(nodes.Field(struct, field_name), Relation.IDENTICAL)
            case "validatestring", [left, right, *_]:
                self._record_comparison(left, right)
            case _, [left, right, *_] if name in library.STRING_COMPARISONS:
                self._record_comparison(left, right)
                self._record_comparison(right, left)
            case "feval" | "arrayfun" | "cellfun", [callee, *passed]:
                self._record_callee(callee, _count_arguments(passed))
            case _, [callee, *_] if name in SOLVER_ARGUMENT_COUNTS:
                self._record_callee(callee, SOLVER_ARGUMENT_COUNTS[name])

    def _record_callee(self, callee: nodes.Node, argument_count: int) -> None:
        for usage in self.list_usages(callee, Relation.IDENTICAL):
            usage.traits.add(Trait.HANDLE)
            usage.argument_counts.append(argument_count)

    def _record_operation(self, operator: str, left: nodes.Node, right: nodes.Node) -> None:
        for value, other in (left, right), (right, left):
            if isinstance(other, nodes.String):
                self._add_traits(
                    value.base if isinstance(value, nodes.Index) else value, Trait.TEXT
                )
        if operator in ("==", "!=", "<", "<=", ">", ">="):
            for value, other in (left, right), (right, left):
                self._record_comparison(value, other)
                if operator not in ("==", "!="):
                    self._add_traits(value, Trait.ORDERED)
                elif isinstance(other, nodes.Index) and _is_rounding(other.base):
                    self._add_traits(value, Trait.INTEGER)
        elif operator in ("&&", "||"):
            self._record_condition(left)
            self._record_condition(right)
        elif operator == "\\":
            self._add_traits(left, Trait.MATRIX, Trait.INVERTED)
            self._add_traits(right, Trait.RIGHT_OPERAND)
        elif operator == "^":
            self._add_traits(left, Trait.MATRIX_OPERAND)
            self._add_traits(right, Trait.SCALAR)
        elif operator == "/":
            self._add_traits(right, Trait.MATRIX_OPERAND, Trait.DIVISOR)
        elif operator == "./":
            self._add_traits(right, Trait.DIVISOR)
        elif operator == "*" and self.find_origins(left) and self.find_origins(right):
            self._add_traits(left, Trait.MATRIX_OPERAND)
            self._add_traits(right, Trait.MATRIX_OPERAND)
        if operator in (".*", "./", ".^"):
            self._add_traits(left, Trait.ELEMENTWISE_OPERAND)
            if operator != ".^":
                self._add_traits(right, Trait.ELEMENTWISE_OPERAND)
        if operator[-1] in "+-*/^":
            self._add_traits(left, Trait.ARITHMETIC_OPERAND)
            self._add_traits(right, Trait.ARITHMETIC_OPERAND)
        if operator == "*" and _is_matrix_like(left):
            self._add_traits(right, Trait.RIGHT_OPERAND)

    def _record_comparison(self, value: nodes.Node, other: nodes.Node) -> None:
        """Record the literals in `other`, which is one literal or a list of them."""
        literals = [other]
        if isinstance(other, nodes.Matrix | nodes.Cell):
            literals = [item for row in other.rows for item in row]
        for usage in self.list_usages(value, Relation.IDENTICAL):
            for literal in literals:
                if isinstance(literal, nodes.String):
                    usage.strings.append(literal.value)
                elif (number := get_number(literal)) is not None:
                    usage.numbers.append(number)


def _is_rounding(node: nodes.Node) -> bool:
    return isinstance(node, nodes.Name) and node.name in library.ROUNDING_FUNCTIONS


def _count_arguments(arguments: list[nodes.Expression]) -> int:
    """Return the number of `arguments` if `varargin` is empty."""
    return sum(not _is_varargin_list(argument) for argument in arguments)


def _is_varargin_list(node: nodes.Node) -> bool:
    match node:
        case nodes.CellIndex(nodes.Name("varargin"), [nodes.Colon()]):
            return True
    return False


def _is_matrix_like(node: nodes.Node) -> bool:
    """Return whether `node` ends in a transpose, an inverse or a name that suggests a matrix."""
    match node.right if isinstance(node, nodes.Binary) and node.operator == "*" else node:
        case nodes.Postfix("'" | ".'") | nodes.Index(nodes.Name("inv" | "pinv")):
            return True
        case nodes.Name(name):
            return name in ("A", "B", "Q", "W", "X")
    return False
