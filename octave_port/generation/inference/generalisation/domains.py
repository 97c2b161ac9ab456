"""Find the values that each slot of a witness accepts, varying one slot at a time."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import groupby, islice
from typing import NamedTuple

from octave_port.generation.inference.candidates.numeric_forms import FRACTION_RANGE, POSITIVE_RANGE
from octave_port.generation.inference.evidence.model import Trait
from octave_port.generation.inference.forms import UNBOUNDED, Candidate, Form
from octave_port.generation.inference.trials.session import TrialSession

_NEGATIVE_RANGE, _ABOVE_ONE_RANGE = (-0.9, -0.1), (1.5, 9)
_CONSTANT_RANGE = (0.5, 0.5)
# A longer call is probed with one set of values, which leaves steps for finding its sizes.
_MAX_STEPS_FOR_SECOND_SEED = 500
# Each integer of a range up to this wide is tried.
_MAX_ENUMERATED_WIDTH = 16
# More handles would lengthen the line without reaching other code.
_MAX_HANDLE_CHOICES = 3


class _Experiment(NamedTuple):
    """The `probes` of one slot, and a function from whether each is clean to the slot's form."""

    probes: list[Form]
    conclude: Callable[[list[bool]], Form]


def restrict_domains(session: TrialSession, witness: Candidate) -> list[Form]:
    """Return the forms of `witness` with the ranges and choices on which it is clean."""
    experiments = [_design_experiment(session, form) for form in witness.forms]
    candidates = [
        witness.with_forms({index: probe})
        for index, experiment in enumerate(experiments)
        for probe in experiment.probes
    ]
    is_slow = session.run_candidates([witness])[0].step_count > _MAX_STEPS_FOR_SECOND_SEED
    outcomes = iter(session.check_candidates(candidates, 1 if is_slow else 2))
    if session.is_exhausted:  # a skipped probe is no evidence, and validation narrows what fails
        return list(witness.forms)
    return [conclude(list(islice(outcomes, len(probes)))) for probes, conclude in experiments]


def add_structures(session: TrialSession, witness: Candidate, indices: Iterable[int]) -> Candidate:
    """Return `witness` with a structure for each array of `indices` that cannot be constant."""
    structured = {}
    for index in indices:
        form, traits = witness.forms[index], session.slots[index].traits
        if form.kind == "real" and not (form.modifiers or form.template):
            if form.is_vector:
                words = ("sorted", "distinct") if Trait.DIFFERENCED in traits else ("distinct",)
                structured[index] = replace(form, modifiers=words)
            elif len(form.shape) == 2 and {Trait.INVERTED, Trait.SQUARE} <= traits:
                structured[index] = replace(form, modifiers=("nonsingular",))
    probes = [
        witness.with_forms({index: replace(witness.forms[index], bounds=_CONSTANT_RANGE)})
        for index in structured
    ]
    outcomes = zip(structured.items(), session.check_candidates(probes, 1), strict=True)
    return witness.with_forms(dict(item for item, is_clean in outcomes if not is_clean))


def find_optional_indices(session: TrialSession, witness: Candidate) -> frozenset[int]:
    """Return the trailing arguments before each of which a clean call can end."""
    counts = range(witness.argument_count - 1, -1, -1) if session.allows_omission else range(0)
    outcomes = session.check_candidates([replace(witness, argument_count=n) for n in counts], 1)
    return frozenset(counts[: [*outcomes, False].index(False)])


def _design_experiment(session: TrialSession, form: Form) -> _Experiment:
    low, high = form.bounds
    if len(form.choices) > 1:
        probes = [replace(form, choices=(choice,)) for choice in form.choices]
        return _Experiment(probes, lambda outcomes: _select_choices(form, outcomes))
    if form.kind == "int" and not form.shape and high - low <= _MAX_ENUMERATED_WIDTH:
        probes = [replace(form, value=value) for value in range(int(low), int(high) + 1)]
        return _Experiment(probes, lambda outcomes: _select_integers(session, form, outcomes))
    if form.kind == "int" and not form.shape:
        probes = [replace(form, value=value) for value in (-3, 0)]
        return _Experiment(
            probes, lambda ok: replace(form, bounds=(low if ok[0] else max(low, 1 - ok[1]), high))
        )
    is_structured = form.requires_square or bool(form.template)
    if form.kind == "real" and low <= 0 and high >= 1 and not is_structured:
        ranges = [_NEGATIVE_RANGE, _ABOVE_ONE_RANGE if high > 2 else (0.1, 0.9)]
        probes = [replace(form, bounds=bounds) for bounds in ranges]
        probes += [] if form.shape else [replace(form, bounds=(0, 0))]
        return _Experiment(probes, lambda outcomes: _select_range(form, *outcomes))
    return _Experiment([], lambda _: form)


def _select_choices(form: Form, outcomes: list[bool]) -> Form:
    choices = [choice for choice, is_clean in zip(form.choices, outcomes, strict=True) if is_clean]
    if form.is_handle:
        del choices[_MAX_HANDLE_CHOICES:]
    return replace(form, choices=tuple(choices or form.choices[:1]))


def _select_integers(session: TrialSession, form: Form, outcomes: list[bool]) -> Form:
    """Return `form` with the clean integers: as choices, unless they are one range."""
    clean = [int(form.bounds[0]) + index for index, is_clean in enumerate(outcomes) if is_clean]
    runs = [[n for _, n in run] for _, run in groupby(enumerate(clean), lambda p: p[1] - p[0])]
    choices = Form("choice", choices=tuple(map(str, clean)))
    if len(runs) > 1 and session.allows_form(choices):
        return choices
    run = max(runs, key=len, default=[form.value])
    return replace(form, bounds=(run[0], run[-1]))


def _select_range(
    form: Form, allows_negative: bool, allows_large: bool, allows_zero: bool = True
) -> Form:
    if allows_negative and allows_large:
        return form if allows_zero else replace(form, modifiers=(*form.modifiers, "nonzero"))
    if allows_large:
        high = POSITIVE_RANGE[1] if form.bounds == UNBOUNDED else form.bounds[1]
        return replace(form, bounds=(POSITIVE_RANGE[0], high))
    if allows_negative and allows_zero:
        return replace(form, bounds=(-FRACTION_RANGE[1], FRACTION_RANGE[1]))
    return replace(form, bounds=FRACTION_RANGE)
