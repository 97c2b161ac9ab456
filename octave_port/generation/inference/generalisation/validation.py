"""Run a draft on the cases that a check would generate, and narrow it until most are clean."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from octave_port.defaults import DEFAULT_CASE_COUNT, DEFAULT_SEED
from octave_port.errors import InputError
from octave_port.generation.generator import generate_samples
from octave_port.generation.inference.candidates.numeric_forms import FRACTION_RANGE, POSITIVE_RANGE
from octave_port.generation.inference.forms import UNBOUNDED, Form, Range, Slot
from octave_port.generation.inference.generalisation.constraints import (
    get_symbol_values,
    learn_constraints,
)
from octave_port.generation.inference.generalisation.domains import add_structures
from octave_port.generation.inference.generalisation.simplification import simplify_constraints
from octave_port.generation.inference.lines import Draft, format_line
from octave_port.generation.inference.trials.results import Flaw, TrialResult
from octave_port.generation.inference.trials.session import TrialSession, get_variables
from octave_port.spec.parser import parse_input_spec

# The generator's zeros, ties and repeated columns are singular for many functions, and are worth
# checking, so a line with this fraction of clean cases is not narrowed.
_TARGET_CLEAN_FRACTION = 0.7
# Ranges are narrowed only below this fraction, because that hides the bugs outside them.
_ACCEPTABLE_CLEAN_FRACTION = 0.45
# Sizes are fixed only below this one, at which a check would have too few conclusive cases.
_MIN_CLEAN_FRACTION = 0.2
# A narrower line has to gain this much, which is more than the sampling error.
_MIN_GAIN = 0.1
# The cases of one validation, for code that cannot hang. The steps of a job also limit them.
_CASE_COUNT = 80
_MAX_VALIDATIONS, _MAX_VALIDATION_STEPS = 9, 300_000
# A case that does not finish stops a whole check, so it outweighs this many that raise an error.
_UNFINISHED_WEIGHT = 20
_LOOP_RANGE: Range = (-10, 10)


@dataclass(frozen=True)
class Validation:
    """The `results` of the generated cases of `draft`, with their sizes and scalars in `rows`."""

    draft: Draft
    line: str
    rows: list[dict[str, float]]
    results: list[TrialResult]

    @property
    def has_unfinished_call(self) -> bool:
        return any(Flaw.UNFINISHED in result.flaws for result in self.results)

    @property
    def clean_fraction(self) -> float:
        results = [result for result in self.results if Flaw.SKIPPED not in result.flaws]
        return sum(result.is_clean for result in results) / max(len(results), 1)

    @property
    def score(self) -> float:
        return self.clean_fraction - self.has_unfinished_call

    @property
    def commonest_message(self) -> str:
        messages = Counter(result.message for result in self.results if result.message)
        return max(messages, key=messages.__getitem__, default="its outputs were not finite")


def narrow_draft(session: TrialSession, draft: Draft, may_hang: bool) -> Validation:
    """Return the validation of `draft`, or of a narrower one that is clean on many more cases.

    With `may_hang`, the code loops until a condition holds.
    """
    case_count = DEFAULT_CASE_COUNT if may_hang else _CASE_COUNT
    if may_hang:
        draft = _map_forms(session, draft, lambda _, form: _limit_range(form, _LOOP_RANGE))
    best = _search_narrower_drafts(session, draft, case_count)
    if best.has_unfinished_call:
        session.raise_step_limit()  # the calls may be long, and not endless
        return _validate_draft(session, best.draft, case_count)
    return best


def _search_narrower_drafts(session: TrialSession, draft: Draft, case_count: int) -> Validation:
    best = _validate_draft(session, draft, case_count)
    tried_lines, step_count = {best.line}, 0
    while best.score < _TARGET_CLEAN_FRACTION:
        for narrower in _list_narrower_drafts(session, best):
            line = format_line(session.slots, simplify_constraints(session.slots, narrower))
            if len(tried_lines) >= _MAX_VALIDATIONS or step_count > _MAX_VALIDATION_STEPS:
                return best
            if line not in tried_lines:
                tried_lines.add(line)
                validation = _validate_draft(session, narrower, case_count)
                step_count += sum(result.step_count for result in validation.results)
                if validation.score >= best.score + min(_MIN_GAIN, abs(best.score) + 0.01):
                    best = validation
                    break
        else:
            break
    return best


def _validate_draft(session: TrialSession, draft: Draft, case_count: int) -> Validation:
    """Run `case_count` of the cases that a check with the default options generates."""
    draft = simplify_constraints(session.slots, draft)
    line = format_line(session.slots, draft)
    try:
        spec = parse_input_spec(line)
        literals = session.function.literals
        samples = list(generate_samples(spec, DEFAULT_CASE_COUNT, DEFAULT_SEED, literals=literals))
    except InputError as error:  # past a limit, or with constraints that exclude every case
        return Validation(draft, line, [{}], [TrialResult(Flaw.ERROR, str(error))])
    # In random order, because a slow function runs only the first ones.
    samples = [samples[i] for i in np.random.default_rng(0).permutation(len(samples))[:case_count]]
    rows = [
        {
            **{n: v for n, v in get_variables(spec, sample).items() if isinstance(v, int | float)},
            **(sample.sizes or {}),
        }
        for sample in samples
    ]
    return Validation(draft, line, rows, session.run_samples(draft.candidate, samples, spec))


def _list_narrower_drafts(session: TrialSession, validation: Validation) -> Iterator[Draft]:
    """Yield drafts that may avoid the failures of `validation`, those that lose least first."""
    draft = validation.draft
    yield _add_learned_constraints(session, validation)
    yield _map_forms(
        session, draft, lambda slot, form: _remove_failing_choices(validation, slot, form)
    )
    structured = add_structures(session, draft.candidate, range(len(session.slots)))
    yield replace(draft, candidate=structured)
    if validation.score < _ACCEPTABLE_CLEAN_FRACTION:
        yield _map_forms(session, draft, lambda _, form: _limit_range(form, (-2, 2)))
        fractional = _map_forms(session, draft, lambda _, form: _limit_range(form, FRACTION_RANGE))
        yield fractional
        yield replace(draft, optional_indices=frozenset())
        if validation.score < _MIN_CLEAN_FRACTION:  # the witness itself, with other values
            yield Draft(_map_forms(session, fractional, lambda _, form: _fix_form(form)).candidate)


def _map_forms(session: TrialSession, draft: Draft, convert: Callable[[Slot, Form], Form]) -> Draft:
    forms = tuple(map(convert, session.slots, draft.candidate.forms))
    return replace(draft, candidate=replace(draft.candidate, forms=forms))


def _limit_range(form: Form, bounds: Range) -> Form:
    """Return `form` within `bounds`, unless it has a structure or a range for another reason."""
    low, high = form.bounds
    is_default = form.bounds in (UNBOUNDED, POSITIVE_RANGE) or low == -high
    if form.kind != "real" or not is_default or form.requires_square:
        return form
    if bounds == _LOOP_RANGE and form.bounds != UNBOUNDED:
        return form
    modifiers = tuple(word for word in form.modifiers if word != "nonzero" or bounds[0] <= 0)
    low, high = max(low, bounds[0]), min(high, bounds[1])
    return replace(form, bounds=(low, high), modifiers=modifiers) if low < high else form


def _fix_form(form: Form) -> Form:
    if form.kind == "count":
        return replace(form, bounds=(form.value, form.value))
    return replace(form, choices=form.choices[:1])


def _remove_failing_choices(validation: Validation, slot: Slot, form: Form) -> Form:
    """Return `form` without the choices that did not finish, or were clean half as often."""
    if len(form.choices) < 2:
        return form
    scores = []
    for index in range(len(form.choices)):
        pairs = zip(validation.rows, validation.results, strict=True)
        results = [result for row, result in pairs if row.get(slot.name) == index]
        is_finished = not any(Flaw.UNFINISHED in result.flaws for result in results)
        scores.append(is_finished * sum(r.is_clean for r in results) / max(len(results), 1))
    choices = (c for c, score in zip(form.choices, scores, strict=True) if 2 * score >= max(scores))
    return replace(form, choices=tuple(choices))


def _add_learned_constraints(session: TrialSession, validation: Validation) -> Draft:
    draft, rows = validation.draft, validation.rows
    base = get_symbol_values(draft)
    scalar_names = [
        slot.name
        for slot, form in zip(session.slots, draft.candidate.forms, strict=True)
        if form.kind in ("real", "int") and not (form.shape or form.class_name)
        if len(slot.path) == 1
    ]
    names = [name for name in (*base, *scalar_names) if name in rows[0]]
    table = {name: np.array([row[name] for row in rows]) for name in names}
    weights = np.array([_get_weight(result) for result in validation.results])
    base = {name: value for name, value in base.items() if name in table}
    constraints = learn_constraints(table, weights, base, _MIN_GAIN * np.count_nonzero(weights))
    return replace(draft, constraints=(*draft.constraints, *constraints))


def _get_weight(result: TrialResult) -> int:
    if Flaw.SKIPPED in result.flaws:
        return 0
    return _UNFINISHED_WEIGHT if Flaw.UNFINISHED in result.flaws else 1 if result.flaws else -1
