"""Let code that is correct on the NumPy it was written for run on the grader's newer one."""

import ast
from typing import Any

import numpy as np

# The built-in name under which rewritten code calls `unwrap_scalar`.
UNWRAP_NAME = "__unwrap__"
_REMOVED_NAMES = {
    "Inf": np.inf,
    "NaN": np.nan,
    "asfarray": lambda array: np.asarray(array, float),
    "asscalar": lambda array: array.item(),
    "float": float,
    "float_": np.float64,
    "int": int,
    "mat": np.asmatrix,
    "product": np.prod,
    "row_stack": np.vstack,
}


def restore_removed_names() -> None:
    """Add to the `numpy` module the names that its newer releases lack."""
    for name, value in _REMOVED_NAMES.items():
        vars(np).setdefault(name, value)


def unwrap_scalar(value: Any, target: Any = np.empty(0)) -> Any:  # noqa: B008
    """Return the element of a size-1 array `value` if `target` is an array, and else `value`.

    Before NumPy 2.4, `float(value)` and `target[index] = value` accepted such an array.
    """
    has_one_element = isinstance(value, np.ndarray) and value.size == 1
    return value.flat[0] if has_one_element and isinstance(target, np.ndarray) else value


def insert_unwrap_calls(tree: ast.Module) -> ast.Module:
    """Return `tree`, with `unwrap_scalar` around each converted value and each stored element."""
    for node in list(ast.walk(tree)):
        match node:
            case ast.Call(func=ast.Name(id="float" | "int"), args=[value]):
                node.args = [_build_unwrap_call(value)]
            case ast.Assign(targets=[target]) | ast.AugAssign(target=target):
                node.value = _rewrite_assigned_value(node.value, target)
    return ast.fix_missing_locations(tree)


def _rewrite_assigned_value(value: ast.expr, target: ast.expr) -> ast.expr:
    """Return `value`, unwrapped wherever `target` is an element of a variable."""
    if isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple):
        if len(target.elts) == len(value.elts):
            value.elts = list(map(_rewrite_assigned_value, value.elts, target.elts))
    elif isinstance(target, ast.Subscript):
        while isinstance(target, ast.Subscript):
            target = target.value
        if isinstance(target, ast.Name):
            return _build_unwrap_call(value, target)
    return value


def _build_unwrap_call(*arguments: ast.expr) -> ast.expr:
    if isinstance(arguments[0], ast.Starred):
        return arguments[0]
    call = ast.Call(ast.Name(UNWRAP_NAME, ast.Load()), [*arguments], [])
    return ast.copy_location(call, arguments[0])
