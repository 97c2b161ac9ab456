"""Evaluate the expressions of an inputs line for a batch of samples."""

import itertools
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TypeAlias, cast

from octave_port.generation.generator import generate_samples
from octave_port.generation.snippets.arguments import FloatMask, infer_float_mask
from octave_port.generation.snippets.array_paths import ArrayPath, list_array_paths, restore_arrays
from octave_port.generation.snippets.definitions import SpecDefinitions
from octave_port.generation.snippets.parsing import Snippet
from octave_port.generation.snippets.program import (
    Evaluation,
    Failure,
    Program,
    Step,
    include_helpers,
)
from octave_port.spec.model import InputSpec, Sample
from octave_port.syntax.functions import OctaveFunction
from octave_port.values.arguments import Argument, Case
from octave_port.values.traversal import count_elements

# By entry, in order of evaluation: the expressions that one sample needs.
_Plan: TypeAlias = dict[str, Step]

# With this many samples for each choice, a size that can exceed 1 does so in one of them.
_PROBES_PER_CHOICE = 12
# 8 MB of doubles. Samples that reach it have large arrays, so further probes show nothing new.
_MAX_PROBE_ELEMENTS = 1_000_000
# Octave seeds a generator from integers below this.
_SEED_MODULUS = 2**32 - 1


class ExpressionEvaluator:
    """Evaluates the expressions of `spec`. The constructor validates their syntax, without Octave.

    Random numbers depend only on `seed` and on how many samples have been evaluated before.
    """

    def __init__(
        self, function: OctaveFunction, spec: InputSpec, timeout: float, seed: int = 0
    ) -> None:
        texts = (text for entry in spec.all_parameters for text in entry.expressions)
        function = include_helpers(function, texts)
        parsed = SpecDefinitions(function, spec)
        self._spec, self._seed = spec, seed % _SEED_MODULUS
        self._definitions, self._first_indices = parsed.definitions, parsed.first_indices
        self.is_random = parsed.is_random
        self._generated_names = parsed.generated_names
        self._program = Program(function, self._definitions, timeout)
        self._sample_numbers = itertools.count()
        # By definition index. Samples share these objects.
        self._constants: dict[int, Argument] = {}
        self._plans: dict[tuple[int, ...], _Plan] = {}
        self._array_paths: dict[int, set[ArrayPath]] = defaultdict(set)
        self._has_probed_shapes = False
        # The expressions that have had a value in a complete sample.
        self.successful_snippets: set[Snippet] = set()

    def validate_names(self) -> None:
        """Raise InputError at the first name that is neither a variable nor a function."""
        self._program.validate_names()

    def count_varying_elements(self, sample: Sample) -> int:
        """Return the number of elements in `sample`, without the constants that samples share."""
        constant_ids = set(map(id, self._constants.values()))
        values = [*sample.case, *(sample.variables or {}).values()]
        return count_elements(value for value in values if id(value) not in constant_ids)

    def evaluate_samples(self, samples: Sequence[Sample]) -> list[Sample | Failure | None]:
        """Return each of `samples` complete, or its failure, or None if it was not evaluated."""
        if self._has_probed_shapes or all(item.is_constant for item in self._definitions):
            return self._evaluate_batch(samples)
        probes = self._generate_probes()
        self._has_probed_shapes = True
        results = self._evaluate_batch([*probes, *samples])
        fatal_failure = next((r for r in results if isinstance(r, Failure) and r.is_fatal), None)
        return [result or fatal_failure for result in results[len(probes) :]]

    def _generate_probes(self) -> list[Sample]:
        """Return samples with every argument and choice, which show the values that are arrays."""
        entries = [entry for entry in self._spec.all_parameters if entry.expressions]
        count = _PROBES_PER_CHOICE * max(len(entry.expressions) for entry in entries)
        probes, element_count = [], 0
        for index, sample in enumerate(generate_samples(self._spec, count, seed=0)):
            choices = {entry.name: index % len(entry.expressions) for entry in entries}
            variables = {**(sample.variables or {}), **choices}
            case = tuple(variables[entry.name] for entry in self._spec.parameters)
            probes.append(Sample(case, sample.sizes, variables))
            if (
                element_count := element_count + count_elements(variables.values())
            ) > _MAX_PROBE_ELEMENTS:
                break
        return probes

    def _evaluate_batch(self, samples: Sequence[Sample]) -> list[Sample | Failure | None]:
        plans = list(map(self._get_plan, samples))
        # The constants come first, each alone, so that no other failure prevents them.
        constant_steps = {
            step.definition_index: step
            for plan in plans
            for step in plan.values()
            if self._is_constant(step) and step.mask is not None
            if step.definition_index not in self._constants
        }
        evaluations = list(map(self._build_constant_evaluation, constant_steps.values()))
        sample_evaluations = list(map(self._build_evaluation, samples, plans))
        evaluations += filter(None, sample_evaluations)
        results = iter(self._program.run_evaluations(evaluations))
        constant_failures: dict[int, Failure | None] = {}
        for index, result in zip(constant_steps, results, strict=False):
            if isinstance(result, tuple):
                (self._constants[index],) = result
            else:
                constant_failures[index] = result
        completed: list[Sample | Failure | None] = []
        for sample, plan, evaluation in zip(samples, plans, sample_evaluations, strict=True):
            result = next(results) if evaluation else ()
            failed_indices = constant_failures.keys() & (index for index, _ in plan.values())
            if failed_indices and not isinstance(result, Failure):
                result = constant_failures[min(failed_indices)]
            completed.append(
                self._complete_sample(sample, plan, result) if isinstance(result, tuple) else result
            )
        return completed

    def _is_constant(self, step: Step) -> bool:
        return self._definitions[step.definition_index].is_constant

    def _get_plan(self, sample: Sample) -> _Plan:
        """Return the plan for the choices and the argument count of `sample`."""
        variables = cast("Mapping[str, int]", sample.variables)
        key = (len(sample.case), *(variables[name] for name in self._first_indices))
        if key not in self._plans:
            self._plans[key] = self._create_plan(variables, len(sample.case))
        return self._plans[key]

    def _create_plan(self, choices: Mapping[str, int], argument_count: int) -> _Plan:
        indices = {name: first + choices[name] for name, first in self._first_indices.items()}
        argument_names = {parameter.name for parameter in self._spec.parameters[:argument_count]}
        required_names = set(argument_names)
        for name, index in reversed(indices.items()):
            if name in required_names:
                required_names.update(self._definitions[index].variable_indices)
        masks: dict[str, FloatMask] = {
            parameter.name: parameter.kind in ("real", "complex")
            for parameter in self._spec.all_parameters
        }
        plan = {}
        for name, index in indices.items():
            if name in required_names:
                snippet, variable_indices, *_ = self._definitions[index]
                read_masks = {variable: masks.get(variable, False) for variable in variable_indices}
                masks[name] = infer_float_mask(snippet.node, read_masks)
                plan[name] = Step(index, masks[name] if name in argument_names else None)
        return plan

    def _build_constant_evaluation(self, step: Step) -> Evaluation:
        """Return the evaluation of the constant `step`, after the constants that it reads."""
        indices = {step.definition_index}
        for index in range(step.definition_index, -1, -1):
            if index in indices:
                names = self._definitions[index].variable_indices
                indices.update(self._first_indices[name] for name in names)
        steps = [Step(index, None) for index in sorted(indices)[:-1]]
        return Evaluation([*steps, step], seed=(self._seed,))

    def _build_evaluation(self, sample: Sample, plan: _Plan) -> Evaluation | None:
        """Return the evaluation of the arguments of `sample` that vary, or None if none does."""
        seed = self._seed, next(self._sample_numbers)
        if all(map(self._is_constant, plan.values())):
            return None
        steps = [
            Step(step.definition_index, None) if self._is_constant(step) else step
            for step in plan.values()
        ]
        values = {**(sample.variables or {}), **(sample.sizes or {})}
        return Evaluation(steps, tuple(values[name] for name in self._generated_names), seed)

    def _restore_arrays(self, definition_index: int, argument: Argument) -> Argument:
        """Return `argument` with an array wherever the definition has had one so far."""
        paths = self._array_paths[definition_index]
        paths.update(list_array_paths(argument))
        return restore_arrays(argument, paths)

    def _complete_sample(self, sample: Sample, plan: _Plan, results: Case) -> Sample:
        """Return `sample` with its constants, and with `results` for the other expressions."""
        remaining_results = iter(results)
        values = {
            name: self._constants[step.definition_index]
            if self._is_constant(step)
            else self._restore_arrays(step.definition_index, next(remaining_results))
            for name, step in plan.items()
            if step.mask is not None
        }
        self.successful_snippets.update(self._definitions[i].snippet for i, _ in plan.values())
        pairs = zip(self._spec.parameters, sample.case, strict=False)
        return replace(sample, case=tuple(values.get(entry.name, value) for entry, value in pairs))
