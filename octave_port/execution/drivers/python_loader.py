"""Load a Python file as a module, and validate the function to call."""

import importlib
import inspect
import os
import site
import sys
import types
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from ...values import codec

# An error is located at its innermost frame whose file name starts with none of these.
LIBRARY_PREFIXES = (
    "<",
    *(f"{Path(file).parent}{os.sep}" for file in (__file__, codec.__file__)),
    str(Path(np.__file__).parents[1]),
    str(Path(os.__file__).parent),
)


@cache
def load_module(path: Path) -> types.ModuleType:
    """Return the module that results from running the source at `path`, never cached bytecode."""
    if package := extend_import_path(path):
        importlib.import_module(package)
    module = types.ModuleType(f"{package}.{path.stem}".lstrip("."))
    module.__file__, module.__package__ = str(path), package
    sys.modules.setdefault(module.__name__, module)
    exec(compile(path.read_bytes(), path, "exec"), vars(module))
    return module


def extend_import_path(path: Path) -> str:
    """Let the source at `path` import its siblings and its package. Return that package's name."""
    root = path.parent
    while (root / "__init__.py").is_file() and root != root.parent:
        root = root.parent
    # Installed packages load from their originals: a temporary copy would lack their libraries.
    site_directories = (*site.getsitepackages(), site.getusersitepackages())
    directories = map(str, [path.parent, root])
    sys.path[:0] = [name for name in directories if not name.endswith(site_directories)]
    sys.path.append(str(Path.cwd()))
    return ".".join(path.parent.relative_to(root).parts)


def validate_signature(function: Callable[..., Any], argument_counts: Sequence[int]) -> None:
    """Raise TypeError if `function` takes none of `argument_counts` positional arguments."""
    if not inspect.isfunction(function):
        return
    signature = inspect.signature(function, follow_wrapped=False)
    for argument_count in argument_counts:
        with suppress(TypeError):
            signature.bind(*range(argument_count))
            return
    counts = " or ".join(map(str, argument_counts))
    raise TypeError(f"{function.__name__}{signature} cannot be called with {counts} argument(s)")
