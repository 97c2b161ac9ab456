"""Print statements and files, with one statement on each line."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from octave_port.syntax import nodes
from octave_port.syntax.lexing.literals import quote_string
from octave_port.syntax.nodes import Expression, Statement
from octave_port.syntax.printing.expressions import format_expression

_INDENT = "  "
_BARE_WORD = re.compile(r"-?[A-Za-z0-9_]+(?:[-./][A-Za-z0-9_]+)*")


def format_source(root: nodes.Module | Statement, *, parenthesize: bool = False) -> str:
    """Return source text that parses to a tree equal to `root`.

    With `parenthesize`, every operation is in parentheses. An error node raises its syntax error.
    """
    lines: list[str] = []
    body = root.body if isinstance(root, nodes.Module) else [root]
    # An entry has a depth, and a line or a statement that has yet to be expanded to lines.
    pending: list[tuple[int, str | Statement]] = [(0, node) for node in reversed(body)]
    printer = _StatementPrinter(parenthesize)
    ends_with_code = False
    while pending:
        depth, entry = pending.pop()
        if isinstance(entry, str):
            lines.append(_INDENT * depth + entry if entry else "")
            ends_with_code = bool(entry)
        elif isinstance(entry, nodes.Comment):
            if ends_with_code and entry.position == "trailing" and entry.kind != "block":
                lines[-1] += f" {_format_comment(entry)}"
            else:
                lines.append(_INDENT * depth + _format_comment(entry))
            ends_with_code = False
        else:
            for part in reversed(list(printer.expand_statement(entry))):
                if isinstance(part, str):
                    pending.append((depth, part))
                else:
                    pending += [(depth + 1, node) for node in reversed(part)]
    return "".join(f"{line}\n" for line in lines)


def _format_comment(comment: nodes.Comment) -> str:
    if comment.kind == "block":
        return f"%{{\n{comment.text}%}}"
    # The text of a continuation must not open a block comment.
    return f"% {comment.text}" if comment.text.rstrip(" \t") == "{" else f"%{comment.text}"


def _format_word(word: nodes.String) -> str:
    return word.value if _BARE_WORD.fullmatch(word.value) else quote_string(word.value, "'")


class _StatementPrinter:
    def __init__(self, parenthesize: bool) -> None:
        self.format_expression = partial(format_expression, parenthesize=parenthesize)

    def format_list(self, items: Iterable[Expression | nodes.Parameter]) -> str:
        return ", ".join(map(self.format_expression, items))

    def format_attributes(self, attributes: list[Expression]) -> str:
        return f" ({self.format_list(attributes)})" if attributes else ""

    def expand_statement(self, node: Statement) -> Iterator[str | Sequence[Statement]]:
        """Yield the lines of `node`, and between them its bodies."""
        match node:
            case nodes.BlankLine():
                yield ""
            case nodes.ExpressionStatement(expression, prints):
                yield self.format_expression(expression) + ("" if prints else ";")
            case nodes.Command(function, arguments, prints):
                words = " ".join(map(_format_word, arguments)) or "''"
                yield f"{function.name} {words}" + ("" if prints else ";")
            case nodes.Jump(keyword):
                yield f"{keyword};"
            case nodes.Declaration(keyword, variables):
                yield f"{keyword} {' '.join(map(self.format_expression, variables))};"
            case nodes.Validation():
                yield self.format_validation(node)
            case nodes.DoUntil(body, condition):
                yield from ("do", body, f"until {self.format_expression(condition)}")
            case nodes.Function():
                yield from (self.format_signature(node), node.body)
                if node.has_end:
                    yield "end"
            case nodes.InvalidStatement(error):
                raise error
            case _:
                yield from self.expand_block(node)
                yield "end"

    def expand_block(self, node: Statement) -> Iterator[str | Sequence[Statement]]:
        """Yield the lines and bodies of the block `node`, without its `end`."""
        match node:
            case nodes.If(clauses):
                yield from self.expand_clauses(clauses[:1], "if", "else")
                yield from self.expand_clauses(clauses[1:], "elseif", "else")
            case nodes.Switch(subject, preamble, clauses):
                yield from (f"switch {self.format_expression(subject)}", preamble)
                yield from self.expand_clauses(clauses, "case", "otherwise")
            case nodes.For(keyword, target, values, max_workers, body):
                header = f"{self.format_expression(target)} = {self.format_expression(values)}"
                if max_workers:
                    header = f"({header}, {self.format_expression(max_workers)})"
                yield from (f"{keyword} {header}", body)
            case nodes.While(condition, body):
                yield from (f"while {self.format_expression(condition)}", body)
            case nodes.Try(body, error_variable, handler):
                yield from ("try", body)
                if handler is not None:
                    yield f"catch {error_variable.name}" if error_variable else "catch"
                    yield handler
            case nodes.UnwindProtect(body, cleanup):
                yield from ("unwind_protect", body, "unwind_protect_cleanup", cleanup)
            case nodes.KeywordBlock(keyword, attributes, body):
                yield from (keyword + self.format_attributes(attributes), body)
            case nodes.ClassDefinition(attributes, name, superclasses, body):
                parents = f" < {' & '.join(superclasses)}" if superclasses else ""
                yield from (f"classdef{self.format_attributes(attributes)} {name}{parents}", body)
            case _:
                raise TypeError(f"cannot print a node of type {type(node).__name__}")

    def expand_clauses(
        self, clauses: list[nodes.Clause], keyword: str, default_keyword: str
    ) -> Iterator[str | Sequence[Statement]]:
        for clause in clauses:
            test = clause.test
            yield f"{keyword} {self.format_expression(test)}" if test else default_keyword
            yield clause.body

    def format_signature(self, function: nodes.Function) -> str:
        outputs = self.format_list(function.outputs)
        if len(function.outputs) > 1:
            outputs = f"[{outputs}]"
        assignment = f"{outputs} = " if outputs else ""
        return f"function {assignment}{function.name}({self.format_list(function.parameters)})"

    def format_validation(self, node: nodes.Validation) -> str:
        text = node.name + self.format_attributes(node.dimensions)
        if node.class_name:
            text += f" {node.class_name}"
        if node.validators:
            text += f" {{{self.format_list(node.validators)}}}"
        return f"{text} = {self.format_expression(node.default)}" if node.default else text
