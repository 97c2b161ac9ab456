"""Convert arguments, and the outputs of replayed helpers, to a student's vector convention."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

# In the reference's shape, as a 1-D array, or transposed.
FORMS = ("original", "flat", "transposed")


class Number(np.float64):
    """A scalar that can be indexed, in case the student's helper returned a 1 x 1 array."""

    def __getitem__(self, key: Any) -> Any:
        return self


class VectorConvention(NamedTuple):
    """How a student's Python code expects its arguments."""

    # One of FORMS for each argument.
    forms: Sequence[str]
    # Whether arrays are passed as `np.matrix`.
    uses_matrix: bool = False
    # The arrays to pass with an integer dtype, which NumPy needs for indexing.
    integer_indices: Sequence[int] = ()

    def convert_arguments(self, arguments: list[Any]) -> list[Any]:
        """Return `arguments` as the student's function expects them."""
        for index in self.integer_indices:
            arguments[index] = arguments[index].astype(int)
        return list(map(self._create_view, arguments, self.forms))

    def convert_output(self, output: Any) -> Any:
        """Return `output` of a reference as the student's own helper would have returned it."""
        if not isinstance(output, np.ndarray):
            return Number(output)
        if output.size == 1:
            return Number(output.item())
        is_flat = 1 in output.shape and "flat" in self.forms
        return self._create_view(output, "flat" if is_flat else "original")

    def _create_view(self, value: Any, form: str) -> Any:
        """Return `value` in `form`, as a view, so that the driver detects a mutated argument."""
        if not isinstance(value, np.ndarray):
            return value
        view = {"original": value, "flat": value.ravel(), "transposed": value.T}[form]
        return np.asmatrix(view) if self.uses_matrix else view
