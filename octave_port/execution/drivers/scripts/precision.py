"""Infer from the source of a port the precision with which its statements print numbers."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain

from ..python_tracing import list_targets

# The count of decimals for a source that never rounds.
UNROUNDED_DECIMALS = 99
# With `suppress=True`, NumPy prints a smaller number as 0.
_SUPPRESSED_DECIMALS = 8

_ROUNDING_FUNCTIONS = {"round", "around", "rint"}
_STORING_METHODS = {"add", "add_row", "append", "extend", "insert", "update"}
_OPTION_FUNCTION = re.compile("printoptions|set_option")
_NUMPY_NAMES = {"np", "numpy"}
# Names of what changes the printed digits in a way that is not analysed.
_UNKNOWN_ROUNDING_NAME = re.compile("float_format|Decimal|quantize|trunc|tabulate")
_PRECISION_FORMAT = re.compile(r"\.(\d{1,2})([fFeEgG%])")


def iterate_expressions(root: ast.AST) -> Iterator[ast.AST]:
    """Yield `root` and its descendants in source order, except those of a nested statement."""
    pending = [root]
    while pending:
        yield (node := pending.pop())
        children = list(ast.iter_child_nodes(node))
        pending += (child for child in reversed(children) if not isinstance(child, ast.stmt))


def _list_decimals_arguments(node: ast.AST) -> list[ast.expr]:
    """Return the argument with the decimals that the call `node` rounds to or sets, if any."""
    match node:
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name) as function, arguments, keywords):
            named = [k.value for k in keywords if k.arg in ("decimals", "ndigits", "precision")]
            if name in _ROUNDING_FUNCTIONS:
                owner = function.value if isinstance(function, ast.Attribute) else None
                is_method = owner is not None and getattr(owner, "id", "") not in _NUMPY_NAMES
                return [*named, *arguments[0 if is_method else 1 :], ast.Constant(0)][:1]
            if name == "set_option" and "precision" in ast.dump(node):
                return arguments[1:2]
            if name.endswith("printoptions"):
                return [*named, *arguments][:1]
            if name in ("array2string", "array_str"):
                return named
    return []


def _get_decimals(argument: ast.expr) -> int | None:
    match argument:
        case ast.Constant(int(decimals)):
            return decimals
    return None


def _list_rounded_decimals(roots: Iterable[ast.AST]) -> list[int]:
    """Return the constant decimals of each rounding in the expressions of `roots`."""
    nodes = chain.from_iterable(map(iterate_expressions, roots))
    arguments = chain.from_iterable(map(_list_decimals_arguments, nodes))
    return [decimals for decimals in map(_get_decimals, arguments) if decimals is not None]


def _list_formats(root: ast.AST) -> Iterator[re.Match[str]]:
    for node in iterate_expressions(root):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield from _PRECISION_FORMAT.finditer(node.value)


def _is_output(statement: ast.stmt) -> bool:
    """Return whether `statement` only prints, writes or plots, and so passes no number on."""
    match statement:
        case ast.Expr(ast.Call(ast.Name("print"))):
            return True
        case ast.Expr(ast.Call(ast.Attribute(attr=name))):
            return not (name in _STORING_METHODS or _OPTION_FUNCTION.search(name))
    return False


def _count_min_decimals(statement: ast.stmt) -> int:
    """Return the fewest decimals that `statement` may leave of a number, or 0 if unknown."""
    counts = [UNROUNDED_DECIMALS]
    for node in iterate_expressions(statement):
        match node:
            case ast.Name(name) | ast.Attribute(attr=name) | ast.Constant(str(name)):
                if _UNKNOWN_ROUNDING_NAME.fullmatch(name.rpartition(".")[2]):
                    return 0
            case ast.keyword("float_format" | "formatter"):
                return 0
            case ast.keyword("suppress" | "suppress_small"):
                counts.append(_SUPPRESSED_DECIMALS)
        # A rounding to an integer is a computation, such as a step count, unless it is printed.
        counts += [d or 0 for d in map(_get_decimals, _list_decimals_arguments(node)) if d != 0]
    if not _is_output(statement):
        counts += (int(match[1]) * (match[2] not in "gG") for match in _list_formats(statement))
    return min(counts)


class PrecisionIndex:
    """The roundings and number formats of one parsed file."""

    def __init__(self, tree: ast.Module) -> None:
        statements = [node for node in ast.walk(tree) if isinstance(node, ast.stmt)]
        others = [statement for statement in statements if not _is_output(statement)]
        # The fewest decimals that a number may have before the statement that prints it.
        self.min_decimals = min(map(_count_min_decimals, others), default=UNROUNDED_DECIMALS)
        self.min_decimals *= bool(tree.body)  # the source is unknown
        self._option_decimals: set[int] = set()
        self._formats_by_name: dict[str, set[str]] = defaultdict(set)
        for statement in others:
            if _OPTION_FUNCTION.search(_join_called_names(statement)):
                self._option_decimals.update(_list_rounded_decimals([statement]))
            formats = {match[0] for match in _list_formats(statement)}
            formats.update(f".{d}f" for d in _list_rounded_decimals([statement]) if d)
            for name in list_targets(statement):
                self._formats_by_name[name] |= formats

    def list_implied_formats(self, statements: list[ast.stmt]) -> list[str]:
        """Return a format spec for each precision of `statements` outside their literals."""
        formats = {f".{d}f" for d in (*self._option_decimals, *_list_rounded_decimals(statements))}
        for node in chain.from_iterable(map(iterate_expressions, statements)):
            if isinstance(node, ast.Name):
                formats.update(self._formats_by_name.get(node.id, ()))
        return sorted(formats)


def count_printed_decimals(statements: list[ast.stmt]) -> int:
    """Return the fewest decimals that the printing `statements` themselves leave of a number."""
    counts = (*map(_count_min_decimals, statements), *_list_rounded_decimals(statements))
    return min(counts, default=0)


def _join_called_names(statement: ast.stmt) -> str:
    calls = (node for node in iterate_expressions(statement) if isinstance(node, ast.Call))
    return " ".join(getattr(c.func, "attr", getattr(c.func, "id", "")) for c in calls)
