"""Infer an inputs line: gather evidence, find one call that returns, and generalise it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from octave_port.errors import UncheckedError
from octave_port.execution.workers.steps import enter_step
from octave_port.generation.inference.candidates.example_forms import list_example_alternatives
from octave_port.generation.inference.candidates.slots import create_slots
from octave_port.generation.inference.candidates.witness import Attempt, find_witness
from octave_port.generation.inference.evidence.descriptions import list_comment_lines
from octave_port.generation.inference.evidence.examples import find_example_calls
from octave_port.generation.inference.evidence.model import Trait
from octave_port.generation.inference.evidence.properties import (
    has_optional_arguments,
    may_hang,
)
from octave_port.generation.inference.evidence.usage import get_main_module
from octave_port.generation.inference.forms import Candidate, Slot
from octave_port.generation.inference.generalisation.constraints import (
    constrain_sizes,
    order_interval_ends,
)
from octave_port.generation.inference.generalisation.domains import (
    add_structures,
    find_optional_indices,
    restrict_domains,
)
from octave_port.generation.inference.generalisation.shapes import (
    remove_broadcasting,
    remove_slack,
    restore_preferred_forms,
    widen_scalars,
)
from octave_port.generation.inference.generalisation.sizes import find_sizes
from octave_port.generation.inference.generalisation.validation import narrow_draft
from octave_port.generation.inference.lines import Draft, format_line
from octave_port.generation.inference.safety import may_evaluate_text, validate_side_effects
from octave_port.generation.inference.trials.harness import HarnessRunner
from octave_port.generation.inference.trials.results import NO_FLAWS, Flaw
from octave_port.generation.inference.trials.session import TrialSession
from octave_port.spec.limits import MAX_ARGUMENTS
from octave_port.syntax.functions import OctaveFunction
from octave_port.values.arguments import Case

# The step counter ends the user's loops, so this timeout is only for a hang in Octave's library.
_MAX_TRIAL_SECONDS = 10.0
_REPORTED_CANDIDATE_COUNT = 3
_ADVICE = "Say what it takes with --inputs, as in --inputs 'X[m,n], y[m,1], k in int 1..5'."


def infer_inputs(
    function: OctaveFunction,
    timeout: float,
    *,
    numeric_only: bool = False,
    examples: Sequence[Case] = (),
) -> str:
    """Return an inputs line for `function`. Raise UncheckedError if none fits, with the reason.

    With `numeric_only`, the line has only real, integer and logical scalars and matrices, and no
    optional argument. `examples` are valid calls, which are preferred to those in the help text.
    """
    if not function.parameters:
        return ""
    module = get_main_module(function)
    if module.errors:
        raise UncheckedError(f"{function.name}.m has a syntax error in {module.errors[0]}")
    validate_side_effects(function)
    comment_lines = list_comment_lines(module)
    slots = create_slots(function, comment_lines)
    _validate_slots(function, slots, numeric_only)
    runner = HarnessRunner(function, min(timeout, _MAX_TRIAL_SECONDS))
    with runner, enter_step("inferring inputs"):
        session = TrialSession(runner, slots, numeric_only)
        session.allows_omission = has_optional_arguments(module) and not numeric_only
        calls = find_example_calls(comment_lines, function.name)
        all_examples = [*examples, *session.evaluate_examples(calls)]
        starts, literal_starts = _create_starts(session, all_examples)
        witness = _select_witness(session, starts, literal_starts)
        return _generalise_witness(session, witness, starts)


def _validate_slots(function: OctaveFunction, slots: list[Slot], numeric_only: bool) -> None:
    if len(slots) > MAX_ARGUMENTS:
        raise UncheckedError(
            f"No inputs were inferred, because {function.name} reads {len(slots)} arguments and "
            f"fields, and the limit is {MAX_ARGUMENTS}. {_ADVICE}"
        )
    for slot in slots:
        if numeric_only and len(slot.path) > 1:
            raise UncheckedError(
                f"No numeric inputs fit {function.name}, because {slot.path[0]} is a struct."
            )


def _create_starts(
    session: TrialSession, examples: Sequence[Case]
) -> tuple[list[Candidate], list[Candidate]]:
    """Return a candidate for each of `examples`, then the one that the other evidence prefers.

    The second list has the examples' literal values. All their forms become alternatives too.
    """
    slots = session.slots
    for slot in slots:
        slot.alternatives = [a for a in slot.alternatives if session.allows_form(a.form)]
    preferred = Candidate(
        tuple(s.alternatives[0].form for s in slots), slots[-1].argument_index + 1
    )
    allows_text = not may_evaluate_text(session.function)
    tables = [list_example_alternatives(slots, example, allows_text) for example in examples]
    starts, literal_starts = [], []
    for example, table in zip(examples, tables, strict=True):
        rows = [[a for a in row if session.allows_form(a.form)] for row in table]
        for slot, row in zip(slots, rows, strict=True):
            slot.alternatives += row
        start = preferred.with_forms({i: row[0].form for i, row in enumerate(rows) if row})
        starts.append(start)
        if session.allows_omission and len(example) < start.argument_count:
            starts.append(replace(start, argument_count=len(example)))
        literal_forms = {index: row[-1].form for index, row in enumerate(rows) if row}
        literal_starts.append(starts[-1].with_forms(literal_forms))
    return [*starts, preferred], literal_starts


def _select_witness(
    session: TrialSession, starts: list[Candidate], fallbacks: list[Candidate]
) -> Candidate:
    """Return the best candidate that returns. Raise UncheckedError if there is none."""
    attempts = find_witness(session, starts)
    unfinished = [attempt for attempt in attempts if Flaw.UNFINISHED in attempt.result.flaws]
    if unfinished and not attempts[0].result.has_returned:
        session.raise_step_limit()
        slow = min(unfinished, key=lambda attempt: attempt.cost)
        if (result := session.run_candidates([slow.candidate])[0]).has_returned:
            attempts.insert(0, slow._replace(result=result))
    candidate, result, _ = attempts[0]
    if not result.has_returned:
        for fallback, is_clean in zip(
            fallbacks, session.check_candidates(fallbacks, 1), strict=True
        ):
            if is_clean:
                return fallback
        raise _create_search_error(session, attempts)
    session.tolerate_flaws(result.flaws)
    return candidate


def _generalise_witness(session: TrialSession, witness: Candidate, starts: list[Candidate]) -> str:
    if witness not in starts or witness.argument_count < starts[0].argument_count:
        witness = restore_preferred_forms(session, witness, starts[0])
        witness = remove_slack(session, witness)
    if len(starts) == 1:  # an example shows the intended shapes
        witness = remove_broadcasting(session, witness)
        witness = widen_scalars(session, witness)
    differenced = [i for i, slot in enumerate(session.slots) if Trait.DIFFERENCED in slot.traits]
    witness = add_structures(session, witness, differenced)
    session.tolerate_flaws(NO_FLAWS)  # the new shapes may have removed a flaw
    session.tolerate_flaws(session.run_candidates([witness])[0].flaws)
    forms = restrict_domains(session, witness)
    optional_indices = find_optional_indices(session, witness)
    draft = constrain_sizes(session, Draft(witness, find_sizes(session, witness)))
    draft = replace(
        draft, candidate=replace(witness, forms=tuple(forms)), optional_indices=optional_indices
    )
    draft = order_interval_ends(session, draft)
    validation = narrow_draft(session, draft, may_hang(session.function))
    if validation.score <= 0:
        raise UncheckedError(
            f"No inputs line fits {session.function.name}. It returned on one call, but failed on "
            f"the cases of `{validation.line}`: {validation.commonest_message}. {_ADVICE}"
        )
    return validation.line


def _create_search_error(session: TrialSession, attempts: list[Attempt]) -> UncheckedError:
    name, furthest = session.function.name, attempts[0].result
    if missing_name := furthest.missing_function:
        return UncheckedError(
            f"{name} needs `{missing_name}`, which this Octave lacks. If that is your own "
            "function, give its directory with --path."
        )
    messages = Counter(attempt.result.message for attempt in attempts if attempt.result.message)
    message = max(messages, key=messages.__getitem__, default="")
    tried = "".join(
        f"\n  {format_line(session.slots, Draft(attempt.candidate))}: {attempt.result.message}"
        for attempt in attempts[:_REPORTED_CANDIDATE_COUNT]
    )
    return UncheckedError(
        f"No inputs line fits {name}: it failed on all {len(attempts)} calls that were tried, most "
        f"often with: {message}\nThese ran furthest:{tried}\n{_ADVICE}"
    )
