"""Octave's semantics on NumPy arrays, for the operations in which the two differ.

Translated code writes `from octave_port import runtime as rt`, so these names and their keyword
arguments are fixed. Unless they say otherwise, the functions take numbers or 2-D arrays and return
2-D arrays. Each module is loaded on first use.
"""

from importlib import import_module
from typing import Any

_NAMES_BY_MODULE = {
    "library.algebra": "dot mldivide mpower mrdivide norm pinv svd",
    "library.construction": "accumarray arrayfun colon count diag hstack linspace "
    "repmat reshape scatter size vstack",
    "core.input_guard": "inputs nargin",
    "library.elementwise": "log log10 log2 logical mod power real_only rem round sqrt truth",
    "library.indexing": "assign columns_of_octave7 delete position positions span sub2ind take",
    "linalg": "inv mtimes",
    "library.ordering": "find intersect largest max max_with_index min min_with_index smallest "
    "sort sort_with_index unique",
    "library.reductions": "mean std sum var",
    "library.aggregations": "all any cumprod cumsum diff mean_of_octave7 median prod",
    "library.text": "fprintf num2str sprintf",
    "core.values": "as_matrix double length whole",
}
_MODULE_BY_NAME = {
    name: module for module, names in _NAMES_BY_MODULE.items() for name in names.split()
}


def __getattr__(name: str) -> Any:
    if name not in _MODULE_BY_NAME:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"{__name__}.{_MODULE_BY_NAME[name]}"), name)
    return value


def __dir__() -> list[str]:
    return sorted(_MODULE_BY_NAME)
