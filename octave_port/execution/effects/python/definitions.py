"""Find a function in a Python file without running it."""

import ast
import warnings
from pathlib import Path

from octave_port.execution.drivers.python_driver import normalize_name
from octave_port.execution.drivers.scripts.source_index import iterate_scope


def has_function(path: Path, name: str, *, is_unused: bool = False) -> bool:
    """Return whether the `.py` file at `path` defines a function `name` that takes no arguments.

    The name may be in camelCase or snake_case. A file that does not parse defines none.
    With `is_unused`, the file must not refer to the function, so running it would not call that.
    """
    try:
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse(path.read_bytes() if path.suffix == ".py" else "")
    except (OSError, SyntaxError, ValueError, RecursionError):
        return False
    nodes = ast.walk(module) if is_unused else ()
    used_names = {node.id for node in nodes if isinstance(node, ast.Name)}
    return any(
        isinstance(node, ast.FunctionDef)
        and normalize_name(node.name) == normalize_name(name)
        and len(node.args.posonlyargs + node.args.args) == len(node.args.defaults)
        and all(node.args.kw_defaults)
        and node.name not in used_names
        for node in iterate_scope(module)
    )
