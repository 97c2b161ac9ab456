"""Parse simple statements and control flow."""

from abc import abstractmethod

from octave_port.syntax import nodes
from octave_port.syntax.lexing.tokens import JUMP_KEYWORDS, Token
from octave_port.syntax.nodes import Expression, Statement
from octave_port.syntax.parsing.blocks import BlockParser
from octave_port.syntax.source import ErrorKind, OctaveSyntaxError


class StatementParser(BlockParser):
    """The grammar of statements other than definitions."""

    @abstractmethod
    def parse_body(self) -> list[Statement]:
        """Return the statements of a control-flow block."""

    @abstractmethod
    def parse_definition_block(self, opening: Token) -> Statement:
        """Return the `classdef` or other keyword block that `opening` starts."""

    def parse_statement(self) -> Statement:
        if self.token.kind != "keyword":
            statement = self._parse_simple_statement()
        elif self.symbol in JUMP_KEYWORDS:
            statement = nodes.Jump(self.advance().symbol)
        elif self.symbol in ("global", "persistent"):
            statement = self._parse_declaration()
        else:
            self.check_block_depth(self.block_depth + 1)
            self.block_depth += 1
            statement = self._parse_block_statement(self.advance())
            self.block_depth -= 1
            return statement
        self.expect_statement_end()
        return statement

    def _parse_simple_statement(self) -> Statement:
        token = self.token
        if token.kind != "name" or self.peek_token().kind not in ("word", "string"):
            return nodes.ExpressionStatement(self.parse_expression(), self.symbol != ";")
        function = nodes.Name(self.advance().text, start=token.start, end=token.end)
        arguments = []
        while self.token.kind in ("word", "string"):
            word = self.advance()
            # Octave drops an empty word, as in `disp ''`.
            if word.value or word.kind == "string":
                arguments.append(nodes.String(word.value, start=word.start, end=word.end))
        return nodes.Command(function, arguments, self.symbol != ";")

    def _parse_declaration(self) -> Statement:
        keyword = self.advance().symbol
        variables: list[nodes.Parameter] = []
        while not variables or self.token.kind == "name":
            start, name = self.token.start, self.expect_name()
            value = self.parse_expression() if self.accept_symbol("=") else None
            variables.append(nodes.Parameter(name, value, start=start, end=self.end))
        return nodes.Declaration(keyword, variables)

    def _parse_block_statement(self, opening: Token) -> Statement:
        match opening.symbol:
            case "if":
                return self._parse_if(opening)
            case "for" | "parfor":
                return self._parse_for(opening)
            case "while":
                loop = nodes.While(self.parse_header_expression(), self.parse_body())
                self.close_block(opening, loop.body)
                return loop
            case "switch":
                return self._parse_switch(opening)
            case "do":
                return self._parse_do()
            case "try":
                return self._parse_try(opening)
            case "unwind_protect":
                return self._parse_unwind_protect(opening)
        return self.parse_definition_block(opening)

    def _parse_clause(self, keyword: Token) -> nodes.Clause:
        has_test = keyword.symbol not in ("else", "otherwise")
        test = self.parse_header_expression() if has_test else None
        body = self.parse_body()
        return nodes.Clause(test, body, start=keyword.start, end=self.token.start)

    def _parse_if(self, opening: Token) -> Statement:
        clauses = [self._parse_clause(opening)]
        while clauses[-1].test and self.symbol in ("elseif", "else"):
            clauses.append(self._parse_clause(self.advance()))
        self.close_block(opening, clauses[-1].body)
        return nodes.If(clauses)

    def _parse_switch(self, opening: Token) -> Statement:
        subject = self.parse_header_expression()
        preamble = self.parse_body()
        if not all(isinstance(node, nodes.Comment | nodes.BlankLine) for node in preamble):
            reason = "syntax error: expected `case` after `switch`"
            error = self.build_error(ErrorKind.UNEXPECTED_TOKEN, reason, opening.start)
            preamble.append(self.report_omission(error))
        clauses: list[nodes.Clause] = []
        while (not clauses or clauses[-1].test) and self.symbol in ("case", "otherwise"):
            clauses.append(self._parse_clause(self.advance()))
        self.close_block(opening, clauses[-1].body if clauses else preamble)
        return nodes.Switch(subject, preamble, clauses)

    def _parse_for(self, opening: Token) -> Statement:
        first_index = self.index
        try:
            target, values, max_workers = self._parse_for_header(opening.symbol)
        except OctaveSyntaxError as error:
            values, max_workers = self.skip_header(error, first_index), None
            target = nodes.Placeholder(start=values.start, end=values.start)
        body = self.parse_body()
        self.close_block(opening, body)
        return nodes.For(opening.symbol, target, values, max_workers, body)

    def _parse_for_header(self, keyword: str) -> tuple[Expression, Expression, Expression | None]:
        is_parenthesized = self.accept_symbol("(")
        if self.token.kind != "name" and self.symbol != "[":
            raise self.build_token_error("a name")
        target = self.parse_operand()
        self.expect_symbol("=")
        self.validate_target(target, "=")
        values, max_workers = self.parse_expression(), None
        if is_parenthesized:
            if keyword == "parfor" and self.accept_symbol(","):
                max_workers = self.parse_expression()
            self.expect_symbol(")")
        return target, values, max_workers

    def _parse_do(self) -> Statement:
        body = self.parse_body()
        if self.accept_symbol("until"):
            return nodes.DoUntil(body, self.parse_header_expression())
        error = self.build_token_error("`until`", ErrorKind.MISSING_END)
        offset = self.report_omission(error).start
        return nodes.DoUntil(body, nodes.InvalidExpression(error, [], start=offset, end=offset))

    def _parse_try(self, opening: Token) -> Statement:
        statement = nodes.Try(self.parse_body(), None, None)
        if self.accept_symbol("catch"):
            first_offset = self.token.start
            statement.handler = self.parse_body()
            # A lone name that follows `catch` without a separator receives the error.
            match statement.handler:
                case [nodes.ExpressionStatement(nodes.Name() as name), *_] if (
                    name.start == first_offset
                ):
                    statement.error_variable = name
                    del statement.handler[0]
        self.close_block(
            opening, statement.body if statement.handler is None else statement.handler
        )
        return statement

    def _parse_unwind_protect(self, opening: Token) -> Statement:
        body = self.parse_body()
        cleanup = self.parse_body() if self.accept_symbol("unwind_protect_cleanup") else []
        self.close_block(opening, cleanup)
        return nodes.UnwindProtect(body, cleanup)
