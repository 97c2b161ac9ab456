"""Learn the comparisons of a `where` clause from calls that succeeded and calls that failed."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import combinations, pairwise, permutations
from typing import NamedTuple

import numpy as np

from octave_port.generation.inference.evidence.names import are_interval_names
from octave_port.generation.inference.forms import VALUE_AXIS
from octave_port.generation.inference.lines import Draft
from octave_port.generation.inference.trials.results import Flaw
from octave_port.generation.inference.trials.session import TrialSession
from octave_port.values.model import Array

# Enough random sizes to tell `<` from `<=` for a few symbols.
_TRIALS_PER_SYMBOL, _MAX_TRIALS = 14, 56
_MAX_TRIAL_LENGTH = 7
_MAX_CONSTRAINTS = 6
# A comparison has to exclude this many failures for each success that it excludes.
_FAILURES_PER_SUCCESS = 2
_LOWER_BOUNDS = (2, 3, 4, 5, 6, 9)
_UPPER_BOUNDS = (12, 6, 4, 3)


class Constraint(NamedTuple):
    """A comparison, with whether it holds for each row of a table."""

    text: str
    holds: Array


def get_symbol_values(draft: Draft) -> dict[str, int]:
    """Return the value of each size symbol in the candidate of `draft`."""
    lengths = draft.candidate.get_length
    return {size.symbol: lengths(axis) - size.offset for axis, size in draft.sizes.items()}


def constrain_sizes(session: TrialSession, draft: Draft) -> Draft:
    """Return `draft` with the constraints that calls with random sizes show."""
    base = get_symbol_values(draft)
    rng = np.random.default_rng(0)
    max_length = max([_MAX_TRIAL_LENGTH, *base.values()])
    rows = [base | {symbol: length} for symbol in base for length in (1, 2, max_length)]
    for _ in range(min(_TRIALS_PER_SYMBOL * len(base), _MAX_TRIALS)):
        rows.append({symbol: int(rng.integers(1, max_length + 1)) for symbol in base})
    rows = [row for row in rows if all(row[s.symbol] + s.offset > 0 for s in draft.sizes.values())]
    candidates = [
        draft.candidate.with_lengths(
            (axis, row[s.symbol] + s.offset) for axis, s in draft.sizes.items()
        )
        for row in rows
    ]
    results = session.run_candidates(candidates)
    weights = np.array([0 if Flaw.SKIPPED in r.flaws else 1 if r.flaws else -1 for r in results])
    table = {symbol: np.array([row[symbol] for row in rows]) for symbol in base}
    equations = [
        f"{name} == {size}"
        for axis, size in draft.sizes.items()
        if axis.axis == VALUE_AXIS
        and draft.candidate.forms[axis.slot_index].kind == "count"
        and (name := session.slots[axis.slot_index].name) != size.symbol
    ]
    return replace(draft, constraints=(*equations, *learn_constraints(table, weights, base, 1)))


def order_interval_ends(session: TrialSession, draft: Draft) -> Draft:
    """Return `draft` with `a < b` for the real scalars that are named as an interval's ends."""
    forms = draft.candidate.forms
    has_handle = any(form.is_handle for form in forms)
    names = [
        slot.name
        for slot, form in zip(session.slots, forms, strict=True)
        if form.kind == "real" and not form.shape and len(slot.path) == 1
        if slot.argument_index < draft.candidate.argument_count
    ]
    texts = [f"{a} < {b}" for a, b in pairwise(names) if are_interval_names(a, b, has_handle)]
    return replace(draft, constraints=(*draft.constraints, *texts))


def learn_constraints(
    table: Mapping[str, Array], weights: Array, base: Mapping[str, int], min_gain: float
) -> list[str]:
    """Return comparisons of the columns of `table` that exclude its failures, chosen greedily.

    `weights` is positive for a row that failed and negative for one that succeeded. `base` has
    sizes that are known to succeed; the other columns are scalars.
    """
    extended = {name: np.append(column, base.get(name, np.nan)) for name, column in table.items()}
    candidates = [
        Constraint(text, holds[:-1])
        for text, holds in _list_size_constraints({name: extended[name] for name in base})
        if holds[-1]
    ]
    scalar_names = [name for name in table if name not in base]
    candidates += [
        Constraint(f"{left} < {right}", table[left] < table[right])
        for left, right in permutations(scalar_names, 2)
    ]
    weights = np.where(weights < 0, _FAILURES_PER_SUCCESS * weights, weights)
    texts: list[str] = []
    while candidates and len(texts) < _MAX_CONSTRAINTS:
        # One that excludes no success is preferred, or a coarse one could replace several.
        gains = [weights[~holds].sum() for _, holds in candidates]
        exact_gains = [
            gain if (weights[~holds] >= 0).all() else 0
            for gain, (_, holds) in zip(gains, candidates, strict=True)
        ]
        gains = exact_gains if max(exact_gains) >= max(min_gain, max(gains) / 2) else gains
        if max(gains) < min_gain:
            break
        best = candidates[int(np.argmax(gains))]
        texts.append(best.text)
        weights = np.where(best.holds, weights, 0)
    return texts


def _list_size_constraints(sizes: Mapping[str, Array]) -> Iterator[Constraint]:
    """Yield the comparisons of `sizes`, the simpler and the weaker first."""
    for name, column in sizes.items():
        yield from (Constraint(f"{name} >= {bound}", column >= bound) for bound in _LOWER_BOUNDS)
    for (left_name, left), (right_name, right) in permutations(sizes.items(), 2):
        yield Constraint(f"{left_name} <= {right_name}", left <= right)
        yield Constraint(f"{left_name} < {right_name}", left < right)
    for name, column in sizes.items():
        yield from (Constraint(f"{name} <= {bound}", column <= bound) for bound in _UPPER_BOUNDS)
    for (left_name, left), (right_name, right) in permutations(sizes.items(), 2):
        yield Constraint(f"{left_name} + 1 < {right_name}", left + 1 < right)
        yield Constraint(f"2*{left_name} < {right_name}", 2 * left < right)
    for first, second in combinations(sizes, 2):
        for name in (name for name in sizes if name not in (first, second)):
            yield Constraint(
                f"{first} + {second} <= {name}", sizes[first] + sizes[second] <= sizes[name]
            )
            yield Constraint(
                f"{first}*{second} <= {name}", sizes[first] * sizes[second] <= sizes[name]
            )
