"""Write a candidate as an inputs line, or as the Octave code that builds its arguments."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from octave_port.generation.inference.forms import (
    UNBOUNDED,
    VALUE_AXIS,
    Axis,
    Candidate,
    Form,
    Slot,
    quote_text,
)


class Size(NamedTuple):
    """The length `symbol + offset`."""

    symbol: str
    offset: int = 0

    def __str__(self) -> str:
        return f"{self.symbol}{self.offset:+d}" if self.offset else self.symbol


@dataclass(frozen=True)
class Draft:
    """A candidate whose lengths are replaced by `sizes`, with the other parts of an inputs line."""

    candidate: Candidate
    sizes: Mapping[Axis, Size] = field(default_factory=dict)
    # The comparisons of the `where` clause.
    constraints: tuple[str, ...] = ()
    # The arguments that some calls omit.
    optional_indices: frozenset[int] = frozenset()


def list_variables(slot: Slot, form: Form) -> list[tuple[str, Form]]:
    """Return the name and form of each value that is generated for `slot`."""
    if not form.template:
        return [(slot.name, form)]
    parts = [(f"{slot.name}{suffix}", part) for suffix, part in form.parts]
    return [(f"{slot.name}_in", form), *parts]


def format_slot_expression(slot: Slot, form: Form) -> str:
    """Return the value of `slot` in terms of the names from `list_variables`."""
    expression = form.template
    for suffix, _ in form.parts:
        expression = expression.replace(f"${suffix}", f"{slot.name}{suffix}")
    return expression.replace("$", f"{slot.name}_in") or slot.name


def format_argument(fields: Sequence[tuple[Slot, str]], depth: int = 1) -> str:
    """Return the expression for one argument from that of each of its slots, in nested structs."""
    if len(fields[0][0].path) == depth:
        return fields[0][1]
    pairs = []
    for name, group in groupby(fields, lambda field: field[0].path[depth]):
        value = format_argument(list(group), depth + 1)
        is_cell = value.startswith(("{", "num2cell("))  # `struct` would make an array of it
        pairs.append(f"{quote_text(name)}, {f'{{{value}}}' if is_cell else value}")
    return f"struct({', '.join(pairs)})"


def group_by_argument(slots: Sequence[Slot], candidate: Candidate) -> list[list[int]]:
    """Return the indices of the slots of each argument that `candidate` passes."""
    groups = groupby(range(len(slots)), lambda index: slots[index].argument_index)
    return [list(group) for _, group in groups][: candidate.argument_count]


def format_line(slots: Sequence[Slot], draft: Draft) -> str:
    """Return the inputs line for `draft`."""
    entries: list[str] = []
    auxiliary_entries: list[str] = []
    for argument_index, indices in enumerate(group_by_argument(slots, draft.candidate)):
        mark = "?" if argument_index in draft.optional_indices else ""
        first_slot, first_form = slots[indices[0]], draft.candidate.forms[indices[0]]
        if len(first_slot.path) == 1 and not first_form.template:
            entries.append(_format_entry(first_slot.name + mark, first_form, draft, indices[0]))
            continue
        fields = []
        for index in indices:
            slot, form = slots[index], draft.candidate.forms[index]
            if len(form.choices) == 1:
                fields.append((slot, form.choices[0]))
                continue
            fields.append((slot, format_slot_expression(slot, form)))
            auxiliary_entries += [
                _format_entry(name, variable, draft, index if variable is form else None)
                for name, variable in list_variables(slot, form)
            ]
        entries.append(f"{first_slot.path[0]}{mark} = {format_argument(fields)}")
    line = ", ".join(entries)
    if auxiliary_entries:
        line += f" given {', '.join(auxiliary_entries)}"
    return f"{line} where {', '.join(draft.constraints)}" if draft.constraints else line


def _format_entry(name: str, form: Form, draft: Draft, slot_index: int | None) -> str:
    """Return the entry for `name`. With a `slot_index`, its lengths are those of `draft.sizes`."""

    def format_length(axis: int) -> str:
        size = None if slot_index is None else draft.sizes.get(Axis(slot_index, axis))
        return str(size or form.get_length(axis))

    if form.kind == "choice":
        if len(form.choices) == 1:
            return f"{name} = {form.choices[0]}"
        return f"{name} in {{{', '.join(form.choices)}}}"
    if form.shape:
        name += f"[{','.join(map(format_length, range(len(form.shape))))}]"
    bounds = "" if form.bounds == UNBOUNDED else "..".join(map(format_number, form.bounds))
    match form.kind:
        case "real":
            domain = [form.class_name, bounds]
        case "int" | "count":
            domain = [form.class_name or "int", bounds]
        case "labels":
            domain = [f"int 1..{format_length(VALUE_AXIS)}"]
        case _:
            domain = [form.kind]
    words = [name, *(["in", *filter(None, domain)] if any(domain) else [])]
    return " ".join([*words, "with", *form.modifiers] if form.modifiers else words)


def format_number(number: float) -> str:
    """Return the shortest text for `number`, with no fraction for an integer."""
    return repr(float(number)).removesuffix(".0").replace("e-0", "e-")
