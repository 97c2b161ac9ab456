"""Propose simpler samples that keep the shapes, classes, ranges and structures of a spec."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import chain

import numpy as np

from octave_port.generation.kinds.classes import clamp_values, convert_to_doubles, create_argument
from octave_port.generation.kinds.samples import create_sample, list_argument_counts
from octave_port.generation.kinds.text import is_safe_text
from octave_port.generation.shrinking.arrays import (
    SIMPLIFIERS,
    crop_array,
    list_full_slice,
    list_partial_slices,
    simplify_parts,
)
from octave_port.generation.shrinking.readable_arrays import propose_readable_arrays
from octave_port.generation.shrinking.text import propose_texts
from octave_port.generation.sizes import MAX_RANDOM_LENGTH
from octave_port.generation.structures.groups import ORTHOGONAL_STRUCTURES, STRUCTURES
from octave_port.generation.structures.validation import has_structure, restore_structure
from octave_port.spec.model import InputSpec, Parameter, Sample, Sizes
from octave_port.values.arguments import Argument
from octave_port.values.model import Array, CharArray

# The offsets at which a smaller block is cut from an array.
MAX_CROP_OFFSETS = 4
# An orthogonal matrix that is cropped to this length has few enough readable replacements to try.
_MAX_REPLACED_LENGTH = 2
# A large size is reduced by these fractions of itself.
_SIZE_DIVISORS = (4, 8, 16, 64, 256)


def list_used_indices(sample: Sample, input_spec: InputSpec) -> range:
    """Return the indices in `input_spec.all_parameters` of the values that can reach the call."""
    return range(len(input_spec.all_parameters if input_spec.has_expressions else sample.case))


def list_variable_values(sample: Sample, input_spec: InputSpec) -> Sequence[Argument]:
    """Return the generated value of each of `input_spec.all_parameters`."""
    if sample.variables is None:
        return sample.case
    return [sample.variables[parameter.name] for parameter in input_spec.all_parameters]


def propose_samples(sample: Sample, input_spec: InputSpec) -> Iterator[Sample]:
    """Yield the variants of `sample` that `input_spec` allows, the largest changes first."""
    sizes, values = sample.sizes or {}, list_variable_values(sample, input_spec)
    used_indices = list_used_indices(sample, input_spec)
    for argument_count in list_argument_counts(input_spec):
        if argument_count < len(sample.case):
            yield create_sample(input_spec, sizes, values, argument_count)
    for changes in _propose_choices_and_texts(input_spec, values, used_indices):
        changed = [changes.get(index, value) for index, value in enumerate(values)]
        yield create_sample(input_spec, sizes, changed, len(sample.case))
    originals = list(map(convert_to_doubles, values))
    for new_sizes, arrays in _propose_arrays(input_spec, sizes, originals, used_indices):
        arguments = []
        for parameter, value, original, array in zip(
            input_spec.all_parameters, values, originals, arrays, strict=True
        ):
            is_unchanged = array is original and new_sizes is sizes
            if is_unchanged and (parameter.modifiers & STRUCTURES or not _is_numeric(parameter)):
                arguments.append(value)
                continue
            argument = fit_argument(parameter, new_sizes, array, array.shape != original.shape)
            if argument is None:
                break
            arguments.append(argument)
        else:
            if input_spec.allows_case(new_sizes, arguments):
                yield create_sample(input_spec, new_sizes, arguments, len(sample.case))


def _is_numeric(parameter: Parameter) -> bool:
    return parameter.kind not in ("text", "expression")


def _propose_choices_and_texts(
    input_spec: InputSpec, values: Sequence[Argument], used_indices: range
) -> Iterator[Mapping[int, Argument]]:
    """Yield new values by index: an earlier choice, or a simpler text for one or all its copies."""
    parameters = input_spec.all_parameters
    texts = {}
    for index, value in zip(used_indices, values, strict=False):
        if parameters[index].kind == "expression" and isinstance(value, int):
            yield from ({index: choice} for choice in range(value))
        elif isinstance(value, CharArray):
            texts[index] = value.text
    groups: list[tuple[int, ...]] = [(index,) for index in texts]
    groups += [tuple(i for i in texts if texts[i] == text) for text in texts.values()]
    groups = list(dict.fromkeys(groups))
    for group in groups:
        has_fixed_length = any(parameters[index].dimensions for index in group)
        for text in propose_texts(texts[group[0]], has_fixed_length, len(groups)):
            yield dict.fromkeys(group, CharArray.from_text(text))


def _propose_arrays(
    input_spec: InputSpec, sizes: Sizes, arrays: Sequence[Array], used_indices: range
) -> Iterator[tuple[Sizes, Sequence[Array]]]:
    """Yield sizes and arrays: cropped, simplified everywhere, replaced, then in one slice."""
    parameters = input_spec.all_parameters
    indices = [index for index in used_indices if _is_numeric(parameters[index])]
    for smaller in _propose_sizes(sizes, input_spec):
        shapes = [
            parameter.evaluate_shape(smaller) or array.shape
            for parameter, array in zip(parameters, arrays, strict=True)
        ]
        max_reduction = max(sizes[name] - smaller[name] for name in sizes)
        offsets = (0, -1, *range(1, min(max_reduction + 1, MAX_CROP_OFFSETS)))
        # The offset matters little to a failure that needs a large size.
        for offset in offsets[: 1 if max(smaller.values()) > MAX_RANDOM_LENGTH else None]:
            yield smaller, [crop_array(*pair, offset) for pair in zip(arrays, shapes, strict=True)]
        # No block of an orthogonal matrix need keep the sign of its determinant.
        for index in indices:
            parameter, shape = parameters[index], shapes[index]
            is_orthogonal = parameter.modifiers & ORTHOGONAL_STRUCTURES
            if (
                is_orthogonal
                and shape != arrays[index].shape
                and max(shape) <= _MAX_REPLACED_LENGTH
            ):
                cropped = [crop_array(*pair, 0) for pair in zip(arrays, shapes, strict=True)]
                for readable in propose_readable_arrays(parameter, cropped[index], smaller):
                    yield smaller, [*cropped[:index], readable, *cropped[index + 1 :]]
    simplifiers = [partial(simplify_parts, simplify) for simplify in SIMPLIFIERS]
    for simplify in simplifiers:
        yield sizes, [simplify(a) if index in indices else a for index, a in enumerate(arrays)]
    for index in indices:
        for readable in propose_readable_arrays(parameters[index], arrays[index], sizes):
            yield sizes, [*arrays[:index], readable, *arrays[index + 1 :]]
    for list_slices in (list_full_slice, list_partial_slices):
        for index in indices:
            array = arrays[index]
            for selection in list_slices(array.size):
                for simplify in simplifiers:
                    entries = array.flatten()
                    entries[selection] = simplify(entries[selection])
                    if not np.array_equal(entries, array.ravel()):
                        simplified = entries.reshape(array.shape)
                        yield sizes, [*arrays[:index], simplified, *arrays[index + 1 :]]


def _propose_sizes(sizes: Sizes, input_spec: InputSpec) -> Iterator[Sizes]:
    """Yield smaller sizes that `input_spec` allows: all reduced together, then one at a time."""
    options = [{name: min(size, bound) for name, size in sizes.items()} for bound in (1, 2, 3)]
    options.append({name: size - 1 for name, size in sizes.items()})
    for name, size in sizes.items():
        new_sizes = {0, 1, 2, size // 2, size - 1}
        if size > MAX_RANDOM_LENGTH:  # a bisection toward the size at which the failure starts
            new_sizes |= {size // 8, *(size - size // divisor for divisor in _SIZE_DIVISORS)}
        options += [{**sizes, name: new_size} for new_size in new_sizes if new_size < size]
    return (option for option in options if option != sizes and input_spec.allows_sizes(option))


def fit_argument(
    parameter: Parameter, sizes: Sizes, values: Array, is_resized: bool
) -> Argument | None:
    """Return an argument like `values` that `parameter` allows, or None if there is none."""
    if parameter.kind == "size":
        return sizes[parameter.name]
    if not _is_numeric(parameter):
        argument = parameter.convert_to_argument(values)
        is_unsafe = isinstance(argument, CharArray) and not is_safe_text(argument.text)
        return None if is_unsafe else argument
    if not parameter.modifiers & STRUCTURES:
        return create_argument(parameter, _clamp_to_parameter(parameter, sizes, values))
    # Orthonormalising gives long numbers, which only a smaller shape is worth.
    if is_resized or not parameter.modifiers & ORTHOGONAL_STRUCTURES:
        values = restore_structure(parameter, values)
    # A block of a matrix may lack its structure, and must not keep the other arguments large.
    replacements = propose_readable_arrays(parameter, values, sizes) if is_resized else ()
    for candidate in chain([values], replacements):
        clamped = _clamp_to_parameter(parameter, sizes, candidate)
        if has_structure(parameter, clamped):
            return create_argument(parameter, clamped)
    return None


def _clamp_to_parameter(parameter: Parameter, sizes: Sizes, values: Array) -> Array:
    """Return `values` rounded and clipped to what `parameter` declares."""
    values = clamp_values(parameter, values, *parameter.evaluate_bounds(sizes))
    if "ones" in parameter.modifiers:
        values[:, :1] = 1
    return values
