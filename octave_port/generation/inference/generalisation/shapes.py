"""Improve the shapes of a witness: remove accidents of the search, and widen scalars to arrays."""

import math
from dataclasses import replace

from octave_port.generation.inference.evidence.model import Trait
from octave_port.generation.inference.forms import BASE_LENGTH, Candidate, Form, Slot
from octave_port.generation.inference.trials.session import TrialSession

# Neither square nor of a usual fixed size, so that only elementwise code accepts it.
_ELEMENTWISE_SHAPE = (5, 7)
# Broadcasting multiplies an output's size, and a smaller change has another cause.
_MIN_BROADCAST_RATIO = 1.5
_DATA_NAMES = ("u", "v", "w", "x", "y", "z")


def restore_preferred_forms(
    session: TrialSession, witness: Candidate, preferred: Candidate
) -> Candidate:
    """Return `witness` with each form and argument of `preferred` on which it is still clean."""
    while True:
        candidates = [
            witness.with_forms({index: form})
            for index, form in enumerate(preferred.forms)
            if form != witness.forms[index]
        ]
        if witness.argument_count < preferred.argument_count:
            candidates.append(replace(witness, argument_count=witness.argument_count + 1))
        clean = [
            c for c, ok in zip(candidates, session.check_candidates(candidates), strict=True) if ok
        ]
        if not clean:
            return witness
        witness = clean[0]


def remove_slack(session: TrialSession, witness: Candidate) -> Candidate:
    """Return `witness` without the elements that a resizing move added and no call reads.

    An array that is longer than the others would hide that it has to grow with them.
    """
    axes = [a for a in witness.list_free_axes() if witness.get_length(a) > BASE_LENGTH]
    changes = [
        (axis, length)
        for axis in axes
        for length in range(BASE_LENGTH, min(witness.get_length(axis), 2 * BASE_LENGTH + 1))
    ]
    results = session.run_candidates([witness.with_lengths([change]) for change in changes])
    clean = [change for change, result in zip(changes, results, strict=True) if result.is_clean]
    shortest = witness.with_lengths(reversed(clean))
    return shortest if session.check_candidates([shortest])[0] else witness


def widen_scalars(session: TrialSession, witness: Candidate) -> Candidate:
    """Return `witness` with arrays for the scalars that the code treats element by element."""
    shapes = [form.shape for form in witness.forms if form.shape and not form.template]
    if not shapes and any(form.is_handle for form in witness.forms):
        return witness  # the handles of a trial accept arrays, which says nothing about the code
    scalars = {
        index: slot
        for index, slot in enumerate(session.slots)
        if not witness.forms[index].shape
        and witness.forms[index].kind in ("real", "int", "complex")
        and not slot.is_coefficient
    }
    data_indices = [index for index, slot in scalars.items() if _is_data(slot, shapes)]
    if shapes:
        has_matrix_name = any(scalars[index].name[0].isupper() for index in data_indices)
        shapes = sorted(dict.fromkeys(shapes), key=lambda shape: (1 in shape) == has_matrix_name)
        shapes += [] if has_matrix_name else [(max(shapes[0]), 1), (1, max(shapes[0]))]
        groups = [data_indices, *([index] for index in data_indices)]
    else:
        shapes = [_ELEMENTWISE_SHAPE, (_ELEMENTWISE_SHAPE[0], 1), (1, _ELEMENTWISE_SHAPE[0])]
        if any(Trait.REDUCED in slot.traits for slot in scalars.values()):
            shapes.pop(0)
        is_elementwise = all(Trait.MATRIX_OPERAND not in slot.traits for slot in scalars.values())
        groups = [list(scalars) if is_elementwise else [], data_indices]
        groups += [[index] for index in data_indices]
    for group in groups:
        if group and not any(witness.forms[index].shape for index in group):
            candidates = [
                witness.with_forms({i: replace(witness.forms[i], shape=shape) for i in group})
                for shape in shapes
                if 1 not in shape or not all(scalars[i].name[0].isupper() for i in group)
            ]
            results = zip(candidates, session.run_candidates(candidates), strict=True)
            clean = [(result.element_count, c) for c, result in results if result.is_clean]
            if clean:
                is_elementwise = clean[0][1].forms[group[0]].shape == _ELEMENTWISE_SHAPE
                witness = clean[0][1] if is_elementwise else min(clean, key=lambda pair: pair[0])[1]
                shapes = [witness.forms[group[0]].shape]
    return witness


def _is_data(slot: Slot, shapes: list[tuple[int, ...]]) -> bool:
    """Return whether `slot` may be an array beside arrays of `shapes`, and not a coefficient."""
    if slot.name[0].isupper() and any(1 not in shape for shape in shapes):
        return (Trait.DIVISOR if len(slot.name) > 1 else Trait.MATRIX_OPERAND) not in slot.traits
    if slot.name.rstrip("0123456789") in _DATA_NAMES:
        return True
    return Trait.ELEMENTWISE_OPERAND in slot.traits and Trait.MATRIX_OPERAND not in slot.traits


def remove_broadcasting(session: TrialSession, witness: Candidate) -> Candidate:
    """Return `witness` with the vectors that give the smallest outputs.

    A row that meets a column, or a scalar that stands for a vector, broadcasts without an error,
    and shows only in outputs that are larger than they should be.
    """
    lengths = [max(form.shape) for form in witness.forms if form.shape]
    while lengths:
        candidates = [witness]
        for index, (slot, form) in enumerate(zip(session.slots, witness.forms, strict=True)):
            if form.is_vector and not slot.documented_dimensions:
                candidates.append(witness.with_forms({index: form.transpose()}))
            elif form == Form() and not slot.is_coefficient:
                for length in dict.fromkeys([*lengths, BASE_LENGTH]):
                    shapes = (length, 1), (1, length)
                    candidates += [witness.with_forms({index: Form(shape=s)}) for s in shapes]
        counts = [
            result.element_count if result.is_clean else math.inf
            for result in session.run_candidates(candidates)
        ]
        if _MIN_BROADCAST_RATIO * min(counts) >= counts[0]:
            break
        witness = candidates[counts.index(min(counts))]
    return witness
