"""Collect the numbers that a Python port uses, without running any of its code."""

import ast
import dis
import inspect
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import CodeType
from typing import Any

from octave_port.spec.model import evaluate_expression

# A larger file is generated data, and would take seconds to parse.
MAX_SOURCE_BYTES = 1_000_000
# Bounds the walk through a large package or a large table of constants.
_MAX_FILES, _MAX_OBJECTS = 20, 2000
_OPERATOR_SYMBOLS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "^"}


def collect_file_numbers(path: Path, function_name: str) -> list[float]:
    """Return the numbers in a function of the file `path`, and in the definitions that it names.

    Those include definitions in the modules beside it. A file that does not parse has none.
    """
    numbers: list[float] = []
    visited: set[ast.AST] = set()
    definitions: dict[str, list[ast.stmt]] = {}
    paths = [path]
    for module_path in paths:  # grows with the imports of each module
        for statement in _parse_module(module_path):
            for name in _list_defined_names(statement):
                definitions.setdefault(_normalize_name(name), []).append(statement)
            imported = _list_imported_files(statement, module_path.parent)
            paths += [file for file in imported if file not in paths and len(paths) < _MAX_FILES]
    names = [function_name]
    for name in names:  # grows with the names in each definition
        for statement in definitions.pop(_normalize_name(name), ()):
            for node in ast.walk(statement):
                if isinstance(node, ast.Name | ast.Attribute):
                    names.append(node.id if isinstance(node, ast.Name) else node.attr)
                elif isinstance(node, ast.alias):
                    names.append(node.name)
                elif node not in visited and (number := _evaluate_constant(node)) is not None:
                    visited.update(ast.walk(node))
                    numbers.append(number)
    return numbers


def _normalize_name(name: str) -> str:
    """Return a key that is equal for the camelCase and snake_case forms of `name`."""
    return name.replace("_", "").lower()


def _parse_module(path: Path) -> list[ast.stmt]:
    # The runner reports a port that does not load.
    with suppress(OSError, SyntaxError, ValueError, RecursionError, MemoryError):
        if path.is_file() and path.stat().st_size <= MAX_SOURCE_BYTES:
            return ast.parse(path.read_bytes()).body
    return []


def _list_defined_names(statement: ast.stmt) -> Iterator[str]:
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        yield statement.name
        return
    for node in ast.walk(statement):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id
        elif isinstance(node, ast.alias) and node.asname:
            yield node.asname


def _list_imported_files(statement: ast.stmt, directory: Path) -> list[Path]:
    """Return the files below `directory` that `statement` imports."""
    if not isinstance(statement, ast.Import | ast.ImportFrom):
        return []
    modules = [alias.name for alias in statement.names]
    if isinstance(statement, ast.ImportFrom) and statement.module:
        modules = [statement.module]
    files = (directory / f"{module.replace('.', '/')}.py" for module in modules)
    return [file for file in files if file.is_file()]


def _evaluate_constant(node: ast.AST, depth: int = 8) -> float | None:
    """Return the value of a number, or of arithmetic on numbers up to `depth` levels deep."""
    match node:
        case ast.Constant(value):
            return _convert_number(value)
        case ast.UnaryOp(ast.USub(), operand) if depth:
            value = _evaluate_constant(operand, depth - 1)
            return None if value is None else -value
        case ast.BinOp(left_node, operator, right_node) if depth:
            left, right = (_evaluate_constant(n, depth - 1) for n in (left_node, right_node))
            if left is None or right is None:
                return None
            if isinstance(operator, ast.LShift):
                return float(evaluate_expression(("*", left, ("^", 2.0, right)), {}))
            if symbol := _OPERATOR_SYMBOLS.get(type(operator)):
                return float(evaluate_expression((symbol, left, right), {}))
    return None


def _convert_number(value: object) -> float | None:
    if isinstance(value, int | float) and not isinstance(value, bool):
        with suppress(OverflowError):
            return float(value)
    return None


def collect_callable_numbers(function: Callable[..., Any]) -> list[float]:
    """Return the numbers in the code, defaults, closure and globals that `function` uses.

    It reads code objects, since a notebook's function has no source file. It follows a global to
    another function only if that is defined in the same directory.
    """
    numbers: list[float] = []
    pending: list[Any] = [function]
    visited_ids: set[int] = set()
    directory = None
    for value in pending:  # grows with the references of each value
        if id(value) in visited_ids or len(visited_ids) > _MAX_OBJECTS:
            continue
        visited_ids.add(id(value))
        if (number := _convert_number(value)) is not None:
            numbers.append(number)
        elif isinstance(value, tuple | list | frozenset | dict):
            items = list(value.values() if isinstance(value, dict) else value)[:_MAX_OBJECTS]
            pending += sorted(items, key=repr) if isinstance(value, frozenset) else items
        elif isinstance(value, partial):
            pending += [value.func, value.args, value.keywords]
        elif inspect.ismethod(value):
            pending += [value.__func__, getattr(value.__self__, "__dict__", None)]
        elif wrapped := inspect.getattr_static(value, "__wrapped__", None):
            pending.append(wrapped)
        elif inspect.isfunction(value):
            directory = directory or Path(value.__code__.co_filename).parent
            if Path(value.__code__.co_filename).parent == directory:
                pending += [value.__defaults__, value.__kwdefaults__]
                pending += _list_references(value.__code__, value.__globals__)
                for cell in value.__closure__ or ():
                    with suppress(ValueError):  # the variable is not yet assigned
                        pending.append(cell.cell_contents)
        elif value is function and not inspect.isroutine(value):
            pending += [type(value).__call__, getattr(value, "__dict__", None)]
    return numbers


def _list_references(code: CodeType, namespace: dict[str, Any]) -> Iterator[object]:
    """Yield the constants and globals that `code` and its nested functions load."""
    for instruction in dis.get_instructions(code):
        if isinstance(instruction.argval, CodeType):
            yield from _list_references(instruction.argval, namespace)
        elif instruction.opname == "LOAD_GLOBAL":
            yield namespace.get(instruction.argval)
        elif instruction.opcode in dis.hasconst or instruction.opname == "LOAD_SMALL_INT":
            yield instruction.argval
