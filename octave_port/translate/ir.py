"""Define the translator's intermediate representation: the subset of Octave that it supports."""

from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from typing import TypeAlias

from octave_port.errors import InputError


class UnsupportedError(InputError):
    """Source that is not translated. Callers fill in a missing `line` and `file`."""

    def __init__(self, reason: str, line: int = 0, file: str = "") -> None:
        super().__init__(reason)
        self.reason, self.line, self.file = reason, line, file

    def __str__(self) -> str:
        location = ":".join(str(part) for part in (self.file, self.line) if part)
        return f"{location}: {self.reason}" if location else self.reason


@dataclass(frozen=True)
class Number:
    """A number literal in its source spelling."""

    text: str


@dataclass(frozen=True)
class Text:
    """A string literal. Only a double-quoted one has had its escapes decoded."""

    value: str
    double_quoted: bool = False


@dataclass(frozen=True)
class Name:
    """A variable, or a call without arguments."""

    name: str


@dataclass(frozen=True)
class Colon:
    """A `:` that is an entire subscript."""


@dataclass(frozen=True)
class End:
    """An `end` inside an index."""


@dataclass(frozen=True)
class Ignored:
    """A `~` among the targets of an assignment."""


@dataclass(frozen=True)
class Unary:
    """A prefix operator or a transpose."""

    operator: str
    operand: "Expression"


@dataclass(frozen=True)
class Binary:
    """An arithmetic, comparison or logical operation."""

    operator: str
    left: "Expression"
    right: "Expression"


@dataclass(frozen=True)
class Range:
    """`start:stop` or `start:step:stop`."""

    start: "Expression"
    stop: "Expression"
    step: "Expression | None" = None


@dataclass(frozen=True)
class Apply:
    """An index if `base` is a variable, and otherwise a call."""

    base: "Expression"
    arguments: tuple["Expression", ...]


@dataclass(frozen=True)
class Literal:
    """A matrix literal."""

    rows: tuple[tuple["Expression", ...], ...]


@dataclass(frozen=True)
class Handle:
    """`@name`."""

    name: str


@dataclass(frozen=True, eq=False)
class Lambda:
    """An anonymous function."""

    parameters: tuple[str, ...]
    body: "Expression"


Expression: TypeAlias = (
    Number | Text | Name | Colon | End | Ignored | Unary | Binary | Range | Apply | Literal
) | (Handle | Lambda)


@dataclass(eq=False, kw_only=True)
class Statement:
    """An element of a block, which starts on `line`."""

    line: int
    # The comment that follows the statement on its line.
    trailing_comment: str = ""


Block: TypeAlias = list[Statement]


@dataclass(eq=False)
class Comment(Statement):
    """One line of comment, or a blank line if `text` is None."""

    text: str | None


@dataclass(eq=False)
class Assign(Statement):
    """`target = value`, or `[targets] = value`."""

    targets: tuple[Expression, ...]
    value: Expression


@dataclass(eq=False)
class Evaluate(Statement):
    """An expression statement."""

    value: Expression
    prints: bool


@dataclass(eq=False)
class Branch(Statement):
    """A clause of an `if` or a `switch`. With no `tests`, it is the `else` or `otherwise`."""

    tests: tuple[Expression, ...]
    body: Block


@dataclass(eq=False)
class If(Statement):
    branches: list[Branch]


@dataclass(eq=False)
class Switch(Statement):
    subject: Expression
    branches: list[Branch]


@dataclass(eq=False)
class For(Statement):
    variable: str
    values: Expression
    body: Block


@dataclass(eq=False)
class While(Statement):
    condition: Expression
    body: Block


@dataclass(eq=False)
class Jump(Statement):
    """`break`, `continue` or `return`."""

    keyword: str


@dataclass(eq=False)
class Function:
    """A main function or a local function."""

    name: str
    parameters: tuple[str, ...]
    outputs: tuple[str, ...]
    line: int
    body: Block = field(default_factory=list)
    # The comments above the `function` line.
    preamble: list[str] = field(default_factory=list)


def _iterate_children(node: object) -> Iterator[object]:
    if isinstance(node, list | tuple):
        yield from node
    elif isinstance(node, Expression | Statement):
        yield from (getattr(node, node_field.name) for node_field in fields(node))


def walk(root: object) -> Iterator[Expression | Statement]:
    """Yield each statement and expression under `root`, in source order."""
    pending = [root]
    while pending:
        node = pending.pop()
        if isinstance(node, Expression | Statement):
            yield node
        pending.extend(reversed(list(_iterate_children(node))))


def collect_names(root: object) -> set[str]:
    """Return the names and handle names under `root`."""
    return {node.name for node in walk(root) if isinstance(node, Name | Handle)}
