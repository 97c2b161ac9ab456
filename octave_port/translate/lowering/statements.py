"""Lower statements and control flow."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

from octave_port.syntax import nodes
from octave_port.translate import ir
from octave_port.translate.ir import UnsupportedError
from octave_port.translate.limits import MAX_BLOCK_DEPTH
from octave_port.translate.lowering.comments import add_comment
from octave_port.translate.lowering.expressions import lower_expression
from octave_port.translate.lowering.rejections import build_construct_error, build_syntax_error

_INCREMENT_OPERATORS = {"++": "+", "--": "-"}


def lower_block(
    module: nodes.Module, body: Iterable[nodes.Statement], variables: Collection[str] = ()
) -> ir.Block:
    """Return the IR of `body`, an outermost block of `module` whose scope has `variables`."""
    return _Context(module, variables).lower_block(body)


@dataclass
class _Context:
    """The scope of a statement, and the number of blocks around it."""

    module: nodes.Module
    variables: Collection[str]
    depth: int = 0

    def lower_block(self, body: Iterable[nodes.Statement]) -> ir.Block:
        block: ir.Block = []
        # The length of the last statement's IR, which its inner comments precede.
        statement_count = 0
        for node in body:
            if isinstance(node, nodes.Comment):
                add_comment(self.module, block, node, len(block) - statement_count)
            else:
                statements = self.lower_statement(node, self.module.get_line(node))
                statement_count = len(statements)
                block += statements
        return block

    def lower_inner_block(self, body: list[nodes.Statement], line: int) -> ir.Block:
        if self.depth >= MAX_BLOCK_DEPTH:
            raise UnsupportedError(f"blocks nest more than {MAX_BLOCK_DEPTH} deep", line)
        return replace(self, depth=self.depth + 1).lower_block(body)

    def lower_value(self, node: nodes.Expression) -> ir.Expression:
        return lower_expression(self.module, node)

    def lower_statement(self, node: nodes.Statement, line: int) -> ir.Block:
        match node:
            case nodes.BlankLine():
                return [ir.Comment(None, line=line)]
            case nodes.ExpressionStatement():
                return self.lower_expression_statement(node, line)
            case nodes.Command():
                return [self.lower_command(node, line)]
            case nodes.Jump(keyword):
                return [ir.Jump(keyword, line=line)]
            case nodes.If(clauses):
                return [ir.If([self.lower_clause(clause) for clause in clauses], line=line)]
            case nodes.Switch():
                subject = self.lower_value(node.subject)
                comments = self.lower_inner_block(node.preamble, line)
                branches = [self.lower_clause(clause, is_case=True) for clause in node.clauses]
                return [*comments, ir.Switch(subject, branches, line=line)]
            case nodes.For("for"):
                return [self.lower_for(node, line)]
            case nodes.While(condition, body):
                test = self.lower_value(condition)
                return [ir.While(test, self.lower_inner_block(body, line), line=line)]
            case nodes.InvalidStatement(tokens=tokens):
                raise build_syntax_error(self.module, tokens)
            case nodes.Function():
                raise build_construct_error("a nested function", line)
        first_token = next(token for token in self.module.tokens if token.start == node.start)
        raise build_construct_error(f"`{first_token.text}`", line)

    def lower_command(self, node: nodes.Command, line: int) -> ir.Statement:
        name = node.function.name
        if name in self.variables:
            # Octave reads `x +=1` and `x -1` as commands, and rejects them if `x` is a variable.
            reason = f"syntax error: Octave reads this as a command, but `{name}` is a variable"
            raise UnsupportedError(reason, line)
        call = ir.Apply(ir.Name(name), tuple(map(self.lower_value, node.arguments)))
        return ir.Evaluate(call, prints=False, line=line)

    def lower_expression_statement(self, node: nodes.ExpressionStatement, line: int) -> ir.Block:
        """Return an evaluation, or plain assignments for `x++`, `x += y` and `x = y = z`."""
        expression = node.expression
        match None if expression.is_parenthesized else expression:
            case nodes.Prefix("++" | "--" as operator, operand) | nodes.Postfix(
                "++" | "--" as operator, operand
            ):
                target = self.lower_value(operand)
                value = ir.Binary(_INCREMENT_OPERATORS[operator], target, ir.Number("1"))
            case nodes.Assignment(operator="=") | nodes.MultipleAssignment():
                return self.lower_assignment_chain(expression, line)
            case nodes.Assignment(operand, operator, right):
                target = self.lower_value(operand)
                value = ir.Binary(operator.removesuffix("="), target, self.lower_value(right))
            case _:
                return [ir.Evaluate(self.lower_value(expression), node.prints, line=line)]
        return [_build_assignment(target, value, line)]

    def lower_assignment_chain(self, node: nodes.Expression, line: int) -> ir.Block:
        """Return `x = y = z` as `y = z` followed by `x = y`."""
        chain: list[ir.Expression] = []
        while not node.is_parenthesized:
            if isinstance(node, nodes.MultipleAssignment):
                chain.append(ir.Literal((tuple(map(self.lower_value, node.targets)),)))
            elif isinstance(node, nodes.Assignment) and node.operator == "=":
                chain.append(self.lower_value(node.target))
            else:
                break
            node = node.value
        chain.append(self.lower_value(node))
        if not all(isinstance(middle, ir.Name) for middle in chain[1:-1]):
            raise build_construct_error("a chain of assignments to parts of arrays", line)
        pairs = zip(chain[-2::-1], chain[:0:-1], strict=True)
        return [_build_assignment(target, value, line) for target, value in pairs]

    def lower_clause(self, clause: nodes.Clause, *, is_case: bool = False) -> ir.Branch:
        tests = [] if clause.test is None else [clause.test]
        # An empty cell stays unsupported, since a branch without tests is the `otherwise`.
        if is_case and isinstance(clause.test, nodes.Cell) and clause.test.rows:
            tests = [label for row in clause.test.rows for label in row]
        line = self.module.get_line(clause)
        values = tuple(map(self.lower_value, tests))
        return ir.Branch(values, self.lower_inner_block(clause.body, line), line=line)

    def lower_for(self, node: nodes.For, line: int) -> ir.Statement:
        target, values = self.lower_value(node.target), self.lower_value(node.values)
        if not isinstance(target, ir.Name):
            raise build_construct_error("a loop variable that is not a single name", line)
        return ir.For(target.name, values, self.lower_inner_block(node.body, line), line=line)


def _build_assignment(target: ir.Expression, value: ir.Expression, line: int) -> ir.Statement:
    """Return the assignment of `value` to `target`, or to each element of a one-row `target`."""
    targets: tuple[ir.Expression, ...] = (target,)
    if isinstance(target, ir.Literal) and len(target.rows) == 1:
        targets = target.rows[0]
    for element in targets:
        match element:
            case ir.Name() | ir.Ignored() | ir.Apply(ir.Name()):
                pass
            case _:
                raise UnsupportedError("syntax error: this cannot be assigned to", line)
    return ir.Assign(targets, value, line=line)
