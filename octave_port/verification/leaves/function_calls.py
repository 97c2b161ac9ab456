"""Pair the calls of a returned function with the reference's, and excuse unsupported forms."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from octave_port.values.arguments import Case
from octave_port.values.comparands import Comparand
from octave_port.values.conversion import NAMED_TUPLE_PREFIX
from octave_port.values.model import KEYS_PER_OUTPUT, SampledFunction, Value
from octave_port.values.traversal import CallStep
from octave_port.verification.leaves.arrays import list_items
from octave_port.verification.leaves.call_forms import CallHistory, describe_form
from octave_port.verification.leaves.flattening import Node
from octave_port.verification.leaves.structure import has_same_structure, list_leaves, reject_value


class _PairedCall(NamedTuple):
    """One output of one call of the reference, with the leaves of the other side."""

    node: Node
    step: CallStep
    leaves: list[Comparand]
    has_result: bool
    # Whether the result has the types and shapes of the reference's.
    is_accepted: bool

    @property
    def form(self) -> str:
        return describe_form(self.step.arguments, self.node.value)

    @property
    def has_vector_argument(self) -> bool:
        return any(getattr(argument, "size", 1) > 1 for argument in self.step.arguments)

    @property
    def has_other_size(self) -> bool:
        """Return whether both results are arrays, with different numbers of elements."""
        expected, actual = self.node.leaf, self.leaves[0]
        return (
            isinstance(expected, np.ndarray)
            and isinstance(actual, np.ndarray)
            and expected.size != actual.size
        )


@dataclass(slots=True)
class CallMatcher:
    """Matches calls against those of `expected`, the reference's function at `node`."""

    match_value: Callable[[Node, Value], list[Comparand]]
    case: Case
    # None unless the calls are the port's.
    history: CallHistory | None
    node: Node
    expected: SampledFunction
    # Descriptions of the excused calls, which get the reference's leaves.
    unchecked_calls: list[str] = field(default_factory=list)

    def match_calls(self, actual: SampledFunction) -> list[Comparand]:
        """Return the leaves of `actual` that correspond to those of `node` and its descendants."""
        results = self._collect_results(actual)
        calls_by_output: dict[int, list[_PairedCall]] = defaultdict(list)
        for child in self.node.children:
            step = _get_call_step(child)
            if (result := results.get(step.key)) is not None:
                leaves = self.match_value(child, result)
            elif self.history:
                call = actual.calls.get(step.key % KEYS_PER_OUTPUT)
                message = (call.message or "too few outputs") if call else "not called"
                leaves = reject_value(child, None, message)
            else:  # a perturbed reference that rejects the call shows nothing
                leaves = list_leaves(child)
            has_result = result is not None
            is_accepted = has_result and has_same_structure(child, leaves)
            paired_call = _PairedCall(child, step, leaves, has_result, is_accepted)
            calls_by_output[step.output_index].append(paired_call)
        all_leaves = [self.node.leaf]
        for calls in calls_by_output.values():
            excused_forms = self._excuse_forms(self.history, calls) if self.history else set()
            for item in calls:
                is_excused = excused_forms and item.form in excused_forms
                all_leaves += list_leaves(item.node) if is_excused else item.leaves
        return all_leaves

    def _collect_results(self, actual: SampledFunction) -> dict[int, Value]:
        """Return each output of `actual` by key, with a Python tuple split into its outputs.

        A tuple is one output if the reference has only one, or if it has the first one's structure.
        """
        results = {key: c.result for key, c in actual.calls.items() if c.result is not None}
        if max(self.expected.calls) < KEYS_PER_OUTPUT:
            return results
        for child in self.node.children:
            key = _get_call_step(child).key
            result = results.get(key) if key < KEYS_PER_OUTPUT else None
            type_name = getattr(result, "python_type", "")
            is_tuple = type_name.endswith("tuple") or type_name.startswith(NAMED_TUPLE_PREFIX)
            if result is None or not is_tuple:
                continue
            if not has_same_structure(child, self.match_value(child, result)):
                for index, output in enumerate(list_items(result) or ()):
                    results[key + index * KEYS_PER_OUTPUT] = output
        return results

    def _excuse_forms(self, history: CallHistory, calls: Sequence[_PairedCall]) -> set[str]:
        """Return the forms that the port need not accept, among the `calls` of one output."""
        name, output_index = self.node.path.merge_indices(), calls[0].step.output_index
        function_key = name, output_index
        calls_by_form: dict[str, list[_PairedCall]] = defaultdict(list)
        for call in calls:
            calls_by_form[call.form].append(call)
            if call.is_accepted:
                history.accepted.add(history.build_signature(call.node.path, self.case))
        if any(call.result is None for call in self.expected.calls.values()) or any(
            call.is_accepted and call.has_vector_argument for call in calls
        ):
            history.shape_dependent.add(function_key)
        is_omitted = output_index > 0 and not any(call.has_result for call in calls)
        if not (is_omitted or any(call.is_accepted for call in calls)):
            return set()
        excused_forms = set()
        for form, group in calls_by_form.items():
            if any(call.is_accepted for call in group):
                continue
            is_resized = any(call.has_vector_argument and call.has_other_size for call in group)
            if is_resized and not history.allow_other_size(function_key):
                continue
            if not history.excuse({history.build_signature(c.node.path, self.case) for c in group}):
                continue
            excused_forms.add(form)
            if is_omitted:
                subject, problem = f"output {output_index + 1} of {name}", "does not return"
            elif any(call.has_result for call in group):
                subject, problem = f"calls of {name} with {form}", "answers in another shape"
            else:
                subject, problem = f"calls of {name} with {form}", "does not accept"
            self.unchecked_calls.append(f"{subject}, which the port's function {problem}")
        return excused_forms


def _get_call_step(node: Node) -> CallStep:
    step = node.path.steps[-1]
    assert isinstance(step, CallStep)
    return step
