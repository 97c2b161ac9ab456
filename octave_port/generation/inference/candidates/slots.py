"""Divide a function's arguments into slots, and list the forms that each may have."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from octave_port.generation.inference.candidates.handle_forms import (
    FUNCTION_AND_DERIVATIVE,
    list_handle_families,
)
from octave_port.generation.inference.candidates.numeric_forms import (
    IMPLAUSIBLE,
    list_numeric_alternatives,
)
from octave_port.generation.inference.evidence.descriptions import read_descriptions
from octave_port.generation.inference.evidence.model import SlotPath, Trait, Usage
from octave_port.generation.inference.evidence.names import find_name_traits, is_derivative_name
from octave_port.generation.inference.evidence.usage import analyse_usage, list_argument_names
from octave_port.generation.inference.forms import (
    BASE_LENGTH,
    Alternative,
    Form,
    Slot,
    quote_text,
)
from octave_port.generation.inference.safety import may_evaluate_text
from octave_port.syntax.functions import OctaveFunction

# Words of the inputs line, and functions that the expressions in a line call.
RESERVED_NAMES = frozenset(
    {"and", "bool", "complex", "given", "in", "inf", "int", "pi", "text", "where", "with"}
    | {"cat", "cosh", "deal", "diag", "num2cell"}
    | {"cos", "exp", "eye", "full", "permute", "rows", "sin", "struct", "sum", "tril", "triu"}
)
_MAX_STRING_CHOICES = 12
# The text for a function that may evaluate it: expressions with no side effects.
_HARMLESS_TEXTS = ("'cos'", "'x.^2 - 2'", "'1 + 2'")
_ARRAY_TRAITS = {Trait.ARRAY, Trait.VECTOR, Trait.MATRIX, Trait.INDEXED}
_NUMERIC_TRAITS = {Trait.MATRIX_OPERAND, Trait.COUNT, Trait.MATRIX}


def create_slots(function: OctaveFunction, comment_lines: list[str]) -> list[Slot]:
    """Return the slots of `function` in order, each with its cheapest alternative first."""
    usages = analyse_usage(function)
    argument_names = _list_used_arguments(function, usages)
    paths = [path for name in argument_names for path in _list_leaf_paths((name,), usages)]
    descriptions = read_descriptions(comment_lines, paths)
    used_names, may_evaluate = set(argument_names), may_evaluate_text(function)
    slots = []
    for path in paths:
        usage, description = usages.get(path, Usage()), descriptions[path]
        name = path[0]
        if len(path) > 1:
            name = choose_name([path[-1], "_".join(path)], used_names)
            used_names.add(name)
        traits = usage.traits | description.traits | find_name_traits(path[-1])
        slot = Slot(
            path, name, argument_names.index(path[0]), usage, traits, description.dimensions
        )
        slot.alternatives = _list_alternatives(slot, description.traits, may_evaluate)
        slots.append(slot)
    _pair_derivative(slots)
    return slots


def choose_name(preferred_names: Iterable[str], used_names: Collection[str]) -> str:
    """Return the first of `preferred_names` that is free, or else the last with a number."""
    names = list(preferred_names)
    names += [f"{names[-1]}{number}" for number in range(2, len(used_names) + 3)]
    return next(n for n in names if n not in used_names and n.lower() not in RESERVED_NAMES)


def _list_used_arguments(function: OctaveFunction, usages: Mapping[SlotPath, Usage]) -> list[str]:
    """Return the argument names, without the trailing elements of `varargin` that are not read."""
    names = list_argument_names(function)
    min_count = max(1, sum(name != "varargin" for name in function.parameters))
    while len(names) > min_count and (names[-1],) not in usages:
        names.pop()
    return names


def _list_leaf_paths(path: SlotPath, usages: Mapping[SlotPath, Usage]) -> list[SlotPath]:
    """Return the paths of the fields at any depth below `path`, or `path` if it has none."""
    fields = dict.fromkeys(
        other[len(path)]
        for other in usages
        if len(other) > len(path) and other[: len(path)] == path
    )
    return [leaf for name in fields for leaf in _list_leaf_paths((*path, name), usages)] or [path]


def _list_alternatives(
    slot: Slot, described_traits: set[Trait], may_evaluate: bool
) -> list[Alternative]:
    """Return the alternatives of every class, with costs that start at 0."""
    usage, traits = slot.usage, slot.traits
    numeric = list_numeric_alternatives(slot, described_traits)
    is_called = bool(usage.argument_counts) and not usage.traits & _ARRAY_TRAITS
    is_unread = usage.traits <= {Trait.READ_ENTIRELY, Trait.MAY_BE_EMPTY}
    is_handle = Trait.HANDLE in usage.traits or is_called or (is_unread and Trait.HANDLE in traits)
    is_text = bool(usage.strings) or (
        Trait.TEXT in (traits if usage.traits.isdisjoint(_NUMERIC_TRAITS) else usage.traits)
    )
    others: list[Alternative] = []
    if usage.argument_counts or Trait.HANDLE in traits:
        others += [
            Alternative(
                (0 if is_handle else 4) + min(index, 1) + index / 10, _create_choice(family)
            )
            for index, family in enumerate(list_handle_families(usage))
        ]
    if Trait.CELL in traits:
        others += _list_cell_alternatives()
    if Trait.STRUCT in traits:
        others.append(Alternative(0.5, _create_choice(["struct('a', 1, 'b', [2 3])"])))
    text_cost = IMPLAUSIBLE if is_handle or not is_text else 0.1
    others += _list_text_alternatives(usage, text_cost, may_evaluate or Trait.HANDLE in traits)
    if Trait.MAY_BE_EMPTY in traits:
        others.append(Alternative(IMPLAUSIBLE - 2, _create_choice(["[]"])))
    is_polymorphic = is_text and not usage.strings and bool(usage.traits & {Trait.COUNT})
    if (is_handle or is_text or traits & {Trait.CELL, Trait.STRUCT}) and not is_polymorphic:
        numeric = [Alternative(cost + 2, form) for cost, form in numeric]
    alternatives = sorted([*numeric, *others], key=lambda alternative: alternative.cost)
    costs: dict[Form, float] = {}
    for cost, form in alternatives:
        costs.setdefault(form, cost - alternatives[0].cost)
    return [Alternative(cost, form) for form, cost in costs.items()]


def _list_text_alternatives(usage: Usage, cost: float, may_evaluate: bool) -> list[Alternative]:
    """Return the strings that the code compares with, each as the first choice, and any text."""
    strings = [text for text in dict.fromkeys(usage.strings) if text.isprintable() and text]
    choices = [quote_text(text) for text in strings[:_MAX_STRING_CHOICES] if text.isascii()]
    if len(choices) == 1:
        choices.append("'other'")
    # Code that compares single characters scans a text, and does not select an option.
    is_scanned = all(len(text) == 1 for text in strings) and bool(
        usage.traits & {Trait.ORDERED, *_ARRAY_TRAITS}
    )
    alternatives = [
        Alternative(
            cost + is_scanned + min(index, 1), _create_choice(choices[index:] + choices[:index])
        )
        for index in range(len(choices))
    ]
    free_cost = cost + (2 if choices and not is_scanned else 0)
    if may_evaluate:
        return alternatives + [Alternative(free_cost, _create_choice([t])) for t in _HARMLESS_TEXTS]
    digits = _create_choice(["'101'", "'1100'", "'1'"])
    return [*alternatives, Alternative(free_cost, Form("text")), Alternative(free_cost + 2, digits)]


def _list_cell_alternatives() -> list[Alternative]:
    matrix = Form(shape=(BASE_LENGTH, BASE_LENGTH), template="{$, 2*$ - 1}")
    words = _create_choice(["{'pear', 'fig', 'apple'}", "{'b', 'a'}", "{'one'}"])
    return [
        Alternative(0, replace(matrix, shape=(BASE_LENGTH, 1))),
        Alternative(0.5, matrix),
        Alternative(0.5, Form(shape=(1, BASE_LENGTH), template="num2cell($)")),
        Alternative(1, words),
        Alternative(2, Form("labels", (BASE_LENGTH,) * 2, value=2, template="num2cell($, 2)'")),
    ]


def _create_choice(choices: Iterable[str]) -> Form:
    return Form("choice", choices=tuple(choices))


def _pair_derivative(slots: list[Slot]) -> None:
    """If a handle is followed by one that is named as its derivative, prefer a matching pair."""
    handles = [
        slot
        for slot in slots
        if set(slot.usage.argument_counts) == {1} and slot.alternatives[0].form.kind == "choice"
    ]
    if len(handles) > 1 and is_derivative_name(handles[1].name):
        for slot, text in zip(handles, FUNCTION_AND_DERIVATIVE, strict=False):
            slot.alternatives.insert(0, Alternative(0, _create_choice([text])))
