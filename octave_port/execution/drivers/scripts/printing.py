"""Make NumPy and pandas print every entry, and display values as a notebook does."""

import sys
from types import ModuleType
from typing import Any

import numpy as np

from ..import_patches import patch_on_import

# NumPy takes quadratic time in the length of a line. Wrapping keeps the order of the entries.
_MAX_LINE_CHARACTERS = 100_000
_PANDAS_OPTIONS = {
    "display.max_rows": None,
    "display.max_columns": None,
    "display.max_colwidth": None,
    "display.max_seq_items": None,
    "display.expand_frame_repr": False,
    "display.width": _MAX_LINE_CHARACTERS,
}
_PLOTTING_PACKAGES = ("matplotlib", "mpl_toolkits", "pylab", "seaborn")


def configure_printing() -> None:
    """Set the print options of NumPy, and those of pandas if the port imports it."""
    np.set_printoptions(threshold=sys.maxsize, linewidth=_MAX_LINE_CHARACTERS)
    patch_on_import({"pandas": _configure_pandas})


def _configure_pandas(pandas: ModuleType) -> None:
    for name, value in _PANDAS_OPTIONS.items():
        pandas.set_option(name, value)


def display_values(*values: Any, **options: Any) -> None:
    """IPython's `display`, for text. A figure or an artist prints nothing."""
    for value in values:
        if value is not None and not _has_artist(value):
            # Without the `np.float64(...)` around each scalar, which has digits of its own.
            with np.printoptions(legacy="1.25"):
                print(repr(value))


def is_plotting_object(value: object) -> bool:
    """Return whether `value` is a module, function or instance of a plotting library."""
    name = getattr(value, "__name__" if isinstance(value, ModuleType) else "__module__", None)
    return isinstance(name, str) and name.partition(".")[0] in _PLOTTING_PACKAGES


def _has_artist(value: object) -> bool:
    """Return whether `value` is an artist, or a result such as that of `plot` or `hist`."""
    if isinstance(value, np.ndarray) and value.dtype == object:
        value = list(value.flat)
    items = value if isinstance(value, list | tuple) else ()
    return any(map(is_plotting_object, [value, *items]))
