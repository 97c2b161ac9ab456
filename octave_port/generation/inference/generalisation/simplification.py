"""Shorten the `where` clause of a draft without changing what it allows."""

import re
from collections.abc import Sequence
from dataclasses import replace

from octave_port.generation.inference.forms import Slot
from octave_port.generation.inference.lines import Draft


def simplify_constraints(slots: Sequence[Slot], draft: Draft) -> Draft:
    """Return `draft` with the strongest bounds of each size, and those of a count in its range."""
    draft = _merge_equal_sizes(slots, draft)
    bounds: dict[tuple[str, str], int] = {}
    others = []
    for constraint in dict.fromkeys(draft.constraints):
        match constraint.split():
            case [name, "<=" | ">=" as operator, text] if text.isdigit() and name.isidentifier():
                select = min if operator == "<=" else max
                bounds[name, operator] = select(int(text), bounds.get((name, operator), int(text)))
            case [left, "<=", right] if f"{left} < {right}" in draft.constraints:
                pass
            case _:
                others.append(constraint)
    counts = {}
    for index, (slot, form) in enumerate(zip(slots, draft.candidate.forms, strict=True)):
        if form.kind == "count":
            low = max(min(form.bounds[0], form.value), bounds.pop((slot.name, ">="), 1))
            high = max(form.bounds[1], form.value)
            counts[index] = replace(
                form, bounds=(low, min(high, bounds.pop((slot.name, "<="), high)))
            )
    sizes = draft.sizes
    for name in dict.fromkeys(size.symbol for size in sizes.values()):
        is_constant = bounds.get((name, ">="), 0) == bounds.get((name, "<="))
        if is_constant and not any(re.search(rf"\b{name}\b", text) for text in others):
            sizes = {axis: size for axis, size in sizes.items() if size.symbol != name}
            del bounds[name, ">="], bounds[name, "<="]
    texts = [f"{name} {operator} {bound}" for (name, operator), bound in bounds.items()]
    return replace(
        draft,
        candidate=draft.candidate.with_forms(counts),
        sizes=sizes,
        constraints=(*texts, *others),
    )


def _merge_equal_sizes(slots: Sequence[Slot], draft: Draft) -> Draft:
    """Return `draft` with one symbol for two that `a <= b, b <= a` makes equal."""
    argument_names = {slot.name for slot in slots}
    for constraint in draft.constraints:
        match constraint.split():
            case [old, "<=", new] if (
                f"{new} <= {old}" in draft.constraints and old not in argument_names
            ):
                sizes = {
                    a: s._replace(symbol=new) if s.symbol == old else s
                    for a, s in draft.sizes.items()
                }
                texts = [re.sub(rf"\b{old}\b", new, text) for text in draft.constraints]
                constraints = tuple(text for text in texts if text != f"{new} <= {new}")
                return _merge_equal_sizes(
                    slots, replace(draft, sizes=sizes, constraints=constraints)
                )
    return draft
