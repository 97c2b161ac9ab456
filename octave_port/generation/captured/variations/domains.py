"""Decide what the variations of each array keep, from the calls and from the reference's code."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from octave_port.generation.captured.variations.arrays import Domain, LengthRole
from octave_port.generation.captured.variations.positions import (
    Position,
    get_numbers,
    list_positioned_leaves,
    map_positioned_leaves,
)
from octave_port.generation.captured.variations.properties import (
    ORDER_PROPERTIES,
    SIGN_PROPERTIES,
    Property,
    detect_properties,
    is_vector,
)
from octave_port.generation.captured.variations.screening import Screen
from octave_port.generation.inference.evidence.model import Trait
from octave_port.generation.inference.forms import Slot
from octave_port.generation.inference.safety import may_evaluate_text
from octave_port.generation.kinds.leaves import Leaf
from octave_port.generation.user_cases import unwrap_scalar
from octave_port.syntax.functions import OctaveFunction
from octave_port.syntax.resolver import find_root_name
from octave_port.values.arguments import Case
from octave_port.values.model import Array, SparseMatrix

# Each takes two calls of the reference. The integers at further positions stay integers.
_MAX_PROBED_POSITIONS = 16
# Fractions that neither rounding nor truncation tells apart.
_PROBE_OFFSETS = (0.125, 0.25)
_SORTING_FUNCTIONS = {"median", "sort", "sortrows", "unique"}
_SIGN_FUNCTIONS = {"abs", "fix", "mod", "rem", "round", "sign"}
_SIZE_FUNCTIONS = {"columns", "length", "numel", "rows", "size"}
# A larger integer that the code compares with is a limit, and not an option.
_MAX_OPTION = 9
_ORDER_TRAITS = {Trait.SORTED, Trait.INTERVAL, Trait.DIFFERENCED}
_POSITIVE_TRAITS = {Trait.POSITIVE, Trait.PROBABILITY, Trait.STEP, Trait.TOLERANCE, Trait.DIVISOR}


def find_domains(
    cases: Sequence[Case], valid_cases: Sequence[Case], screen: Screen
) -> dict[Position, Domain]:
    """Return the domain of each position of `cases`. The reference returns on `valid_cases`.

    A position keeps a property that it has in every call, unless the code shows that it is free.
    """
    slots: dict[Position, Slot] = {
        (slot.argument_index, *slot.path[1:]): slot for slot in screen.slots
    }
    leaves: dict[Position, list[tuple[Leaf, Array]]] = defaultdict(list)
    for case in cases:
        for position, leaf in list_positioned_leaves(case):
            if (numbers := get_numbers(leaf)) is not None:
                leaves[position].append((leaf, numbers))
    integer_positions = [
        position
        for position, pairs in leaves.items()
        if all(np.array_equal(numbers, numbers.round()) for _, numbers in pairs)
    ]
    candidates = [p for p in integer_positions if _may_be_real(leaves[p], slots.get(p))]
    real_positions = _select_continuous(candidates[:_MAX_PROBED_POSITIONS], valid_cases, screen)
    domains = {}
    for position, pairs in leaves.items():
        is_integer = position in integer_positions and position not in real_positions
        properties = frozenset.intersection(*(detect_properties(n) for _, n in pairs))
        if not is_integer:
            is_zero = not any(numbers.any() for _, numbers in pairs)
            properties -= _list_free_properties(properties, is_zero, slots.get(position), screen)
        elif not pairs[0][1].ndim:
            properties -= {Property.AT_MOST_ONE}
        slot = slots.get(position)
        length_role = _find_length_role(pairs[0][1], slot, screen.function)
        options = _list_options(slot) if slot and is_integer else ()
        domains[position] = Domain(is_integer, properties, length_role, options)
    for position, slot in slots.items():
        if slot.usage.strings and not may_evaluate_text(screen.function):
            domain = domains.get(position, Domain(False, frozenset()))
            domains[position] = replace(domain, texts=tuple(sorted(set(slot.usage.strings))))
    return domains


def _find_length_role(array: Array, slot: Slot | None, function: OctaveFunction) -> LengthRole:
    if is_vector(array) and "reshape" in function.identifiers:
        return LengthRole.PACKED
    if not slot:
        return LengthRole.UNKNOWN
    if max(slot.usage.max_subscripts.values(), default=0) > 1:
        return LengthRole.SUBSCRIPTED
    is_read = len(slot.path) == 1 and slot.path[0] in _list_operand_names(function, _SIZE_FUNCTIONS)
    return LengthRole.READ if is_read and is_vector(array) else LengthRole.UNKNOWN


def _list_options(slot: Slot) -> tuple[float, ...]:
    """Return the values of a flag, or the small positive integers that `slot` is compared with."""
    if slot.alternatives[0].form.kind == "bool":
        return (0, 1)
    return tuple(sorted(set(slot.usage.numbers).intersection(range(1, _MAX_OPTION + 1))))


def _may_be_real(pairs: Sequence[tuple[Leaf, Array]], slot: Slot | None) -> bool:
    """Return whether the doubles in `pairs` may be integers only by coincidence."""
    if slot and slot.alternatives[0].form.kind not in ("real", "complex"):
        return False
    for leaf, numbers in pairs:
        array = np.asarray(leaf.data if isinstance(leaf, SparseMatrix) else leaf)
        is_double = array.dtype.kind in "fc" or (array.dtype == np.int64 and not array.ndim)
        values = np.unique(numbers.real)
        has_labels = 1 < values.size < numbers.size and (
            (values[0] in (0, 1) and (np.diff(values) == 1).all()) or values.tolist() == [-1, 1]
        )
        if not is_double or has_labels or not (slot or numbers.ndim):
            return False
    return True


def _select_continuous(
    positions: Sequence[Position], valid_cases: Sequence[Case], screen: Screen
) -> set[Position]:
    """Return the `positions` at which the reference accepts a fraction, and responds to it."""
    probes: dict[Position, list[Case]] = {}
    for case in valid_cases:
        for position, _ in list_positioned_leaves(case):
            if position in positions and position not in probes:
                probes[position] = [_add_offset(case, position, d) for d in _PROBE_OFFSETS]
    keys = screen.compute_output_keys([case for pair in probes.values() for case in pair])
    return {
        position
        for position, first, second in zip(probes, keys[::2], keys[1::2], strict=True)
        if first and second and first != second
    }


def _add_offset(case: Case, position: Position, offset: float) -> Case:
    def shift_leaf(leaf_position: Position, leaf: Leaf) -> Leaf:
        if leaf_position != position or (numbers := get_numbers(leaf)) is None:
            return leaf
        # Unequal shifts, because a function may depend only on differences between entries.
        shifted = numbers + offset * np.linspace(1, 0.5, numbers.size).reshape(numbers.shape)
        if isinstance(leaf, SparseMatrix):
            return SparseMatrix(leaf.shape, leaf.rows, leaf.columns, numbers * (1 + offset))
        return np.asarray(shifted)

    return map_positioned_leaves(case, shift_leaf)


def _list_free_properties(
    properties: frozenset[Property], is_zero: bool, slot: Slot | None, screen: Screen
) -> set[Property]:
    """Return the properties of a real array that the reference evidently does not rely on."""
    free = {Property.CONSECUTIVE, Property.PLURAL}
    if not slot:
        return free
    identifiers = screen.function.identifiers
    has_unit_sums = properties & {Property.UNIT_COLUMN_SUMS, Property.UNIT_ROW_SUMS}
    is_unbounded = slot.alternatives[0].form.bounds[0] < 0 and not slot.traits & _POSITIVE_TRAITS
    # A mass or a length is positive, although the reference may return for a negative one.
    signed_names = _list_operand_names(screen.function, _SIGN_FUNCTIONS)
    handles_signs = 0 in slot.usage.numbers or slot.path[0] in signed_names
    if is_unbounded and not has_unit_sums and (handles_signs or is_zero):
        free |= SIGN_PROPERTIES
    elif is_unbounded and Property.NONNEGATIVE not in properties:
        free |= {Property.AT_MOST_ONE, Property.NONZERO}
    if not slot.usage.max_subscripts:  # as in `h = x(2) - x(1)`
        free.add(Property.EVENLY_SPACED)
    if not slot.traits & _ORDER_TRAITS and _SORTING_FUNCTIONS & identifiers:
        free |= {*ORDER_PROPERTIES, Property.DISTINCT}
    return free


def _list_operand_names(function: OctaveFunction, callee_names: set[str]) -> set[str]:
    """Return the variables that `function` itself passes first to one of `callee_names`."""
    calls = function.sources[function.name].calls
    operands = (a for call in calls if call.name in callee_names for a in call.arguments[:1])
    return {root.name for root in map(find_root_name, operands) if root}


def convert_real_scalars(case: Case, domains: Mapping[Position, Domain]) -> Case:
    """Return `case` with a `float` for each `int` at a position whose domain is real."""

    def convert_leaf(position: Position, leaf: Leaf) -> Leaf:
        is_int = type(leaf) is int or (
            isinstance(leaf, np.ndarray) and leaf.dtype == np.int64 and not leaf.ndim
        )
        return np.array(leaf, float) if is_int and not domains[position].is_integer else leaf

    arguments = map_positioned_leaves(case, convert_leaf)
    return tuple(unwrap_scalar(a) if isinstance(a, np.ndarray) else a for a in arguments)
