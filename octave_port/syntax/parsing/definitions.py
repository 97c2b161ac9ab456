"""Parse files, functions, classes and `arguments` blocks."""

from itertools import pairwise, takewhile

from octave_port.syntax import nodes
from octave_port.syntax.lexing.tokens import VALIDATION_BLOCK_KEYWORDS, Token
from octave_port.syntax.nodes import Function, Statement
from octave_port.syntax.parsing.statements import StatementParser
from octave_port.syntax.source import ErrorKind, OctaveSyntaxError

_FUNCTION_END_KEYWORDS = ("end", "endfunction")


class FileParser(StatementParser):
    """The grammar of a file."""

    # Whether `function` inside `if` or another block is a definition, or reveals a missing `end`.
    allows_functions_in_blocks = False

    def __init__(self, text: str, tokens: list[Token], *, is_tolerant: bool) -> None:
        super().__init__(text, tokens, is_tolerant=is_tolerant)
        self.functions: list[Function] = []
        self._is_in_function = False
        self._has_function_end = False

    def parse_file(self) -> list[Statement]:
        """Return the top-level statements."""
        body: list[Statement] = []
        while True:
            body += (statements := self._parse_statements_and_functions())
            if self.token.kind == "end_of_file":
                return body
            keyword = self.token
            body.append(self.skip_statement(self.build_token_error("`function`"), self.index))
            tail = list(takewhile(_is_not_function, reversed(statements)))
            if len(tail) < len(statements) and not all(map(_is_layout, tail)):
                self._extend_function(body, len(body) - len(tail) - 2, keyword)

    def parse_body(self) -> list[Statement]:
        if self.allows_functions_in_blocks:
            return self._parse_statements_and_functions()
        return self.parse_statements()

    def _parse_statements_and_functions(self) -> list[Statement]:
        """Return the statements and functions before the next block terminator."""
        body = self.parse_statements()
        while self.symbol == "function":
            body += self._parse_functions(body)
            body += self.parse_statements()
        return body

    def _parse_functions(self, preceding_body: list[Statement]) -> list[Statement]:
        """Return the function at the current token, and its successors if it has no `end`.

        Whether a second `function` is nested in the first is unknown until the first is closed,
        so open functions stay on a stack, and those that are never closed become siblings.
        """
        was_in_function, self._is_in_function = self._is_in_function, True
        error_count = len(self.errors)
        stack = [self._parse_function_header(preceding_body)]
        statements: list[Statement] = []
        while stack:
            function = stack[-1]
            function.body += self.parse_statements()
            function.end = self.token.start
            if self.symbol in _FUNCTION_END_KEYWORDS:
                try:
                    self.check_block_depth(len(stack) - 1)
                except OctaveSyntaxError as error:
                    statements.append(self.skip_statement(error, self.index))
                    break
                function.end = self.advance().end
                function.has_end = self._has_function_end = True
                stack.pop()
                (stack[-1].body if stack else statements).append(function)
            elif self.symbol == "function":
                is_indented = self._get_column(self.token) > self._get_column(function)
                if len(self.errors) > error_count and not is_indented:
                    break
                stack.append(self._parse_function_header(function.body))
            elif self.token.kind == "end_of_file":
                break
            else:
                function.body.append(self.skip_statement(self.build_token_error(), self.index))
        self._is_in_function = was_in_function
        is_valid = len(self.errors) == error_count
        siblings = [node for unclosed in stack for node in _hoist_inner_functions(unclosed)]
        if stack and is_valid and self._has_function_end:
            line = self.lines.get_line(stack[-1].start)
            expected = f"the `end` of the `function` on line {line}"
            kind = ErrorKind.INCONSISTENT_FUNCTION_ENDS
            statements.append(self.report_omission(self.build_token_error(expected, kind)))
        if stack and not statements:
            self.end = self.token.start
        return siblings + statements

    def _get_column(self, node: nodes.Node | Token) -> int:
        return self.lines.get_column(node.start)

    def _parse_function_header(self, preceding_body: list[Statement]) -> Function:
        """Return a function with an empty body, or with an error node if its header is invalid."""
        first_index = self.index
        function = Function([], "", [], [], start=self.advance().start)
        for node in takewhile(_is_layout, reversed(preceding_body)):
            if isinstance(node, nodes.Comment) and node.position == "own_line":
                function.leading_comments.append(node)
        function.leading_comments.reverse()
        self.functions.append(function)
        try:
            self._parse_signature(function)
        except OctaveSyntaxError as error:
            invalid = self.skip_statement(error, first_index)
            function.body.append(invalid)
            function.name = function.name or _guess_function_name(invalid.tokens)
        function.header_end = self.end
        return function

    def _parse_signature(self, function: Function) -> None:
        if self.accept_symbol("["):
            while not self.accept_symbol("]"):
                if not (self.accept_symbol(",") or self.accept_symbol(";")):
                    function.outputs.append(self._parse_output())
            self.expect_symbol("=")
        elif self.token.kind == "name" and self.peek_token().symbol == "=":
            function.outputs.append(self._parse_output())
            self.advance()
        function.name = self.expect_qualified_name()
        if self.accept_symbol("("):
            self.parse_parameters(function.parameters)

    def _parse_output(self) -> nodes.Parameter:
        start = self.token.start
        return nodes.Parameter(self.expect_name(), start=start, end=self.end)

    def _extend_function(self, body: list[Statement], index: int, stray_keyword: Token) -> None:
        """Move the rest of `body` into the function at `index`, if an extra `end` closed it early.

        That is assumed if its `end` is indented, and `stray_keyword` is not.
        """
        function = body[index]
        assert isinstance(function, Function)
        if self._get_column(stray_keyword) > self._get_column(function):
            return
        end_line = self.text[function.end - self.lines.get_column(function.end) : function.end]
        if len(end_line) - len(end_line.lstrip()) > self._get_column(function):
            function.body += body[index + 1 :]
            function.end = self.end
            del body[index + 1 :]

    def parse_definition_block(self, opening: Token) -> Statement:
        first_index = self.index
        block: nodes.ClassDefinition | nodes.KeywordBlock
        if opening.symbol == "classdef":
            block = nodes.ClassDefinition([], "", [], [])
        else:
            block = nodes.KeywordBlock(opening.symbol, [], [])
        try:
            if self.accept_symbol("("):
                block.attributes = self.parse_arguments(")")
            if isinstance(block, nodes.ClassDefinition):
                block.name = self.expect_qualified_name()
                while self.accept_symbol("&" if block.superclasses else "<"):
                    block.superclasses.append(self.expect_qualified_name())
        except OctaveSyntaxError as error:
            block.attributes = [self.skip_header(error, first_index)]
        if opening.symbol in VALIDATION_BLOCK_KEYWORDS:
            block.body = self.parse_statements(self._parse_validation)
        elif opening.symbol == "methods" and not self._is_in_function:
            block.body = self._parse_statements_and_functions()
        else:
            block.body = self.parse_statements()
        self.close_block(opening, block.body)
        return block

    def _parse_validation(self) -> Statement:
        validation = nodes.Validation(self.expect_qualified_name(), [], "", [], None)
        if self.accept_symbol("."):
            self.expect_symbol("?")
            validation.name += ".?"
        if self.accept_symbol("("):
            validation.dimensions = self.parse_arguments(")")
        if self.token.kind == "name":
            validation.class_name = self.expect_qualified_name()
        if self.accept_symbol("{"):
            validation.validators = self.parse_arguments("}")
        if self.accept_symbol("="):
            validation.default = self.parse_expression()
        if not (validation.default and self.token.kind == "name"):
            self.expect_statement_end()
        return validation


def _hoist_inner_functions(function: Function) -> list[Statement]:
    """Cut `function`, which has no `end`, before the first function in its body.

    Return it, followed by the rest of that body.
    """
    body = list(takewhile(_is_not_function, function.body))
    if siblings := function.body[len(body) :]:
        function.body, function.end = body, siblings[0].start
    return [function, *siblings]


def _is_not_function(node: Statement) -> bool:
    return not isinstance(node, Function)


def _is_layout(node: Statement) -> bool:
    return isinstance(node, nodes.Comment | nodes.BlankLine)


def _guess_function_name(header_tokens: list[Token]) -> str:
    """Return the first name that follows `=` or precedes `(` in an invalid header, or ''."""
    for previous, token in pairwise(header_tokens):
        if previous.symbol == "=" and token.kind == "name":
            return token.text
        if previous.kind == "name" and token.symbol == "(":
            return previous.text
    return ""
