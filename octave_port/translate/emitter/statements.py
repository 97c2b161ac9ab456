"""The statements of one function, followed in order while the variables' types are tracked."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import TypeAlias

from octave_port.translate import ir
from octave_port.translate.analysis.signature import ReturnSummary, Signature
from octave_port.translate.analysis.sizes import ONE, allocate_serial
from octave_port.translate.analysis.types import (
    BOOL_SCALAR,
    EMPTY,
    Type,
    create_any_type,
    erase_new_symbols,
    join_types,
    widen_type,
)
from octave_port.translate.analysis.version_differences import Quirk
from octave_port.translate.emitter.assignments import Assignments
from octave_port.translate.emitter.comments import comment
from octave_port.translate.emitter.context import ProgramContext
from octave_port.translate.ir import UnsupportedError
from octave_port.translate.limits import MAX_BRANCHES
from octave_port.translate.specializers.code import (
    Code,
    Level,
    infix,
    matrix,
    number_if_single,
    numeric,
)
from octave_port.translate.specializers.operators import binary

Variables: TypeAlias = dict[str, Type]


@dataclass
class _Loop:
    """The variables at each `break` and each `continue`."""

    breaks: list[Variables] = field(default_factory=list)
    continues: list[Variables] = field(default_factory=list)


def _merged(paths: Sequence[Variables]) -> Variables:
    """A variable that only some paths set is kept: on the others Python raises, as Octave does."""
    names = dict.fromkeys(name for path in paths for name in path)
    return {
        name: reduce(join_types, (path[name] for path in paths if name in path)) for name in names
    }


def indented(lines: Iterable[str]) -> list[str]:
    body = [f"    {line}" if line else "" for line in lines]
    has_code = any(line.strip() and not line.lstrip().startswith("#") for line in body)
    return body if has_code else [*body, "    pass"]


class Statements(Assignments):
    def __init__(self, program: ProgramContext, function: ir.Function) -> None:
        super().__init__(program, function)
        self.reachable = True
        self.loops: list[_Loop] = []
        self.exits: list[Variables] = []

    def body(self, block: ir.Block, signature: Signature) -> tuple[list[str], ReturnSummary]:
        start_serial = allocate_serial()
        parameters = self.function.parameters
        self.variables = {name: create_any_type() for name in parameters}
        self.variables |= dict(zip(parameters, signature.parameters, strict=False))
        lines: list[str] = []
        for statement in block:
            self.statement = statement
            lines += self.preparations(statement) + self.block([statement])
        if self.reachable:
            lines += [line for line in self.leave() if line != "return"]
        if self.counts_arguments:
            lines.insert(0, f"nargin = rt.nargin({', '.join(map(self.name_of, parameters))})")
        final = _merged(self.exits)
        for name in self.function.outputs:
            if self.exits and name not in final:
                raise UnsupportedError(f"the output `{name}` is never set", self.function.line)
        outputs = tuple(final.get(name) or create_any_type() for name in self.function.outputs)
        may_alias = any(
            name in self.borrowed or name in parameters for name in self.function.outputs
        )
        return lines, ReturnSummary(outputs, start_serial, may_alias)

    def leave(self) -> list[str]:
        self.exits.append(dict(self.variables))
        return [f"return {', '.join(map(self.name_of, self.function.outputs))}".rstrip()]

    def block(self, block: ir.Block) -> list[str]:
        lines: list[str] = []
        for statement in block:
            self.statement = statement
            try:
                self.program.count_reading(statement)
                written = self.translate(statement)
            except UnsupportedError as error:
                error.line = error.line or self.statement.line
                raise
            if statement.trailing_comment:
                written[-1] += f"  {comment(statement.trailing_comment)}"
            lines += written
        return lines

    def translate(self, statement: ir.Statement) -> list[str]:
        match statement:
            case ir.Comment(text):
                return ["" if text is None else comment(text)]
            case ir.Assign():
                return self.assign(statement)
            case ir.Evaluate():
                return self.evaluate(statement)
            case ir.If(branches):
                return self.choose(branches, self.test)
            case ir.Switch():
                return self.switch(statement)
            case ir.For():
                return self.for_(statement)
            case ir.While():
                return self.while_(statement)
        assert isinstance(statement, ir.Jump)
        return self.jump(statement.keyword)

    def evaluate(self, statement: ir.Evaluate) -> list[str]:
        node = statement.value
        result = self.results(node, 0)
        if result.text.startswith("raise "):
            self.reachable = False
        if isinstance(result, Code) and result.type.form == "void":
            return [result.text]
        is_variable = isinstance(node, ir.Name) and node.name in self.variables
        if self.usage.mention_counts["ans"] and not is_variable:
            return self.set_variable("ans", self.value(node))
        if len(sized := self.builtin_arguments(node, "size")) == 1:
            text = f"{matrix(self.value(sized[0])).atom}.shape"
        else:
            text = self.value(node).text
        return [f"print({text})" if statement.prints else text]

    def jump(self, word: str) -> list[str]:
        lines = [word]
        if word == "return":
            lines = self.leave()
        elif not self.loops:
            raise UnsupportedError(f"`{word}` outside a loop is not supported")
        else:
            loop = self.loops[-1]
            (loop.breaks if word == "break" else loop.continues).append(dict(self.variables))
        self.reachable = False
        return lines

    def choose(self, branches: list[ir.Branch], test: Callable[[ir.Expression], Code]) -> list[str]:
        if len(branches) > MAX_BRANCHES:
            raise UnsupportedError(f"this has more than {MAX_BRANCHES} branches")
        before, reachable = self.variables, self.reachable
        lines: list[str] = []
        paths = [before] if not branches or branches[-1].tests else []
        for branch in branches:
            self.variables, self.reachable, self.statement = dict(before), True, branch
            if branch.tests:
                tests = map(test, branch.tests)
                either = reduce(lambda a, b: infix(a, "or", b, Level.OR, BOOL_SCALAR), tests)
                lines.append(f"{'elif' if lines else 'if'} {either}:")
            else:
                lines.append("else:" if lines else "if True:")
            lines += indented(self.block(branch.body))
            if self.reachable:
                paths.append(self.variables)
        self.reachable = reachable and bool(paths)
        self.variables = _merged(paths) if paths else self.variables
        return lines or ["pass"]

    def switch(self, statement: ir.Switch) -> list[str]:
        subject = number_if_single(self.value(statement.subject))

        def matches(node: ir.Expression) -> Code:
            label = number_if_single(self.value(node))
            if "text" in (subject.type.form, label.type.form):
                if subject.type.form != label.type.form:
                    raise UnsupportedError(
                        "a `switch` that mixes text and numbers is not supported"
                    )
                return infix(subject, "==", label, Level.COMPARISON, BOOL_SCALAR)
            if subject.type.form == label.type.form == "number":
                return binary("==", subject, label)
            return Code(f"np.array_equal({matrix(subject)}, {matrix(label)})", BOOL_SCALAR)

        return self.choose(statement.branches, matches)

    def while_(self, statement: ir.While) -> list[str]:
        endless = statement.condition in (ir.Name("true"), ir.Number("1"))

        def header() -> str:
            self.statement = statement
            return "while True:" if endless else f"while {self.test(statement.condition)}:"

        return self.loop(header, statement.body, runs_once=False, endless=endless)

    def for_(self, statement: ir.For) -> list[str]:
        name, node = statement.variable, statement.values
        while isinstance(node, ir.Literal) and [len(row) for row in node.rows] == [1]:
            node = node.rows[0][0]
        run = self.progression(node).run if isinstance(node, ir.Range) else None
        from_zero = run is not None and self.usage.can_count_from_zero(statement)
        values = matrix(numeric(self.value(node)))
        if run:
            source = f"range({run.arguments(-from_zero)})"
        else:
            source = self.columns_of(self.owned(values, name))
        runs_once = values.type.is_nonempty
        lines = []
        if not runs_once and self.usage.is_read_after(statement):
            # A loop over nothing leaves its variable empty.
            lines = self.set_variable(name, Code("np.zeros((1, 0))", replace(EMPTY, rows=ONE)))

        def header() -> str:
            known = values.type
            if run:
                element = run.element
                if from_zero:
                    self.from_zero.add(name)
                    element = replace(
                        element,
                        symbolic_bound=element.value - 1,
                        low=element.low - 1,
                        high=element.high - 1,
                    )
            else:
                element = (
                    known.as_element() if known.rows == ONE else known.as_matrix(known.rows, ONE)
                )
            self.variables[name] = element
            self.borrowed.add(name)
            return f"for {self.name_of(name)} in {source}:"

        own = None if self.usage.is_read_after(statement) else name
        lines += self.loop(header, statement.body, runs_once=runs_once, own=own)
        self.from_zero.discard(name)
        if own:
            self.variables.pop(own, None)
        return lines

    def columns_of(self, values: Code) -> str:
        if values.type.rows == ONE:
            return f"{values.atom}.flat"
        if values.type.rows.lower_bound < 1 and self.octave_has(Quirk.LOOP_OVER_NO_ROWS_IS_SKIPPED):
            return f"rt.columns_of_octave7({values})"
        return f"{values.atom}.T[:, :, None]"

    def loop(
        self,
        header: Callable[[], str],
        body: ir.Block,
        *,
        runs_once: bool,
        endless: bool = False,
        own: str | None = None,
    ) -> list[str]:
        """Read the body until the types at its top cover those at its bottom.

        `own` is a variable that the header sets and that is used nowhere else.
        """
        start_serial, head, reachable = allocate_serial(), self.variables, self.reachable
        exits = len(self.exits)
        while True:
            del self.exits[exits:]
            self.variables, self.reachable = dict(head), True
            self.loops.append(loop := _Loop())
            lines = [header(), *indented(self.block(body))]
            self.loops.pop()
            ends = [*loop.continues, *([self.variables] if self.reachable else [])]
            wider = head | {
                name: widen_type(head[name], known, start_serial)
                if name in head
                else erase_new_symbols(known, start_serial)
                for name, known in _merged(ends).items()
                if name != own
            }
            if wider == head:
                break
            head = wider
        paths = [*loop.breaks, *([] if endless else ends if runs_once else [head])]
        self.reachable = reachable and bool(paths)
        self.variables = _merged(paths) if paths else self.variables
        return lines
