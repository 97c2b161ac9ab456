"""Evaluate snippets in Octave, with the helpers and data files of a reference."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from typing import Any, NamedTuple

import numpy as np

from octave_port.errors import InputError
from octave_port.execution.calls import Outcome
from octave_port.execution.linked_files import rename_entry
from octave_port.execution.octave_runner import OctaveRunner
from octave_port.execution.workers.replies import LoadError
from octave_port.generation.limits import MAX_ELEMENTS_PER_CASE
from octave_port.generation.snippets.arguments import (
    FloatMask,
    UnsupportedValueError,
    convert_result,
)
from octave_port.generation.snippets.octave_source import PROGRAM_NAME, Definition, build_source
from octave_port.generation.snippets.parsing import Snippet
from octave_port.syntax.analysis.fragments import list_dotted_names, list_words
from octave_port.syntax.functions import OctaveFunction
from octave_port.values.arguments import Argument, Case
from octave_port.values.model import CellArray, CharArray, Value
from octave_port.values.traversal import count_elements

# A reference that calls one of these can make more functions visible to a handle.
_PATH_FUNCTIONS = frozenset({"addpath", "pkg"})


class Step(NamedTuple):
    """Evaluates one definition. With a `mask`, its value is returned as an argument."""

    definition_index: int
    mask: "FloatMask | None"


class Evaluation(NamedTuple):
    """The `steps` of one case, in order, with its generated `variables` and its random `seed`."""

    steps: Sequence[Step]
    variables: Case = ()
    seed: Sequence[int] = (0,)


@dataclass(frozen=True)
class Failure:
    """Why an evaluation has no values. It `is_fatal` unless other variables may avoid it."""

    snippet: Snippet
    problem: str
    is_fatal: bool = True

    def create_error(self) -> InputError:
        """Return the error that points at the expression."""
        return self.snippet.create_error(self.snippet.node.start, self.problem)


class _ProgramFunction(OctaveFunction):
    @property
    def has_persistent_state(self) -> bool:
        """False, so that the constants survive from one call of a batch to the next."""
        return False


class Program:
    """The Octave function that evaluates `definitions` for the arguments of `reference`."""

    def __init__(
        self, reference: OctaveFunction, definitions: Sequence[Definition], timeout: float
    ) -> None:
        self._reference, self._definitions, self._timeout = reference, definitions, timeout
        reference = rename_entry(reference)
        attributes: dict[str, Any] = {f.name: getattr(reference, f.name) for f in fields(reference)}
        attributes.update(
            name=PROGRAM_NAME,
            parameters=("varargin",),
            outputs=("results", "failed_number", "message"),
            files={**reference.files, f"{PROGRAM_NAME}.m": build_source(definitions)},
        )
        self._function = _ProgramFunction(**attributes)

    def validate_names(self) -> None:
        """Raise InputError at the first name that is neither a variable nor a function."""
        if not _PATH_FUNCTIONS.isdisjoint(self._reference.identifiers):
            return
        helper_names = list_helper_names(self._reference)
        uses = [
            (name, reference.start, snippet)
            for snippet, variable_indices, *_ in self._definitions
            for reference in snippet.references
            if (name := reference.name.partition(".")[0]) not in helper_names
            and name not in variable_indices
        ]
        if not (names := list(dict.fromkeys(name for name, _, _ in uses))):
            return
        cell = CellArray((1, len(names)), tuple(map(CharArray.from_text, names)))
        (outcome,) = self._run_cases([(0, np.empty((0, 0)), cell)])
        if outcome.status != "returned":
            raise InputError(f"Octave could not look up {', '.join(names)}: {outcome.message}")
        (flags,) = _get_results(outcome)
        is_defined = dict(zip(names, np.ravel(np.asarray(flags)), strict=True))
        for name, offset, snippet in uses:
            if not is_defined[name]:
                problem = f"{name} is undefined: there is no such variable or function"
                raise snippet.create_error(offset, problem)

    def run_evaluations(self, evaluations: Sequence[Evaluation]) -> list[Case | Failure | None]:
        """Return the arguments of each of `evaluations`, which have steps, from one batch.

        A result is None if another evaluation has ended the batch.
        """
        cases = [
            (np.array(seed, float), np.array(list(map(_encode_step, steps)), float), *variables)
            for steps, variables, seed in evaluations
        ]
        return [
            self._read_outcome(outcome, evaluation.steps)
            for evaluation, outcome in zip(evaluations, self._run_cases(cases), strict=True)
        ]

    def _run_cases(self, cases: Sequence[Case]) -> list[Outcome]:
        if not cases:
            return []
        with OctaveRunner(self._function, timeout=self._timeout) as runner:
            runner.samples_functions = False
            try:
                return runner.run_cases(cases)
            except LoadError as error:
                raise InputError(f"Octave rejects an expression: {error.message}") from None

    def _read_outcome(self, outcome: Outcome, steps: Sequence[Step]) -> Case | Failure | None:
        if outcome.status == "skipped":
            return None
        if outcome.status != "returned":
            subject = "this expression" if len(steps) == 1 else "this or another expression"
            snippet = self._definitions[steps[0].definition_index].snippet
            return Failure(snippet, f"{subject} {outcome.message}")
        _, failed_number, message = outcome.outputs
        if number := int(np.asarray(failed_number).item()):
            assert isinstance(message, CharArray)
            snippet, _, _, is_constant = self._definitions[number - 1]
            problem = f"Octave cannot evaluate this expression ({' '.join(message.text.split())})"
            return Failure(snippet, problem, is_fatal=is_constant)
        arguments: list[Argument] = []
        returned_steps = [(index, mask) for index, mask in steps if mask is not None]
        for (index, mask), value in zip(returned_steps, _get_results(outcome), strict=True):
            snippet = self._definitions[index].snippet
            if count_elements([value]) > MAX_ELEMENTS_PER_CASE:
                problem = f"this value is past the limit of {MAX_ELEMENTS_PER_CASE:,} numbers"
                return Failure(snippet, problem)
            try:
                arguments.append(convert_result(value, mask))
            except UnsupportedValueError as error:
                return Failure(snippet, f"a value of class {error} cannot be an argument")
        return tuple(arguments)


def list_helper_names(reference: OctaveFunction) -> set[str]:
    """Return the names of the functions and packages among the files of `reference`."""
    members = reference.linkage.package_members if reference.linkage else {}
    return {name.partition(".")[0] for name in (*reference.files, *members)}


def include_helpers(reference: OctaveFunction, texts: Iterable[str]) -> OctaveFunction:
    """Return `reference` with the files of the functions that the Octave code `texts` names."""
    code = "\n".join(texts)
    return reference.include_names([*list_words(code), *list_dotted_names(code)])


def _encode_step(step: Step) -> int:
    return (step.definition_index + 1) * (-1 if step.mask is None else 1)


def _get_results(outcome: Outcome) -> tuple[Value, ...]:
    results = outcome.outputs[0]
    if not isinstance(results, CellArray):
        raise InputError("the values of the expressions are past the size limit of one batch")
    return results.items
