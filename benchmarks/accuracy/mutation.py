"""Generate the mutants of a Python source, each with one changed expression or statement."""

import ast
import difflib
import hashlib
from collections.abc import Iterator
from dataclasses import dataclass

_COMPARISONS = {
    ast.Lt: (ast.LtE, ast.Gt),
    ast.LtE: (ast.Lt, ast.GtE),
    ast.Gt: (ast.GtE, ast.Lt),
    ast.GtE: (ast.Gt, ast.LtE),
    ast.Eq: (ast.NotEq,),
    ast.NotEq: (ast.Eq,),
}
_OPERATORS = {
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.Mult: ast.Div,
    ast.Div: ast.Mult,
    ast.FloorDiv: ast.Mod,
    ast.Mod: ast.FloorDiv,
    ast.Pow: ast.Mult,
    ast.MatMult: ast.Mult,
}
# The two names of each pair come from the same module or class, so a swap still resolves.
_FUNCTION_PAIRS = [
    *[("min", "max"), ("minimum", "maximum"), ("argmin", "argmax"), ("any", "all")],
    *[("sin", "cos"), ("asin", "acos"), ("arcsin", "arccos"), ("exp", "expm1"), ("log", "log10")],
    *[("floor", "ceil"), ("zeros", "ones"), ("zeros_like", "ones_like"), ("tril", "triu")],
    *[("mean", "sum"), ("std", "var"), ("cumsum", "cumprod"), ("fft", "ifft")],
]
_SWAPPED_FUNCTIONS = dict(_FUNCTION_PAIRS) | {second: first for first, second in _FUNCTION_PAIRS}
_BUILTIN_SWAPS = ("min", "max", "any", "all")
# A mistyped third digit: a gross change of a constant would be trivial to detect.
CONSTANT_FACTOR = 1.01


@dataclass(frozen=True)
class Mutant:
    """`source` is `original` with one mutation of `kind`. Both are as `ast.unparse` prints them."""

    kind: str
    original: str
    source: str

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.source.encode()).hexdigest()[:8]

    def format_diff(self) -> str:
        """Return the removed and the added line."""
        lines = difflib.ndiff(self.original.splitlines(), self.source.splitlines())
        return "\n".join(line for line in lines if line.startswith(("-", "+")))


def generate_mutants(source: str) -> list[Mutant]:
    """Return every distinct mutant of `source`, in a fixed order."""
    tree = ast.parse(source)
    original, mutants = ast.unparse(tree), {}
    for node in list(ast.walk(tree)):
        for kind, target, field, value in list(_propose_mutations(node)):
            previous_value = getattr(target, field)
            setattr(target, field, value)
            mutant = Mutant(kind, original, ast.unparse(tree))
            setattr(target, field, previous_value)
            mutants.setdefault(mutant.source, mutant)
    return list(mutants.values())


def _propose_mutations(node: ast.AST) -> Iterator[tuple[str, ast.AST, str, object]]:
    """Yield the kind of each mutation at `node`, the node to change, its field and the value."""
    match node:
        case ast.Compare(ops=operators):
            for index, operator in enumerate(operators):
                for replacement in _COMPARISONS.get(type(operator), ()):
                    changed = list(operators)
                    changed[index] = replacement()
                    yield "comparison", node, "ops", changed
        case ast.BinOp(op=operator) | ast.AugAssign(op=operator) if type(operator) in _OPERATORS:
            yield "arithmetic", node, "op", _OPERATORS[type(operator)]()
        case ast.Constant(value=bool(value)):
            yield "constant", node, "value", not value
        case ast.Constant(value=int(value)):
            yield "constant", node, "value", value + 1
        case ast.Constant(value=float(value)):
            yield "constant", node, "value", value * CONSTANT_FACTOR if value else 1.0
        case ast.Slice():
            for field in ("lower", "upper"):
                if bound := getattr(node, field):
                    for shifted in _shift_bound(bound):
                        yield "off-by-one", node, field, shifted
        case ast.Call(func=ast.Name(id="range") | ast.Attribute(attr="arange"), args=arguments):
            for index, bound in enumerate(arguments[:2]):
                for shifted in _shift_bound(bound):
                    changed = [*arguments[:index], shifted, *arguments[index + 1 :]]
                    yield "off-by-one", node, "args", changed
        case ast.Call(func=ast.Attribute(attr=name) as callee) if name in _SWAPPED_FUNCTIONS:
            yield "swapped function", callee, "attr", _SWAPPED_FUNCTIONS[name]
        case ast.Call(func=ast.Name(id=name) as callee) if name in _BUILTIN_SWAPS:
            yield "swapped function", callee, "id", _SWAPPED_FUNCTIONS[name]


def _shift_bound(bound: ast.expr) -> list[ast.expr]:
    return [ast.BinOp(bound, operator, ast.Constant(1)) for operator in (ast.Add(), ast.Sub())]
