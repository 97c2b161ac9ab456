"""The trials of one search, with their cache and their budget."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import cast

import numpy as np

from octave_port.execution.calls import Outcome
from octave_port.generation.inference.evidence.properties import is_complex_by_design
from octave_port.generation.inference.forms import Candidate, Form, Slot
from octave_port.generation.inference.lines import (
    format_argument,
    format_slot_expression,
    group_by_argument,
    list_variables,
)
from octave_port.generation.inference.trials.harness import HarnessRunner
from octave_port.generation.inference.trials.results import (
    NO_FLAWS,
    NOT_RETURNED,
    Flaw,
    TrialResult,
)
from octave_port.generation.inference.trials.values import generate_trial_value
from octave_port.spec.model import InputSpec, Sample
from octave_port.values.arguments import Argument, Case
from octave_port.values.model import CharArray, Opaque

# A step is one statement, and takes about 15 microseconds with its counter.
_MAX_STEPS_PER_CALL = 20_000
# The limit for a function that reaches the first one on every candidate.
_MAX_STEPS_PER_SLOW_CALL = 100_000
# The steps of all the candidates of one search. A call is charged `_STEPS_PER_CALL` more.
_MAX_TOTAL_STEPS = 400_000
_STEPS_PER_CALL = 50
# Once this many trials of one request have not finished, the others are skipped.
MAX_UNFINISHED_TRIALS = 6
# Each timeout or crash restarts Octave.
_MAX_RESTARTS = 3
_SKIPPED = TrialResult(Flaw.SKIPPED)
_INVALID_SHAPE = TrialResult(Flaw.ERROR, "a structured matrix must be square")
_PASS_ARGUMENTS = CharArray.from_text("@(varargin) varargin")
_UNDEFINED_NAME = re.compile(r"'([\w.]+)' undefined")


def get_variables(spec: InputSpec, sample: Sample) -> Mapping[str, Argument]:
    """Return the generated values of `sample` by name. That of a choice is its index."""
    names = (parameter.name for parameter in spec.parameters)
    return sample.variables or dict(zip(names, sample.case, strict=False))


class TrialSession:
    """Runs candidates for `slots`. With `numeric_only`, only numeric forms are allowed."""

    def __init__(self, runner: HarnessRunner, slots: Sequence[Slot], numeric_only: bool) -> None:
        self.function, self.slots, self._numeric_only = runner.function, slots, numeric_only
        # Whether a call may omit trailing arguments.
        self.allows_omission = False
        self._intended_flaws = Flaw.COMPLEX if is_complex_by_design(self.function) else NO_FLAWS
        self._tolerated_flaws = self._intended_flaws
        self._max_steps_per_call = _MAX_STEPS_PER_CALL
        self._runner = runner
        self._results: dict[tuple[Candidate, int], TrialResult] = {}
        self._total_steps = self._restart_count = 0

    @property
    def is_exhausted(self) -> bool:
        return self._total_steps > _MAX_TOTAL_STEPS or self._restart_count >= _MAX_RESTARTS

    def tolerate_flaws(self, flaws: Flaw) -> None:
        """Stop reporting `flaws` of calls that return, because valid calls have them too."""
        self._tolerated_flaws = self._intended_flaws | (flaws & ~NOT_RETURNED)

    def allows_form(self, form: Form) -> bool:
        return form.is_numeric or not self._numeric_only

    def evaluate_examples(self, calls: Sequence[Sequence[str]]) -> list[Case]:
        """Return the value of each script of `calls`, with an Opaque one for each that fails."""
        scripts = list(dict.fromkeys(script for call in calls for script in call if script))
        outcomes = self._runner.run_cases([(0.0, CharArray.from_text(text)) for text in scripts])
        values = {s: o.outputs[0] for s, o in zip(scripts, outcomes, strict=True) if o.outputs}
        return [tuple(values.get(script, Opaque("unknown")) for script in call) for call in calls]

    def run_candidates(self, candidates: Sequence[Candidate]) -> list[TrialResult]:
        """Return the result of each of `candidates` on one set of values."""
        return self._run_seeded([(candidate, 0) for candidate in candidates])

    def run_until_clean(self, candidates: Sequence[Candidate]) -> list[TrialResult]:
        """Act as `run_candidates`, but skip the jobs after one that has a clean result."""
        return self._run_seeded([(candidate, 0) for candidate in candidates], stops_at_clean=True)

    def check_candidates(self, candidates: Sequence[Candidate], seed_count: int = 2) -> list[bool]:
        """Return for each of `candidates` whether it is clean on `seed_count` sets of values."""
        results = self._run_seeded([(c, seed) for c in candidates for seed in range(seed_count)])
        return [
            all(result.is_clean for result in results[start : start + seed_count])
            for start in range(0, len(results), seed_count)
        ]

    def run_samples(
        self, candidate: Candidate, samples: Sequence[Sample], spec: InputSpec
    ) -> list[TrialResult]:
        """Return the result of each of `samples` of `spec`, which is a line for `candidate`.

        These are not charged to the budget.
        """
        if self._restart_count > 2 * _MAX_RESTARTS:
            return [_SKIPPED] * len(samples)
        cases = []
        for sample in samples:
            call = replace(candidate, argument_count=len(sample.case))
            cases.append(self._build_case(call, get_variables(spec, sample)))
        return list(map(self._remove_tolerated_flaws, self._run_job(cases)))

    def run_arguments(self, cases: Sequence[Case], max_steps: int) -> list[TrialResult]:
        """Return the results of one job that passes `cases` unchanged, with no cache or budget."""
        return self._run_job([(_PASS_ARGUMENTS, *case) for case in cases], max_steps)

    def raise_step_limit(self) -> None:
        """Allow longer calls, forget those that reached the limit, and reset the budget."""
        self._max_steps_per_call = _MAX_STEPS_PER_SLOW_CALL
        self._results = {k: r for k, r in self._results.items() if Flaw.UNFINISHED not in r.flaws}
        self._total_steps = 0

    def _run_seeded(
        self, keys: list[tuple[Candidate, int]], stops_at_clean: bool = False
    ) -> list[TrialResult]:
        for key in keys:
            if any(
                form.requires_square and form.shape[0] != form.shape[1] for form in key[0].forms
            ):
                self._results[key] = _INVALID_SHAPE
        pending = [key for key in dict.fromkeys(keys) if key not in self._results]
        unfinished_count = 0
        while pending and not self.is_exhausted and unfinished_count < MAX_UNFINISHED_TRIALS:
            cases = [self._build_case(key[0], self._generate_variables(*key)) for key in pending]
            results = self._run_job(cases)
            for key, result in zip(pending, results, strict=True):
                if result.flaws != Flaw.SKIPPED:
                    self._results[key] = result
                    self._total_steps += result.step_count + _STEPS_PER_CALL
                    unfinished_count += Flaw.UNFINISHED in result.flaws
            if stops_at_clean and any(self._remove_tolerated_flaws(r).is_clean for r in results):
                break
            pending = [key for key in pending if key not in self._results]
        return [self._remove_tolerated_flaws(self._results.get(key, _SKIPPED)) for key in keys]

    def _remove_tolerated_flaws(self, result: TrialResult) -> TrialResult:
        return replace(result, flaws=result.flaws & ~self._tolerated_flaws)

    def _generate_variables(self, candidate: Candidate, seed: int) -> dict[str, Argument]:
        variables = {}
        for index, (slot, form) in enumerate(zip(self.slots, candidate.forms, strict=True)):
            if form.kind != "choice":
                rng = np.random.default_rng([seed, index])
                quantile = (index + rng.uniform(0.2, 0.8)) / len(self.slots)
                for name, variable in list_variables(slot, form):
                    variables[name] = generate_trial_value(variable, rng, quantile)
        return variables

    def _build_case(self, candidate: Candidate, variables: Mapping[str, Argument]) -> Case:
        """Return the code that builds the arguments of `candidate`, followed by its values."""
        names, arguments = [], []
        for indices in group_by_argument(self.slots, candidate):
            fields = []
            for index in indices:
                slot, form = self.slots[index], candidate.forms[index]
                if form.kind == "choice":
                    choice_index = cast(int, variables.get(slot.name, 0))
                    fields.append((slot, form.choices[choice_index]))
                else:
                    fields.append((slot, format_slot_expression(slot, form)))
                    names += [name for name, _ in list_variables(slot, form)]
            arguments.append(format_argument(fields))
        code = f"@({', '.join(names)}) feval({', '.join(['@(varargin) varargin', *arguments])})"
        return CharArray.from_text(code), *(variables[name] for name in names)

    def _run_job(self, cases: Sequence[Case], max_steps: int = 0) -> list[TrialResult]:
        step_limit = float(max_steps or self._max_steps_per_call)
        outcomes = self._runner.run_cases([(step_limit, *case) for case in cases])
        self._restart_count += any(o.status in ("timeout", "crashed") for o in outcomes)
        return list(map(self._convert_outcome, outcomes))

    def _convert_outcome(self, outcome: Outcome) -> TrialResult:
        match outcome.outputs:
            case np.ndarray() as summary, CharArray(text=message), CharArray(text=identifier):
                flaws, statements, steps, elements = summary.ravel().tolist()
                undefined = _UNDEFINED_NAME.match(message)
                name = (
                    undefined[1] if undefined and identifier == "Octave:undefined-function" else ""
                )
                is_variable = name.endswith("__") or self.function.has_variable(name)
                return TrialResult(
                    Flaw(int(flaws)),
                    message.partition("\n")[0],
                    "" if is_variable else name,
                    int(statements),
                    int(steps),
                    int(elements),
                )
        if outcome.status == "skipped":
            return _SKIPPED
        if outcome.status == "error":
            return TrialResult(Flaw.ERROR, outcome.message)
        return TrialResult(Flaw.UNFINISHED, f"it {outcome.message}")
