"""Define the nodes of the syntax tree.

A node spans `text[node.start : node.end]` of the parsed text. The span of an expression excludes
the parentheses around it, and that of a statement excludes its `,` or `;`. Nodes compare and hash
by identity; `traversal.flatten_tree` compares structure. Operators have their standard spelling
(`!`, `!=`, `^`). A chain of operators can make a tree arbitrarily deep, so traverse it with
`traversal.walk` rather than by recursion.
"""

from dataclasses import dataclass, field
from typing import Literal, TypeVar, dataclass_transform

from octave_port.syntax.lexing.literals import evaluate_number
from octave_port.syntax.lexing.tokens import Token
from octave_port.syntax.source import LineIndex, OctaveSyntaxError

_T = TypeVar("_T")


@dataclass_transform(eq_default=False, field_specifiers=(field,))
def _define_node(node_class: type[_T]) -> type[_T]:
    """Return `node_class` as a dataclass with only `__init__` generated, which imports faster.

    A field with `compare=False` is layout or a cross-reference, and is not traversed.
    """
    return dataclass(eq=False, repr=False)(node_class)


@_define_node
class Node:
    """A construct that spans the offsets from `start` up to `end`."""

    start: int = field(default=0, kw_only=True, compare=False)
    end: int = field(default=0, kw_only=True, compare=False)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.start}:{self.end}>"


class Expression(Node):
    """A node that has a value or is the target of an assignment."""

    is_parenthesized = False


class Statement(Node):
    """An element of a body, including a comment or a blank line."""


@_define_node
class Number(Expression):
    """A number literal in its source spelling."""

    text: str

    @property
    def value(self) -> int | float | complex:
        return evaluate_number(self.text)


@_define_node
class String(Expression):
    """A string literal or a command's word, with escapes decoded. `quote` is `'` or `"`."""

    value: str
    quote: str = "'"


@_define_node
class Name(Expression):
    """An identifier, which is a variable or a function."""

    name: str


class Colon(Expression):
    """A `:` that is an entire subscript."""


class End(Expression):
    """An `end` inside an index."""


class Placeholder(Expression):
    """A `~` among the targets of an assignment."""


@_define_node
class Prefix(Expression):
    """`+`, `-`, `!`, `++` or `--` before its operand."""

    operator: str
    operand: Expression


@_define_node
class Postfix(Expression):
    """`'`, `.'`, `++` or `--` after its operand."""

    operator: str
    operand: Expression


@_define_node
class Binary(Expression):
    """An arithmetic, comparison or logical operation."""

    operator: str
    left: Expression
    right: Expression


@_define_node
class Range(Expression):
    """`first:limit` or `first:step:limit`."""

    first: Expression
    step: Expression | None
    limit: Expression


@_define_node
class Index(Expression):
    """`base(arguments)`: a call or an index, depending on whether `base` is a variable."""

    base: Expression
    arguments: list[Expression]


@_define_node
class CellIndex(Expression):
    """`base{arguments}`."""

    base: Expression
    arguments: list[Expression]


@_define_node
class Field(Expression):
    """`base.name`."""

    base: Expression
    name: str


@_define_node
class DynamicField(Expression):
    """`base.(name)`."""

    base: Expression
    name: Expression


@_define_node
class Matrix(Expression):
    """`[...]`, without its empty rows."""

    rows: list[list[Expression]]


@_define_node
class Cell(Expression):
    """`{...}`, without its empty rows."""

    rows: list[list[Expression]]


@_define_node
class FunctionHandle(Expression):
    """`@name`. The name can contain dots."""

    name: str


@_define_node
class Parameter(Node):
    """A parameter or output of a function, or a declared variable. `name` can be `~`."""

    name: str
    default: Expression | None = None


@_define_node
class AnonymousFunction(Expression):
    """`@(parameters) body`."""

    parameters: list[Parameter]
    body: Expression


@_define_node
class Assignment(Expression):
    """`target = value`, or an operator such as `+=`. MATLAB's `f(Name=value)` is also one."""

    target: Expression
    operator: str
    value: Expression


@_define_node
class MultipleAssignment(Expression):
    """`[targets] = value`."""

    targets: list[Expression]
    value: Expression


@_define_node
class MetaclassQuery(Expression):
    """`?class_name`."""

    class_name: str


@_define_node
class SuperclassReference(Expression):
    """`base@class_name`, which calls a method or the constructor of a superclass."""

    base: Expression
    class_name: str


@_define_node
class InvalidExpression(Expression):
    """The `tokens` of a block header that has a syntax error."""

    error: OctaveSyntaxError = field(compare=False)
    tokens: list[Token] = field(compare=False)


@_define_node
class InvalidStatement(Statement):
    """The `tokens` of a statement that has a syntax error; none for a missing `end`."""

    error: OctaveSyntaxError = field(compare=False)
    tokens: list[Token] = field(compare=False)


@_define_node
class Comment(Statement):
    """The `text` after `%`, `#` or `...`, or the lines between the markers of a block comment.

    A `trailing` comment follows code on its line. An `inner` one is inside the preceding
    statement, or inside the header of the block whose body it starts.
    """

    text: str
    kind: Literal["line", "block", "continuation"] = field(default="line", compare=False)
    position: Literal["own_line", "trailing", "inner"] = field(default="own_line", compare=False)


class BlankLine(Statement):
    """An empty line between statements."""


@_define_node
class ExpressionStatement(Statement):
    """An expression or assignment. It `prints` its result, if any, unless `;` follows it."""

    expression: Expression
    prints: bool


@_define_node
class Command(Statement):
    """A call in command syntax, such as `hold on`."""

    function: Name
    arguments: list[String]
    prints: bool


@_define_node
class Jump(Statement):
    """`break`, `continue` or `return`."""

    keyword: str


@_define_node
class Declaration(Statement):
    """`global` or `persistent`, with an optional initial value for each variable."""

    keyword: str
    variables: list[Parameter]


@_define_node
class Clause(Node):
    """An `if`, `elseif` or `case` clause, or with no `test` an `else` or `otherwise` clause."""

    test: Expression | None
    body: list[Statement]


@_define_node
class If(Statement):
    """An `if` statement."""

    clauses: list[Clause]


@_define_node
class Switch(Statement):
    """A `switch`. Its `preamble` has the comments and blank lines before the first clause."""

    subject: Expression
    preamble: list[Statement]
    clauses: list[Clause]


@_define_node
class For(Statement):
    """A `for` or `parfor` loop. The `target` of `for [value, key] = s` is a `Matrix`."""

    keyword: str
    target: Expression
    values: Expression
    max_workers: Expression | None
    body: list[Statement]


@_define_node
class While(Statement):
    """A `while` loop."""

    condition: Expression
    body: list[Statement]


@_define_node
class DoUntil(Statement):
    """A `do` loop."""

    body: list[Statement]
    condition: Expression


@_define_node
class Try(Statement):
    """A `try` statement. `handler` is None if there is no `catch`."""

    body: list[Statement]
    error_variable: Name | None
    handler: list[Statement] | None


@_define_node
class UnwindProtect(Statement):
    """An `unwind_protect` statement."""

    body: list[Statement]
    cleanup: list[Statement]


@_define_node
class Validation(Statement):
    """`name (dimensions) class_name {validators} = default` in `arguments` or `properties`.

    `name` can contain dots. For `options.?Class` it is `options.?`.
    """

    name: str
    dimensions: list[Expression]
    class_name: str
    validators: list[Expression]
    default: Expression | None


@_define_node
class KeywordBlock(Statement):
    """An `arguments`, `properties`, `methods`, `events`, `enumeration` or `spmd` block."""

    keyword: str
    attributes: list[Expression]
    body: list[Statement]


@_define_node
class ClassDefinition(Statement):
    """A `classdef` block."""

    attributes: list[Expression]
    name: str
    superclasses: list[str]
    body: list[Statement]


@_define_node
class Function(Statement):
    """A function definition. Nested functions are statements of its `body`.

    Without an `end`, it extends to the next function or to the end of the file.
    """

    outputs: list[Parameter]
    # Empty if a syntax error in the header precedes the name.
    name: str
    parameters: list[Parameter]
    body: list[Statement]
    has_end: bool = False
    header_end: int = field(default=0, compare=False)
    # The comments above the `function` line. They are also statements of the preceding body.
    leading_comments: list[Comment] = field(default_factory=list, compare=False)
    # The first syntax error in the span. If there is none, the span is a valid function file.
    error: OctaveSyntaxError | None = field(default=None, compare=False)


@_define_node
class Module(Node):
    """A parsed file. Local functions are statements of its `body`."""

    body: list[Statement]
    text: str = field(compare=False)
    tokens: list[Token] = field(compare=False)
    lines: LineIndex = field(compare=False)
    # All functions in source order, including nested functions and methods.
    functions: list[Function] = field(compare=False)
    errors: list[OctaveSyntaxError] = field(compare=False)

    @property
    def main_function(self) -> Function | None:
        """The function that the file starts with, or None for a script or a class."""
        code = (node for node in self.body if not isinstance(node, Comment | BlankLine))
        first_statement = next(code, None)
        return first_statement if isinstance(first_statement, Function) else None

    def get_line(self, node: Node | Token) -> int:
        """Return the 1-based number of the line on which `node` starts."""
        return self.lines.get_line(node.start)

    def get_text(self, node: Node) -> str:
        """Return the source text that `node` spans."""
        return self.text[node.start : node.end]
