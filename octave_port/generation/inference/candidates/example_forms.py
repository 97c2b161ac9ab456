"""Generalise the arguments of an example call to forms, keeping their shape and structure."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from octave_port.generation.inference.evidence.model import Trait
from octave_port.generation.inference.forms import Alternative, Form, Slot, quote_text, round_up
from octave_port.generation.inference.lines import format_number
from octave_port.values.arguments import Argument, Case
from octave_port.values.model import (
    Array,
    CellArray,
    CharArray,
    FunctionHandle,
    Struct,
    get_class_name,
)

# Examples print about four digits, so a rotation in one is orthogonal only to this tolerance.
_STRUCTURE_TOLERANCE = 2e-3
# A longer axis would make every case slow, so the search starts with the short length.
_MAX_LENGTH, _SHORT_LENGTH = 1000, 7
# A longer literal would make the line unreadable.
_MAX_LITERAL_LENGTH = 300
# Magnitudes outside this range set the scale of the problem, as a tolerance or a pressure does.
_MIN_USUAL_MAGNITUDE, _MAX_USUAL_MAGNITUDE = 0.05, 10
_RIGID_TRANSFORM = Form(
    shape=(3, 3),
    modifiers=("rotation",),
    template="[$, $_p; 0 0 0 1]",
    parts=(("_p", Form(shape=(3, 1), bounds=(-5, 5))),),
    fixed_axes=frozenset({0, 1}),
)
_TWIST = replace(_RIGID_TRANSFORM, modifiers=(), bounds=(-1, 1), template="[$ - $', $_p; 0 0 0 0]")


def list_example_alternatives(
    slots: Sequence[Slot], example: Case, allows_text: bool
) -> list[list[Alternative]]:
    """Return for each slot the forms of its value in `example`, from general to literal.

    Without `allows_text`, its strings are not used, because the function might run them as code.
    """
    alternatives = []
    for slot in slots:
        value = example[slot.argument_index] if slot.argument_index < len(example) else None
        for name in slot.path[1:]:
            value = (value.fields.get(name) or [None])[0] if isinstance(value, Struct) else None
        if isinstance(value, bool | int | float | complex):
            value = np.array(value)
        is_text = isinstance(value, CharArray | CellArray)
        forms = [] if value is None or (is_text and not allows_text) else _list_forms(slot, value)
        alternatives.append([Alternative(2 * index, form) for index, form in enumerate(forms)])
    return alternatives


def _list_forms(slot: Slot, value: Argument) -> list[Form]:
    preferred = slot.alternatives[0].form
    literal = _format_literal(value)
    forms = []
    if isinstance(value, np.ndarray) and value.size and max(value.shape, default=1) <= _MAX_LENGTH:
        if np.isfinite(value).all():
            forms = _generalise_array(slot, value)
            forms = list(dict.fromkeys([_shorten_axes(forms[0]), *forms]))
    elif isinstance(value, CharArray) and preferred.kind == "text":
        forms = [preferred]
    if literal and len(literal) <= _MAX_LITERAL_LENGTH:
        is_same_class = preferred.choices and preferred.choices[0][0] == literal[0]
        choices = dict.fromkeys([literal, *(preferred.choices if is_same_class else ())])
        forms.append(Form("choice", choices=tuple(choices)))
    return forms


def _shorten_axes(form: Form) -> Form:
    for axis in form.list_free_axes():
        form = form.with_length(axis, min(form.get_length(axis), _SHORT_LENGTH))
    return form


def _generalise_array(slot: Slot, array: Array) -> list[Form]:
    """Return a general form of `array`, then one that stays near its values."""
    preferred, class_name = slot.alternatives[0].form, get_class_name(array)
    form = Form(shape=() if array.size == 1 else array.shape)
    stated_lengths = {preferred.shape[axis] for axis in preferred.fixed_axes}
    fixed_axes = (axis for axis, length in enumerate(form.shape) if length in stated_lengths)
    if form.is_vector or form.shape == preferred.shape:
        form = replace(form, fixed_axes=frozenset(fixed_axes))
    if class_name == "logical" or array.dtype.kind == "c":
        return [replace(form, kind="bool" if class_name == "logical" else "complex")]
    if class_name != "double":
        return [
            replace(form, kind="real" if class_name == "single" else "int", class_name=class_name)
        ]
    low, high = float(array.min()), float(array.max())
    if preferred.kind != "real" and preferred.is_numeric and (array == np.round(array)).all():
        if not form.shape and preferred.kind in ("int", "count"):
            high = min(high, _SHORT_LENGTH) if preferred.kind == "count" else high
            bounds = min(preferred.bounds[0], low), max(preferred.bounds[1], high)
            return [replace(preferred, bounds=bounds, value=int(low))]
        if form.shape and preferred.kind == "labels" and low >= 1:
            return [replace(form, kind="labels", value=int(high))]
        if form.shape and preferred.kind == "int":
            return [replace(form, kind="int", bounds=(min(low, 0), max(high, 1)))]
    if structured := _find_structure(slot, array, form):
        return [structured]
    magnitude = max(-low, high)
    if not magnitude:
        return [form]
    bound = round_up(2 * magnitude)
    general = replace(form, bounds=(-max(bound, 1), max(bound, 1)))
    has_scale = magnitude < _MIN_USUAL_MAGNITUDE or low > _MAX_USUAL_MAGNITUDE
    if low > 0 and (has_scale or not form.shape):
        general = replace(form, bounds=(round_up(low / 10), bound))
    margin = (high - low or magnitude) / 10
    near = replace(form, bounds=(float(f"{low - margin:.3g}"), float(f"{high + margin:.3g}")))
    forms = [general, near]
    if form.is_vector and (np.diff(array.ravel()) > 0).all():
        ordered = [replace(f, modifiers=("sorted", "distinct")) for f in forms]
        is_ordered = slot.traits & {Trait.SORTED, Trait.INTERVAL}
        forms = ordered if is_ordered else [general, *ordered]
    return forms


def _find_structure(slot: Slot, array: Array, form: Form) -> Form | None:
    """Return a form with the structure of `array`, if it is a square matrix that has one."""
    if len(form.shape) != 2 or form.shape[0] != form.shape[1]:
        return None
    identity = np.eye(len(array))
    if _is_close(array, np.diag(np.diag(array))):  # has every structure, so it shows none
        return None
    if len(array) == 4 and _is_close(array[3], identity[3]) and _is_orthogonal(array[:3, :3]):
        return _RIGID_TRANSFORM
    if len(array) == 4 and not array[3].any() and _is_close(array[:3, :3], -array[:3, :3].T):
        return _TWIST
    if _is_orthogonal(array):
        return replace(form, modifiers=("rotation" if np.linalg.det(array) > 0 else "orthogonal",))
    if _is_close(array, -array.T):
        return replace(form, bounds=(-1, 1), template="$ - $'")
    if _is_close(array, array.T):
        is_definite = np.linalg.eigvalsh(array).min() > 0
        return replace(form, modifiers=("spd" if is_definite else "symmetric",))
    preferred = slot.alternatives[0].form
    return replace(preferred, shape=form.shape) if preferred.template.startswith("tri") else None


def _is_close(left: Array, right: Array) -> bool:
    return bool(np.abs(left - right).max() <= _STRUCTURE_TOLERANCE * np.abs(left).max())


def _is_orthogonal(matrix: Array) -> bool:
    return _is_close(matrix.T @ matrix, np.eye(len(matrix)))


def _format_literal(value: Argument) -> str | None:
    """Return an Octave expression for `value`, or None if it has no short one."""
    match value:
        case CharArray(is_text=True) if value.text.isprintable():
            return quote_text(value.text)
        case FunctionHandle(text, captured_variables) if not captured_variables:
            return text
        case CellArray(shape, items) if min(shape) <= 1 and len(shape) == 2:
            texts = [_format_literal(item) or "" for item in items]
            return f"{{{(', ' if shape[0] == 1 else '; ').join(texts)}}}" if all(texts) else None
        case np.ndarray() if value.dtype.kind in "fb" and value.size <= _MAX_LITERAL_LENGTH:
            if value.ndim == 3:
                pages = [_format_literal(page) or "" for page in np.moveaxis(value, 2, 0)]
                return f"cat(3, {', '.join(pages)})"
            if value.ndim < 3:
                text = "; ".join(" ".join(map(format_number, r)) for r in np.atleast_2d(value))
                return text if value.size == 1 else f"[{text}]"
    return None
