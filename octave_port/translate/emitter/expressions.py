"""Expressions within one function: variables, indices, calls and anonymous functions."""

from collections.abc import Sequence
from dataclasses import replace

from octave_port.translate import ir
from octave_port.translate.analysis.signature import ReturnSummary, Signature
from octave_port.translate.analysis.sizes import allocate_serial, create_unknown
from octave_port.translate.analysis.types import (
    BOOL_SCALAR,
    FUNCTION,
    TEXT,
    VOID,
    Type,
    create_any_type,
    create_int_type,
)
from octave_port.translate.analysis.usage import VariableUsage
from octave_port.translate.analysis.version_differences import Quirk
from octave_port.translate.emitter.context import ProgramContext
from octave_port.translate.ir import UnsupportedError
from octave_port.translate.specializers import indexing, literals, operators
from octave_port.translate.specializers.builtins import TABLE, Call
from octave_port.translate.specializers.code import (
    Code,
    Level,
    Several,
    condition,
    constant,
    copied,
    element_count,
    length_along,
    matrix,
    number_if_single,
    numeric,
    python_name,
    shifted,
)
from octave_port.translate.specializers.subscripts import Subscript, colon, subscript

# Stands for memory that belongs to no variable of ours, such as what a handle has captured.
_ELSEWHERE = frozenset({""})
_RANDOM = ("rand", "randn", "randi", "randperm")


class Expressions:
    def __init__(self, program: ProgramContext, function: ir.Function) -> None:
        self.program, self.function = program, function
        self.usage = VariableUsage(function)
        self.variables: dict[str, Type] = {}
        # Loop variables that hold one less in Python than in Octave.
        self.from_zero: set[str] = set()
        self.handles: dict[str, tuple[ir.Lambda, ReturnSummary]] = {}
        self.ends: list[Code] = []
        self.statement = ir.Statement(line=function.line)
        self.callees: list[ir.Function] = []
        self.counts_arguments = False
        # The parts of the expression being read. Holding each node keeps its id from being reused.
        self._seen: dict[tuple[int, int], tuple[ir.Expression, Code | Several]] | None = None

    def name_of(self, variable: str) -> str:
        """In Python, a variable would hide a function of its name for the whole body."""
        hides = (
            variable not in (*self.function.parameters, self.function.name)
            and self.usage.apply_counts[variable] > 0
            and self.program.defines(self.function, variable)
        )
        return f"{python_name(variable)}_" if hides else python_name(variable)

    def variable(self, name: str) -> Code:
        known = self.variables[name]
        if known.form == "conflict":
            raise UnsupportedError(
                f"`{name}` holding numbers or else text or a handle is not supported"
            )
        shares = frozenset({name}) if known.form in ("matrix", "number_or_matrix") else frozenset()
        code = Code(self.name_of(name), known, shares=shares)
        return shifted(code, 1) if name in self.from_zero else code

    def value(self, node: ir.Expression) -> Code:
        result = self.results(node, 1)
        if isinstance(result, Code):
            return result
        return Code(f"{result.text}[0]", result.types[0], shares=result.shares)

    def results(self, node: ir.Expression, wanted: int) -> Code | Several:
        """Built-ins look at an argument several times, which would multiply with each nesting."""
        if self._seen is not None:
            if (id(node), wanted) not in self._seen:
                self._seen[id(node), wanted] = node, self._results(node, wanted)
            return self._seen[id(node), wanted][1]
        self._seen = {}
        try:
            return self._results(node, wanted)
        finally:
            self._seen = None

    def _results(self, node: ir.Expression, wanted: int) -> Code | Several:
        match node:
            case ir.Number(text):
                return literals.number(text)
            case ir.Text(text):
                return Code(repr(text), TEXT)
            case ir.Name(name):
                return (
                    self.variable(name) if name in self.variables else self.call(name, (), wanted)
                )
            case ir.End() if self.ends:
                return self.ends[-1]
            case ir.Unary(operator, operand):
                return operators.unary(operator, self.value(operand))
            case ir.Binary(operator, left, right):
                return self.optional_test(node) or operators.binary(
                    operator, self.value(left), self.value(right)
                )
            case ir.Range():
                return self.progression(node).row
            case ir.Literal(rows):
                return literals.bracketed([[self.value(each) for each in row] for row in rows])
            case ir.Apply(ir.Name(name), arguments) if name not in self.variables:
                return self.call(name, arguments, wanted)
            case ir.Apply():
                return self.apply(node)
            case ir.Lambda(parameters):
                return self.anonymous(node, [create_any_type() for _ in parameters])[0]
            case ir.Handle(name):
                return self.handle(name)
        symbol = {ir.End: "end", ir.Colon: ":"}.get(type(node), "~")
        raise UnsupportedError(f"`{symbol}` has no meaning here")

    def test(self, node: ir.Expression) -> Code:
        """The condition of an `if` or `while`, where `|` and `&` stop early after a number."""
        if isinstance(node, ir.Binary) and node.operator in ("|", "&"):
            left = self.value(node.left)
            if numeric(left).type.is_scalar:
                return operators.binary(
                    node.operator * 2, self.test(node.left), self.test(node.right)
                )
        return condition(self.value(node))

    def builtin_arguments(self, node: ir.Expression, name: str) -> tuple[ir.Expression, ...]:
        """The arguments, if this is a call of that built-in."""
        match node:
            case ir.Apply(ir.Name(called), arguments) if called == name and self.is_builtin(name):
                return arguments
        return ()

    def is_builtin(self, name: str) -> bool:
        return name not in self.variables and not self.program.defines(self.function, name)

    def first_of(self, node: ir.Expression) -> Code:
        """For places where only the first element counts, as in `1:size(X)`."""
        if len(inner := self.builtin_arguments(node, "size")) == 1:
            return length_along(self.value(inner[0]), 0)
        return number_if_single(numeric(self.value(node)))

    def progression(self, node: ir.Range) -> literals.Progression:
        start, stop = self.first_of(node.start), self.first_of(node.stop)
        if BOOL_SCALAR.kinds in (start.type.kinds, stop.type.kinds):
            raise UnsupportedError("Octave takes no logical value as the end of a range")
        step = None if node.step is None else self.first_of(node.step)
        return literals.Progression(start, stop, step)

    def apply(self, node: ir.Apply) -> Code:
        sized = self.builtin_arguments(node.base, "size")
        if len(sized) == 1 and node.arguments in ((ir.Number("1"),), (ir.Number("2"),)):
            return length_along(self.value(sized[0]), node.arguments == (ir.Number("2"),))
        base = self.value(node.base)
        if base.type.form != "function":
            return indexing.read(numeric(base), self.subscripts(base, node.arguments))
        arguments = [self.value(each) for each in node.arguments]
        result = create_any_type()
        if isinstance(node.base, ir.Name) and node.base.name in self.handles:
            definition, summary = self.handles[node.base.name]
            if len(arguments) != len(definition.parameters):
                raise UnsupportedError(f"`{base}` takes {len(definition.parameters)} arguments")
            signature, bound = self.program.fit(definition, [each.type for each in arguments])
            arguments = _converted(arguments, signature, guarded=False)
            result = summary.substitute_outputs(bound)[0]
        shares = _ELSEWHERE.union(*(each.shares for each in arguments))
        return Code(f"{base.atom}({', '.join(map(str, arguments))})", result, shares=shares)

    def subscripts(self, base: Code, nodes: Sequence[ir.Expression]) -> list[Subscript]:
        if len(nodes) > 2:
            raise UnsupportedError(f"indexing with {len(nodes)} subscripts is not supported")
        found = []
        for axis, node in enumerate(nodes):
            end = element_count(base) if len(nodes) == 1 else length_along(base, axis)
            self.ends.append(end)
            found.append(self.subscript(node, end, shaped=len(nodes) == 1))
            self.ends.pop()
        return found

    def subscript(self, node: ir.Expression, end: Code, *, shaped: bool) -> Subscript:
        length = end.type.value
        match node:
            case ir.Colon() | ir.Text(":"):
                return colon(length)
            case ir.Literal(((inner,),)) if not isinstance(inner, ir.Text):
                return self.subscript(inner, end, shaped=shaped)
            case ir.Range():
                return subscript(self.progression(node), length)
        if not shaped and len(inner_nodes := self.builtin_arguments(node, "find")) == 1:
            mask = self.value(inner_nodes[0])
            if mask.type.kinds == BOOL_SCALAR.kinds:
                return subscript(mask, length)
        return subscript(self.value(node), length)

    def call(self, name: str, nodes: tuple[ir.Expression, ...], wanted: int) -> Code | Several:
        if callee := self.program.find(self.function, name):
            return self.call_own(callee, [self.value(node) for node in nodes], wanted)
        if name in TABLE:
            return TABLE[name].translate(Call(name, nodes, wanted, self))
        if name == "nargin" and not nodes:
            self.counts_arguments = True
            return Code("nargin", create_int_type(create_unknown()))
        if name == "nargout" and not nodes:
            return constant(len(self.function.outputs))
        if name in _RANDOM:
            raise UnsupportedError(f"`{name}` is not supported: random results cannot be verified")
        if name in self.usage.assignment_counts:
            raise UnsupportedError(f"`{name}` is used before it is set")
        raise UnsupportedError(
            f"`{name}` is not supported (nor is there a {name}.m in this folder)"
        )

    def call_own(self, callee: ir.Function, arguments: list[Code], wanted: int) -> Code | Several:
        name = callee.name
        if len(arguments) > len(callee.parameters) or wanted > len(callee.outputs):
            raise UnsupportedError(f"`{name}` is called with too many arguments or outputs")
        usage = VariableUsage(callee)
        if usage.mention_counts["nargout"] and wanted < len(callee.outputs):
            raise UnsupportedError(
                f"`{name}` reads `nargout`, so a call has to take all its outputs"
            )
        if callee not in self.callees:
            self.callees.append(callee)
        signature, bound = self.program.fit(callee, [each.type for each in arguments])
        summary = self.program.summary(callee)
        arguments = _converted(arguments, signature, guarded=self.program.is_public(callee))
        missing = 0 if usage.has_optional_parameters else len(callee.parameters) - len(arguments)
        listed = ", ".join([*map(str, arguments), *["None"] * missing])
        text, outputs = f"{python_name(name)}({listed})", summary.substitute_outputs(bound)
        shares = _ELSEWHERE.union(*(each.shares for each in arguments))
        shares = shares if summary.may_alias else frozenset()
        if len(outputs) > 1:
            return Several(text, outputs, shares)
        return Code(text, outputs[0] if outputs else VOID, shares=shares)

    def handle(self, name: str) -> Code:
        callee = self.program.find(self.function, name)
        if callee is None and name not in TABLE:
            self.call(name, (), 1)
        count = len(callee.parameters) if callee else max(TABLE[name].least, 1)
        names = tuple(f"x{place + 1}" for place in range(count))
        return self.value(ir.Lambda(names, ir.Apply(ir.Name(name), tuple(map(ir.Name, names)))))

    def anonymous(self, node: ir.Lambda, parameters: list[Type]) -> tuple[Code, Type]:
        """The `lambda`, and what it returns. Octave captures values; Python would see changes."""
        header = [self.name_of(name) for name in node.parameters]
        outer = self.variables, self.from_zero, self.ends, self.handles
        self.variables = dict(self.variables)
        for name in sorted(
            ir.collect_names(node.body) & set(self.variables) - set(node.parameters)
        ):
            held = Code(self.name_of(name), self.variables[name])
            if self.usage.is_stored_from(self.statement, name):
                held = copied(held)
            if self.usage.is_assigned_from(self.statement, name):
                header.append(f"{self.name_of(name)}={held}")
        self.variables |= dict(zip(node.parameters, parameters, strict=True))
        self.from_zero, self.ends = self.from_zero - set(node.parameters), []
        self.handles = {name: v for name, v in self.handles.items() if name not in node.parameters}
        body = number_if_single(self.value(node.body))
        self.variables, self.from_zero, self.ends, self.handles = outer
        return Code(f"lambda {', '.join(header)}: {body}", FUNCTION, Level.LAMBDA), body.type

    def named_anonymous(self, name: str, node: ir.Lambda) -> Code:
        """One whose calls are all in sight, so that their shapes can be used."""
        start_serial = allocate_serial()
        known = self.program.signatures.get(node)
        parameters = (
            list(known.parameters) if known else [create_any_type() for _ in node.parameters]
        )
        code, result = self.anonymous(node, parameters)
        self.handles[name] = node, ReturnSummary((result,), start_serial, may_alias=True)
        return code

    def presence(self, name: str, *, given: bool = True) -> Code:
        if name not in self.function.parameters:
            raise UnsupportedError(
                f"`exist` of `{name}`, which is not a parameter, is not supported"
            )
        operator = "is not" if given else "is"
        return Code(f"{self.name_of(name)} {operator} None", BOOL_SCALAR, Level.COMPARISON)

    def optional_test(self, node: ir.Binary) -> Code | None:
        """`nargin < 3` as `c is None`, as long as nothing can have set `c` yet."""
        match node:
            case ir.Binary("<", ir.Name("nargin"), ir.Number(text)) if self.is_builtin("nargin"):
                numbered = {str(n): name for n, name in enumerate(self.function.parameters, 1)}
                if text in numbered and not self.usage.is_assigned_before(
                    self.statement, numbered[text]
                ):
                    return self.presence(numbered[text], given=False)
        return None

    def octave_has(self, quirk: Quirk) -> bool:
        return self.program.octave_has(quirk)


def _converted(arguments: list[Code], signature: Signature, *, guarded: bool) -> list[Code]:
    """Each argument in its parameter's form. A guard does that itself."""
    if guarded:
        return arguments
    converted = []
    for argument, parameter in zip(arguments, signature.parameters, strict=False):
        if parameter.form == "matrix":
            argument = matrix(argument)
        elif parameter.form == "number":
            argument = number_if_single(argument)
            inexact = argument.type.is_native or "int" in argument.type.kinds
            if inexact and not parameter.is_native:
                argument = replace(argument, text=f"np.float64({argument})", level=Level.ATOM)
        converted.append(argument)
    return converted
