"""Find which lengths of a witness may vary, and which have to vary together.

An axis is lengthened by one. If the call then fails, other axes are lengthened with it, guided by
how far the call gets, until it returns. That set is the axis's closure. Axes in each other's
closures share a symbol, and an axis with no closure has a fixed length.
"""

from collections.abc import Iterable
from typing import TypeAlias

from octave_port.generation.inference.candidates.slots import choose_name
from octave_port.generation.inference.evidence.model import Trait
from octave_port.generation.inference.forms import VALUE_AXIS, Axis, Candidate
from octave_port.generation.inference.lines import Size, list_variables
from octave_port.generation.inference.trials.results import TrialResult
from octave_port.generation.inference.trials.session import TrialSession

AxisSet: TypeAlias = frozenset[Axis]

# Each round extends one set of each axis by one more slot.
_MAX_ROUNDS = 10
_SYMBOLS = ("m", "n", "k", "p", "q", "r", "d", "size")


def find_sizes(session: TrialSession, witness: Candidate) -> dict[Axis, Size]:
    """Return the size of each axis of `witness` that may vary."""
    units = _list_units(session, witness)
    closures = _find_closures(session, witness, units)
    groups = list(closures)
    # Mutual dependence merges first, so that the later test for a shared slot sees whole groups.
    for is_mutual in True, False:
        for unit, closure in closures.items():
            for other in closures:
                if other <= closure and (unit <= closures[other]) == is_mutual:
                    group, other_group = (next(g for g in groups if u <= g) for u in (unit, other))
                    if is_mutual or _implies_equal_lengths(witness, unit, group, other_group):
                        groups = [g for g in groups if g not in (group, other_group)]
                        groups.append(group | other_group)

    def get_line_position(axis: Axis) -> tuple[bool, Axis]:
        return len(session.slots[axis.slot_index].path) > 1, axis

    groups.sort(key=lambda group: min(map(get_line_position, group)))
    return _name_sizes(session, witness, groups)


def _list_units(session: TrialSession, witness: Candidate) -> list[AxisSet]:
    """Return the free axes, joined where a structure or the help text makes their lengths equal."""
    units: dict[object, set[Axis]] = {}
    for axis in witness.list_free_axes():
        slot, form = session.slots[axis.slot_index], witness.forms[axis.slot_index]
        if slot.argument_index >= witness.argument_count:
            continue
        is_square = form.requires_square or Trait.SQUARE in slot.traits
        key: object = axis
        if symbol := _get_documented_symbol(session, witness, axis):
            key = symbol, witness.get_length(axis)
        elif is_square and axis.axis in (0, 1):
            key = slot.path, witness.get_length(axis)
        units.setdefault(key, set()).add(axis)
    return [frozenset(unit) for unit in units.values()]


def _get_documented_symbol(session: TrialSession, witness: Candidate, axis: Axis) -> str:
    dimensions = session.slots[axis.slot_index].documented_dimensions
    if axis.axis == VALUE_AXIS or len(dimensions) != len(witness.forms[axis.slot_index].shape):
        return ""
    return symbol if isinstance(symbol := dimensions[axis.axis], str) else ""


def _find_closures(
    session: TrialSession, witness: Candidate, units: list[AxisSet]
) -> dict[AxisSet, AxisSet]:
    """Return for each of `units` that has one a small set of axes with which it can grow."""
    results: dict[AxisSet, TrialResult] = {}

    def run_sets(sets: Iterable[AxisSet]) -> None:
        pending = [axes for axes in dict.fromkeys(sets) if axes not in results]
        candidates = [
            witness.with_lengths((axis, witness.get_length(axis) + 1) for axis in axes)
            for axes in pending
        ]
        results.update(zip(pending, session.run_candidates(candidates), strict=True))

    def is_closed(axes: AxisSet) -> bool:
        # More labels than elements leave a class empty, which is no fault of the sizes.
        has_only_values = all(axis.axis == VALUE_AXIS for axis in axes)
        return results[axes].is_clean or (has_only_values and results[axes].has_returned)

    extensions = list(units)
    for slot_index in dict.fromkeys(axis.slot_index for unit in units for axis in unit):
        in_slot = [u for u in units if any(a[0] == slot_index and a[1] in (0, 1) for a in u)]
        extensions.append(frozenset().union(*in_slot))
    run_sets(units)
    closures = {unit: unit for unit in units if is_closed(unit)}
    frontiers = {unit: [unit] for unit in units if unit not in closures}
    for _ in range(_MAX_ROUNDS):
        parents = {unit: frontier.pop() for unit, frontier in frontiers.items() if frontier}
        run_sets(parent | extension for parent in parents.values() for extension in extensions)
        for unit, parent in parents.items():
            children = sorted(
                dict.fromkeys(parent | e for e in extensions if not e <= parent), key=len
            )
            if closure := next(filter(is_closed, children), None):
                closures[unit] = closure
                del frontiers[unit]
                continue
            frontiers[unit] += [c for c in children if _is_advance(results[parent], results[c])]
            frontiers[unit].sort(key=lambda axes: (results[axes].progress, -len(axes)))
    found = sorted(closures.values(), key=len)
    for unit in units:  # the search from a unit can miss a closure that another one finds
        closures.setdefault(unit, next((axes for axes in found if unit <= axes), frozenset()))
    return {unit: closures[unit] for unit in units if closures[unit]}


def _is_advance(parent: TrialResult, child: TrialResult) -> bool:
    """Return whether `child` ran further than `parent`, or failed there for another reason."""
    is_changed = child.progress == parent.progress and child.message != parent.message
    return is_changed or child.progress > parent.progress


def _implies_equal_lengths(
    witness: Candidate, unit: AxisSet, group: AxisSet, other_group: AxisSet
) -> bool:
    """Return whether `unit`, which cannot outgrow `other_group`, is meant to have its length.

    That holds for two arrays of which a loop reads the shorter, and for labels that index an
    array. It does not hold for a count, or for the two axes of a tall matrix.
    """
    if any(axis.axis == VALUE_AXIS for axis in unit):
        is_label = all(witness.forms[axis.slot_index].kind == "labels" for axis in group)
        return is_label and len(group) == 1
    slots, other_slots = ({axis.slot_index for axis in axes} for axes in (group, other_group))
    return slots.isdisjoint(other_slots) and any(axis.axis != VALUE_AXIS for axis in other_group)


def _name_sizes(
    session: TrialSession, witness: Candidate, groups: list[AxisSet]
) -> dict[Axis, Size]:
    """Return the sizes for `groups`, named after a count in the group or as in the help text."""
    used_names = {slot.path[0] for slot in session.slots} | {slot.name for slot in session.slots}
    for slot, form in zip(session.slots, witness.forms, strict=True):
        used_names.update(name for name, _ in list_variables(slot, form))
    array_groups = [group for group in groups if any(a.axis != VALUE_AXIS for a in group)]
    documented = {_get_documented_symbol(session, witness, a) for group in groups for a in group}
    symbols = [s for s in _SYMBOLS[len(array_groups) == 1 :] if s not in documented]
    sizes = {}
    for group in groups:
        axes = sorted(group)
        counts = [a for a in axes if witness.forms[a.slot_index].kind == "count"]
        if counts:
            symbol, base = session.slots[counts[0].slot_index].name, witness.get_length(counts[0])
        elif group in array_groups:
            names = filter(None, (_get_documented_symbol(session, witness, a) for a in axes))
            symbol = choose_name([*names, *symbols], used_names)
            base = min(map(witness.get_length, axes))
            used_names.add(symbol)
        else:
            continue
        sizes.update({axis: Size(symbol, witness.get_length(axis) - base) for axis in axes})
    return sizes
