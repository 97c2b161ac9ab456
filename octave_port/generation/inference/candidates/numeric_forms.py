"""Rank the shapes and the number domains that a numeric slot may have."""

from dataclasses import replace

from octave_port.generation.inference.evidence.model import Trait
from octave_port.generation.inference.forms import (
    BASE_LENGTH,
    Alternative,
    Form,
    Range,
    Slot,
    round_up,
)

POSITIVE_RANGE: Range = (0.1, 10)
# Away from 0 and 1, where a logarithm or a quantile is infinite.
FRACTION_RANGE: Range = (0.05, 0.95)
# Coarse enough for an iteration to end soon, and far above rounding error.
_TOLERANCE_RANGE: Range = (1e-6, 1e-3)
_STEP_RANGE: Range = (0.05, 0.5)
_INTERVAL_RANGE: Range = (0, 2)
_COUNT_RANGE: Range = (1, 10)
_ITERATION_RANGE: Range = (1, 20)
# Reaches many primes and remainders.
_MAX_NUMBER_THEORY_VALUE = 100
_INTEGER_RANGE: Range = (-20, 20)
# Literals up to this magnitude are reached by the generator's usual values, with no range.
_MAX_COMMON_MAGNITUDE = 5
# A larger literal is a guard against overflow, not a threshold of the problem.
_MAX_THRESHOLD = 1e6
# An integer range covers this many periods of its largest modulus.
_PERIODS_PER_RANGE = 5
# The cost of a form that the evidence contradicts.
IMPLAUSIBLE = 7.0

_MATRIX_TRAITS = {
    *(Trait.MATRIX, Trait.SQUARE, Trait.SYMMETRIC, Trait.SPD, Trait.ROTATION, Trait.IMAGE),
    *(Trait.UPPER_TRIANGULAR, Trait.LOWER_TRIANGULAR),
}
_VECTOR_TRAITS = {Trait.VECTOR, Trait.ROW, Trait.COLUMN, Trait.INTERVAL, Trait.LABELS}
_SCALAR, _COLUMN, _ROW = (), (BASE_LENGTH, 1), (1, BASE_LENGTH)
_MATRIX, _PAGES = (BASE_LENGTH,) * 2, (BASE_LENGTH,) * 3


def list_numeric_alternatives(slot: Slot, described_traits: set[Trait]) -> list[Alternative]:
    """Return each combination of a shape and a domain for `slot`, with the sum of their costs."""
    return [
        Alternative(shape_cost + domain_cost, form)
        for shape_cost, shaped in _list_shapes(slot, described_traits)
        for domain_cost, form in _list_domains(slot, shaped)
    ]


def _list_shapes(slot: Slot, described_traits: set[Trait]) -> list[Alternative]:
    costs = _rank_shapes(slot, described_traits)
    shapes = [
        Alternative(costs.get(shape, IMPLAUSIBLE), _apply_literal_sizes(slot, shape))
        for shape in (_SCALAR, _COLUMN, _ROW, _MATRIX, _PAGES)
        if shape != _PAGES or shape in costs
    ]
    if dimensions := slot.documented_dimensions:
        shape = tuple(size if isinstance(size, int) else BASE_LENGTH for size in dimensions)
        fixed_axes = frozenset(i for i, size in enumerate(dimensions) if isinstance(size, int))
        documented = Form(shape=shape, fixed_axes=fixed_axes) if max(shape) > 1 else Form()
        return [Alternative(0, documented), *(Alternative(c + 2, form) for c, form in shapes)]
    return shapes


def _rank_shapes(slot: Slot, described_traits: set[Trait]) -> dict[tuple[int, ...], float]:
    """Return the cost of each plausible shape. Uses outrank the description, and that the name."""
    used, traits = slot.usage.traits, slot.traits
    is_row = Trait.ROW in traits and Trait.COLUMN not in traits
    vector: dict[tuple[int, ...], float] = {_COLUMN: float(is_row), _ROW: float(not is_row)}
    if Trait.THREE_DIMENSIONAL in used:
        return {_PAGES: 0, _MATRIX: 3}
    is_scalar = Trait.SCALAR in described_traits or (
        Trait.SCALAR in used and not (used | described_traits) & _MATRIX_TRAITS
    )
    if is_scalar and Trait.INDEXED not in used and not described_traits & _VECTOR_TRAITS:
        return {_SCALAR: 0, _COLUMN: 4, _ROW: 4, _MATRIX: 5}
    is_described_vector = described_traits & _VECTOR_TRAITS and Trait.MATRIX not in described_traits
    if traits & _MATRIX_TRAITS and not is_described_vector:
        is_named_only = not (used | described_traits) & _MATRIX_TRAITS
        if is_named_only and {Trait.INDEXED, Trait.VECTOR} <= used:
            return vector | {_MATRIX: 2}
        return {_MATRIX: 0, _COLUMN: 2, _ROW: 3, _SCALAR: 3 if is_named_only else IMPLAUSIBLE}
    if traits & _VECTOR_TRAITS:
        return vector | {_MATRIX: 2, _SCALAR: IMPLAUSIBLE if Trait.INDEXED in used else 4}
    is_parameter = traits & {Trait.COUNT, Trait.STEP, Trait.TOLERANCE, Trait.POSITIVE}
    if Trait.ARRAY in used or (Trait.RIGHT_OPERAND in used and not is_parameter):
        if slot.path[-1][0].isupper():
            return {_MATRIX: 0, _COLUMN: 1, _ROW: 2, _SCALAR: 3}
        return vector | {_MATRIX: 1.5, _SCALAR: 2}
    return {_SCALAR: 0, _COLUMN: 1, _ROW: 1.5, _MATRIX: 1.5}


def _apply_literal_sizes(slot: Slot, shape: tuple[int, ...]) -> Form:
    """Return a form of `shape` that is large enough for the literal subscripts of `slot`."""
    usage, lengths, fixed_axes = slot.usage, list(shape), set()
    long_axes = [axis for axis, length in enumerate(shape) if length > 1]
    for subscript_index, axis in enumerate(long_axes):
        key = len(long_axes), subscript_index
        max_subscript = usage.max_subscripts.get(key, 1)
        is_exact = key not in usage.variable_axes and Trait.READ_ENTIRELY not in usage.traits
        if Trait.INTERVAL in slot.traits and len(long_axes) == 1 and max_subscript <= 2:
            max_subscript, is_exact = 2, True
        if is_exact and max_subscript > 1:
            lengths[axis] = max_subscript
            fixed_axes.add(axis)
        else:
            lengths[axis] = max(BASE_LENGTH, max_subscript)
    return Form(shape=tuple(lengths), fixed_axes=frozenset(fixed_axes))


def _list_domains(slot: Slot, form: Form) -> list[Alternative]:
    """Return `form` with the domain that the evidence suggests, then with the usual others."""
    preferred = _choose_array_domain(slot, form) if form.shape else _choose_scalar_domain(slot)
    others = [(1.4, form), (4.0, replace(form, bounds=(2, 10)))]
    if not form.shape:
        others += [(1.5, Form("count", bounds=_COUNT_RANGE, value=2)), (4, Form("bool"))]
        if preferred.kind == "int":
            numbers = [int(number) for number in slot.usage.numbers if number.is_integer()]
            others += [(1, replace(preferred, value=number)) for number in numbers[:4]]
    else:
        others += [(2, replace(form, kind="labels", value=BASE_LENGTH))]
        others += [(3, replace(form, kind="int", bounds=(0, 1))), (4, replace(form, kind="bool"))]
        if form.is_vector:
            others.append((2, replace(form, modifiers=("sorted", "distinct"))))
        elif form.shape[0] == form.shape[1]:
            others.append((1.5, _make_spd(form)))
    return [Alternative(0, preferred), *(Alternative(*other) for other in others)]


def _choose_scalar_domain(slot: Slot) -> Form:
    usage, traits = slot.usage, slot.traits
    numbers = [number for number in usage.numbers if abs(number) <= _MAX_THRESHOLD]
    if Trait.DIMENSION in traits and not usage.traits & {Trait.COUNT, Trait.ARITHMETIC_OPERAND}:
        return Form("int", bounds=(1, 2), value=1)
    if Trait.BITS in traits:
        return Form("int", bounds=(0, 255), value=5)
    if Trait.ITERATIONS in traits:
        return Form("count", bounds=_ITERATION_RANGE, value=2)
    is_flag = (
        bool(numbers)
        and Trait.ORDERED not in traits
        and all(number.is_integer() for number in numbers)
        and (Trait.ARITHMETIC_OPERAND not in traits or len(set(numbers) - {0}) > 1)
    )
    # `m` and `k` are also a mass and a rate.
    is_physical = slot.path[-1] in ("m", "k") and not (
        numbers or usage.traits & {Trait.COUNT, Trait.SUBSCRIPT, Trait.INTEGER}
    )
    is_count = traits & {Trait.COUNT, Trait.SUBSCRIPT, Trait.DIMENSION} and not is_physical
    if is_count and not (is_flag and Trait.COUNT not in usage.traits):
        # One that sets no size and no loop is cheap at any value, so its range covers its literals.
        limits = [_COUNT_RANGE[1]]
        if usage.traits.isdisjoint({Trait.COUNT, Trait.SUBSCRIPT}):
            limits += [int(number) + 1 for number in numbers]
            limits += [_MAX_NUMBER_THEORY_VALUE] * bool(
                usage.moduli or Trait.INTEGER in usage.traits
            )
        return Form("count", bounds=(1, max(limits)), value=2)
    if is_flag or usage.moduli or Trait.INTEGER in traits:
        return _create_integer_form(slot, numbers, is_flag)
    if Trait.LOGICAL in traits and Trait.ARITHMETIC_OPERAND not in traits:
        return Form("bool")
    if Trait.TOLERANCE in traits:
        return Form(bounds=_TOLERANCE_RANGE)
    if Trait.STEP in traits and not numbers:
        return Form(bounds=_STEP_RANGE)
    return _choose_real_domain(slot, Form())


def _create_integer_form(slot: Slot, numbers: list[float], is_flag: bool) -> Form:
    """Return an integer scalar whose range reaches each side of `numbers` and of the moduli."""
    moduli = [modulus for modulus in slot.usage.moduli if abs(modulus) <= _MAX_THRESHOLD]
    low, high = (min(numbers) - 1, max(numbers) + 1) if numbers else _INTEGER_RANGE
    if not is_flag and len(set(numbers)) < 2:
        low, high = min(low, 0), max(high, _INTEGER_RANGE[1])
    if moduli:
        low, high = max(low, 0), max(high, _PERIODS_PER_RANGE * max(moduli))
    value = numbers[0] if is_flag else min(max(low, 2), high)
    return Form("int", bounds=(int(low), int(high)), value=int(value))


def _choose_array_domain(slot: Slot, form: Form) -> Form:
    traits, numbers = slot.traits, slot.usage.numbers
    is_square = form.shape[0] == form.shape[1]
    if Trait.IMAGE in traits:
        return replace(form, kind="int", class_name="uint8")
    if Trait.BITS in traits:
        return replace(form, kind="int", bounds=(0, 255))
    if Trait.LOGICAL in traits - slot.usage.traits:
        return replace(form, kind="int", bounds=(0, 1))
    if traits & {Trait.LABELS, Trait.SUBSCRIPT, Trait.COUNT} and form.is_vector:
        return replace(form, kind="labels", value=BASE_LENGTH)
    is_coded = Trait.ORDERED not in traits and any(numbers) and all(0 <= n < 10 for n in numbers)
    if is_coded and all(number.is_integer() for number in numbers):
        return replace(form, kind="int", bounds=(0, max(numbers)))
    if Trait.INTEGER in traits or slot.usage.moduli:
        return replace(form, kind="int", bounds=(1, 9))
    if form.is_vector and traits & {Trait.SORTED, Trait.INTERVAL}:
        bounds = _INTERVAL_RANGE if Trait.INTERVAL in traits else form.bounds
        return replace(form, bounds=bounds, modifiers=("sorted", "distinct"))
    if is_square and Trait.SPD in traits:
        return _make_spd(form)
    if is_square and len(form.shape) == 2:
        if Trait.ROTATION in traits:
            return replace(form, modifiers=("rotation",))
        if Trait.SYMMETRIC in traits:
            return replace(form, modifiers=("symmetric",))
        if traits & {Trait.UPPER_TRIANGULAR, Trait.LOWER_TRIANGULAR}:
            template = "triu($)" if Trait.UPPER_TRIANGULAR in traits else "tril($)"
            return replace(form, template=template, modifiers=("nonzero",))
    return _choose_real_domain(slot, form)


def _make_spd(form: Form) -> Form:
    """Return `form`, which is square, as a positive definite matrix or as pages of them."""
    if len(form.shape) == 2:
        return replace(form, modifiers=("spd",))
    template = "($ + permute($, [2 1 3])) / 2 + rows($) * full(eye(rows($)))"
    return replace(form, bounds=(-0.9, 0.9), template=template)


def _choose_real_domain(slot: Slot, form: Form) -> Form:
    numbers = [number for number in slot.usage.numbers if abs(number) <= _MAX_THRESHOLD]
    if max(map(abs, numbers), default=0) > _MAX_COMMON_MAGNITUDE:
        bound = round_up(1.5 * max(map(abs, numbers)))
        is_signed = min(numbers) <= 0 or bool(form.shape)
        return replace(form, bounds=(-bound if is_signed else 0, bound))
    if Trait.PROBABILITY in slot.traits:
        return replace(form, bounds=FRACTION_RANGE)
    if Trait.POSITIVE in slot.traits:
        return replace(form, bounds=POSITIVE_RANGE)
    return replace(form, kind="complex") if Trait.COMPLEX in slot.traits else form
