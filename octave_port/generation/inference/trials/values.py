"""The values of a trial: generic numbers that are valid for most functions."""

import numpy as np

from octave_port.generation.inference.forms import UNBOUNDED, Form
from octave_port.values.arguments import Argument
from octave_port.values.model import Array, CharArray

# Valid for a logarithm, a root, an inverse sine and a probability.
_SAFE_RANGE = (0.1, 0.9)
_TEXTS = ("Hello world", "abc", "Two 2 words")


def generate_trial_value(form: Form, rng: np.random.Generator, quantile: float) -> Argument:
    """Return a value of `form`. A real scalar is at `quantile` of its range, so `a < b` holds."""
    low, high = form.bounds
    if form.kind == "text":
        return CharArray.from_text(_TEXTS[rng.integers(len(_TEXTS))])
    if not form.shape and form.kind in ("int", "count"):
        return np.array([[form.value]], form.class_name) if form.class_name else float(form.value)
    if form.kind == "bool":
        return rng.random(form.shape) < 0.6 if form.shape else True
    if form.kind in ("int", "labels"):
        low, high = (1, form.value or 100) if form.bounds == UNBOUNDED else form.bounds
        # Every integer of a short range occurs, the largest first.
        count = int(np.prod(form.shape))
        integers = high - np.arange(count) % (high - low + 1)
        return rng.permutation(integers).reshape(form.shape).astype(form.class_name or float)
    if low <= _SAFE_RANGE[0] and high >= _SAFE_RANGE[1]:
        low, high = _SAFE_RANGE
    if not form.shape:
        number = low + (high - low) * quantile
        return complex(number, 0.3) if form.kind == "complex" else number
    values = _apply_structure(rng.uniform(low, high, form.shape), form)
    return values + 0.3j if form.kind == "complex" else values


def _apply_structure(values: Array, form: Form) -> Array:
    if "sorted" in form.modifiers:
        return np.sort(values, axis=None).reshape(values.shape)
    if "symmetric" in form.modifiers:
        return np.asarray((values + values.T) / 2)
    if "spd" in form.modifiers:
        return np.asarray((values + values.T) / 2 + len(values) * np.eye(len(values)))
    if "rotation" in form.modifiers or "orthogonal" in form.modifiers:
        orthogonal: Array = np.linalg.qr(values).Q
        orthogonal[:, 0] *= np.sign(np.linalg.det(orthogonal))
        return orthogonal
    return values
