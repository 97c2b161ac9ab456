"""Log the values that a Python function, and the user's code that it calls, assign to variables."""

import ast
import json
import linecache
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import FrameType
from typing import Any, NamedTuple

import numpy as np

from ...values.codec import encode_values
from ...values.model import Array, CharArray, Value
from ...values.python_objects import from_python

# A traced line costs about a microsecond, so this keeps a call below about 0.05 s.
_MAX_LINE_EVENTS = 20_000
# Methods that modify a list or an array in place.
_MUTATING_METHODS = ("append", "extend", "fill", "insert", "pop", "reverse", "sort")


class _Statement(NamedTuple):
    line: int
    # For each assigned variable: whether only some of its entries are updated.
    targets: dict[str, bool]


class TraceLimits(NamedTuple):
    """A call with more assignments has no trace. A value with more elements is not logged."""

    max_assignments: int
    max_elements: int


def trace_call(
    function: Callable[..., Any],
    is_traced: Callable[[str], bool],
    limits: TraceLimits,
    library_prefixes: tuple[str, ...],
    *arguments: Any,
) -> Array:
    """Call `function`, and return the bytes of an encoded list that describes its assignments.

    The list has a JSON array of [variable, file name, line, is_partial], and then a value for each.
    Only numbers and text are logged, in files whose names start with none of `library_prefixes`.
    """
    sites: list[tuple[str, str, int, bool]] = []
    values: list[Value] = []
    event_count = 0

    def is_past_limits() -> bool:
        return event_count > _MAX_LINE_EVENTS or len(sites) > limits.max_assignments

    def trace_frame(frame: FrameType, event: str, argument: Any) -> Any:
        file = frame.f_code.co_filename
        if file.startswith(library_prefixes) or frame.f_code.co_name.startswith("<"):
            return None
        statements, running = _parse_statements(file), None

        def trace_line(frame: FrameType, event: str, argument: Any) -> Any:
            nonlocal event_count, running
            event_count += 1
            if is_past_limits():
                sys.settrace(None)
                return None
            following = statements.get(frame.f_lineno) if event == "line" else None
            if running and running is not following and event != "exception":
                for name in filter(is_traced, running.targets):
                    value = _copy_value(frame.f_locals.get(name), limits.max_elements)
                    if value is not None:
                        sites.append((name, Path(file).name, running.line, running.targets[name]))
                        values.append(value)
            running = following
            return trace_line

        return trace_line

    previous_tracer = sys.gettrace()
    sys.settrace(trace_frame)
    try:
        function(*arguments)
    finally:
        sys.settrace(previous_tracer)
    trace = ["[]"] if is_past_limits() else [json.dumps(sites), *values]
    return np.frombuffer(encode_values(trace), np.uint8)


def _copy_value(obj: object, max_elements: int) -> Value | None:
    """Return a copy of `obj` if it is text or numbers, and has at most `max_elements`."""
    if not isinstance(obj, np.ndarray | np.generic | int | float | complex | str | list | tuple):
        return None
    if isinstance(obj, np.ndarray) and obj.size > max_elements:
        return None
    try:
        value = from_python(obj, max_elements, is_numeric_only=True)
    except OverflowError:
        return None
    numbers = value.codes if isinstance(value, CharArray) else value
    return value if isinstance(numbers, np.ndarray) and numbers.size <= max_elements else None


@cache
def _parse_statements(file: str) -> dict[int, _Statement]:
    """Return the assigning statements of the source `file`, by each line that they span."""
    statements: dict[int, _Statement] = {}
    for node in ast.walk(ast.parse("".join(linecache.getlines(file)))):
        if isinstance(node, ast.stmt) and (targets := list_targets(node)):
            lines = range(node.lineno, (node.end_lineno or node.lineno) + 1)
            for line in lines:
                if line in statements:  # statements that share a line run as one
                    targets |= statements[line].targets
            statements |= dict.fromkeys(lines, _Statement(node.lineno, targets))
    return statements


def list_targets(statement: ast.stmt) -> dict[str, bool]:
    """Return each variable that `statement` assigns, and whether it updates only some entries."""
    pending: list[ast.expr]
    match statement:
        case ast.Assign(targets):
            pending = list(targets)
        case ast.AugAssign(target) | ast.AnnAssign(target):
            pending = [target]
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), method))):
            return {name: True} if method in _MUTATING_METHODS else {}
        case _:
            return {}
    names: dict[str, bool] = {}
    for node in pending:
        root = node
        while isinstance(root, ast.Subscript | ast.Attribute):
            root = root.value
        if isinstance(root, ast.Name):
            names[root.id] = root is not node
        elif isinstance(node, ast.Tuple | ast.List):
            pending += node.elts
    return names
