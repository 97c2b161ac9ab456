"""Parse expressions. Only brackets recurse, so a chain of operators can have any length."""

from octave_port.syntax import nodes
from octave_port.syntax.lexing.tokens import (
    ASSIGNMENT_OPERATORS,
    BINARY_PRECEDENCE,
    PREFIX_OPERATORS,
    Token,
)
from octave_port.syntax.nodes import Expression
from octave_port.syntax.parsing.cursor import TokenCursor
from octave_port.syntax.source import ErrorKind, OctaveSyntaxError

# Twice MATLAB's limit. A level takes up to 7 of Python's 1,000 stack frames.
MAX_BRACKET_DEPTH = 64

_POSTFIX_SYMBOLS = frozenset({"(", "{", ".", "@", "++", "--", "'", ".'", "^", ".^"})
_EXPONENT_POSTFIX_SYMBOLS = frozenset({"(", "{", ".", "++", "--"})
_TARGET_TYPES = (nodes.Name, nodes.Index, nodes.CellIndex, nodes.Field, nodes.DynamicField)


class ExpressionParser(TokenCursor):
    """The grammar of expressions."""

    bracket_depth = 0

    def parse_expression(self) -> Expression:
        """Return the next expression, which can be a chain of assignments."""
        self.bracket_depth += 1
        if self.bracket_depth > MAX_BRACKET_DEPTH + 1:
            reason = f"brackets nest more than {MAX_BRACKET_DEPTH} deep"
            raise self.build_error(ErrorKind.BRACKET_DEPTH, reason, self.token.start)
        start = self.token.start
        node = self._parse_binary_chain()
        assignments = []
        while self.symbol in ASSIGNMENT_OPERATORS:
            self.validate_target(node, self.symbol)
            assignments.append((start, node, self.advance().symbol))
            start = self.token.start
            node = self._parse_binary_chain()
        while assignments:
            start, target, operator = assignments.pop()
            if isinstance(target, nodes.Matrix):
                node = nodes.MultipleAssignment(target.rows[0], node, start=start, end=self.end)
            else:
                node = nodes.Assignment(target, operator, node, start=start, end=self.end)
        self.bracket_depth -= 1
        return node

    def validate_target(self, target: Expression, operator: str) -> None:
        """Raise a syntax error unless `operator` can assign to `target`."""
        elements = [target]
        if isinstance(target, nodes.Matrix) and len(target.rows) == 1 and operator == "=":
            elements = target.rows[0]
        if not all(
            isinstance(element, (*_TARGET_TYPES, nodes.Placeholder)) for element in elements
        ):
            raise self._build_target_error(target)

    def _build_target_error(self, target: Expression) -> OctaveSyntaxError:
        reason = "syntax error: this cannot be assigned to"
        return self.build_error(ErrorKind.INVALID_TARGET, reason, target.start)

    def _parse_binary_chain(self) -> Expression:
        """Return operands joined by binary operators, grouped with an operator stack."""
        start = self.token.start
        node = self.parse_operand()
        if self.symbol not in BINARY_PRECEDENCE:
            return node
        # Each entry has a left operand's start, that operand, an operator and a range's step.
        stack: list[tuple[int, Expression, str, Expression | None]] = []
        while True:
            precedence = BINARY_PRECEDENCE.get(self.symbol, 0)
            step = None
            while stack and BINARY_PRECEDENCE[stack[-1][2]] >= precedence:
                start, left, operator, pending_step = stack.pop()
                if operator != ":":
                    node = nodes.Binary(operator, left, node, start=start, end=self.end)
                elif self.symbol == ":" and pending_step is None:
                    node, step = left, node
                else:
                    node = nodes.Range(left, pending_step, node, start=start, end=self.end)
            if not precedence:
                return node
            stack.append((start, node, self.advance().symbol, step))
            start = self.token.start
            node = self.parse_operand()

    def parse_operand(self, postfix_symbols: frozenset[str] = _POSTFIX_SYMBOLS) -> Expression:
        """Return a primary with its prefix operators, indexes, transposes and exponents.

        `-a^b` is `-(a^b)`, but `a^-b^c` is `(a^-b)^c`, and `a^b'` is `(a^b)'`.
        """
        prefixes: list[Token] = []
        while self.symbol in PREFIX_OPERATORS:
            prefixes.append(self.advance())
        start = self.token.start
        node = self._parse_primary()
        while self.symbol in postfix_symbols:
            if self.symbol == "@" and not isinstance(node, nodes.Name | nodes.Field):
                break
            symbol = self.advance().symbol
            if symbol == "(":
                node = nodes.Index(node, self.parse_arguments(")"))
            elif symbol == "{":
                node = nodes.CellIndex(node, self.parse_arguments("}"))
            elif symbol in ("^", ".^"):
                node = nodes.Binary(symbol, node, self.parse_operand(_EXPONENT_POSTFIX_SYMBOLS))
            elif symbol == "@":
                node = nodes.SuperclassReference(node, self.expect_qualified_name())
            elif symbol != ".":
                node = nodes.Postfix(symbol, node)
            elif self.accept_symbol("("):
                node = nodes.DynamicField(node, self.parse_expression())
                self.expect_symbol(")")
            else:
                node = nodes.Field(node, self.expect_name())
            node.start, node.end = start, self.end
        while prefixes:
            prefix = prefixes.pop()
            node = nodes.Prefix(prefix.symbol, node, start=prefix.start, end=self.end)
        return node

    def _parse_primary(self) -> Expression:
        token = self.token
        node: Expression
        if token.kind == "name":
            node = nodes.Name(self.advance().text)
        elif token.kind == "number":
            node = nodes.Number(self.advance().text)
        elif token.kind == "string":
            node = nodes.String(self.advance().value, token.text[0])
        elif token.kind == "end_index":
            self.advance()
            node = nodes.End()
        elif self.accept_symbol("("):
            node = self.parse_expression()
            self.expect_symbol(")")
            node.is_parenthesized = True
            return node
        elif self.accept_symbol("["):
            node = nodes.Matrix(self._parse_rows("]"))
        elif self.accept_symbol("{"):
            node = nodes.Cell(self._parse_rows("}"))
        elif self.accept_symbol("@"):
            node = self._parse_handle()
        elif self.accept_symbol("?"):
            node = nodes.MetaclassQuery(self.expect_qualified_name())
        else:
            raise self.build_token_error("a value")
        node.start, node.end = token.start, self.end
        return node

    def _parse_handle(self) -> Expression:
        if not self.accept_symbol("("):
            return nodes.FunctionHandle(self.expect_qualified_name())
        parameters: list[nodes.Parameter] = []
        self.parse_parameters(parameters)
        body = self.parse_expression()
        if isinstance(body, nodes.Assignment | nodes.MultipleAssignment):
            raise self._build_target_error(body)
        return nodes.AnonymousFunction(parameters, body)

    def parse_parameters(self, parameters: list[nodes.Parameter]) -> None:
        """Consume a parameter list after its `(`. An error leaves a prefix in `parameters`."""
        while not self.accept_symbol(")"):
            if parameters:
                self.expect_symbol(",")
            start = self.token.start
            if self.accept_symbol("!"):
                parameters.append(nodes.Parameter("~", start=start, end=self.end))
                continue
            parameter = nodes.Parameter(self.expect_name(), start=start, end=self.end)
            parameters.append(parameter)
            if self.accept_symbol("="):
                parameter.default = self._accept_colon() or self.parse_expression()
                parameter.end = self.end

    def parse_arguments(self, closing_symbol: str) -> list[Expression]:
        """Return the comma-separated expressions up to `closing_symbol`, and consume it."""
        arguments: list[Expression] = []
        while not self.accept_symbol(closing_symbol):
            if arguments:
                self.expect_symbol(",")
            arguments.append(self._accept_colon() or self.parse_expression())
        return arguments

    def _accept_colon(self) -> nodes.Colon | None:
        if self.symbol != ":":
            return None
        return nodes.Colon(start=self.advance().start, end=self.end)

    def _parse_rows(self, closing_symbol: str) -> list[list[Expression]]:
        """Return the nonempty rows of a literal up to `closing_symbol`, and consume it."""
        rows: list[list[Expression]] = [[]]
        has_placeholder = False
        self.accept_symbol(",")
        while not self.accept_symbol(closing_symbol):
            if self.accept_symbol(";"):
                rows.append([])
                self.accept_symbol(",")
                continue
            if self.symbol == "!" and self.peek_token().symbol in (",", "]"):
                has_placeholder = True
                rows[-1].append(nodes.Placeholder(start=self.advance().start, end=self.end))
            else:
                rows[-1].append(self._accept_colon() or self.parse_expression())
            if self.symbol not in (";", closing_symbol):
                self.expect_symbol(",")
        if has_placeholder and self.symbol != "=":
            raise self.build_token_error("`=`")
        return [row for row in rows if row]
