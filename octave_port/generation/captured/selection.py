"""Choose, among the calls that scripts made to one function, those to check."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain, zip_longest
from pathlib import Path

from octave_port.execution.capture.limits import MAX_CAPTURED_ELEMENTS
from octave_port.execution.capture.model import CallLog, ScriptCapture
from octave_port.generation.domains.duplicates import DuplicateFilter
from octave_port.generation.snippets.arguments import UnsupportedValueError, convert_result
from octave_port.name_lists import format_names
from octave_port.spec.model import CallOrigin, Sample
from octave_port.syntax import nodes
from octave_port.syntax.analysis.source_file import SourceFile
from octave_port.syntax.functions import OctaveFunction
from octave_port.values.traversal import count_elements

# Real calls can be large and slow, and further ones add little to their variations.
MAX_CHECKED_CALLS = 40


@dataclass
class CallSelection:
    """Distinct calls in order of priority, and sentences on what was left out."""

    samples: list[Sample] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # The calls that the scripts made, repeats included.
    total_count: int = 0


def get_function_path(function: OctaveFunction) -> Path:
    assert function.directory, "only a function that was read from a file has callers"
    return function.directory / f"{function.name}.m"


def select_calls(function: OctaveFunction, captures: Sequence[ScriptCapture]) -> CallSelection:
    """Return the calls of `function` to check. The scripts take turns, and so do their lines."""
    selection, samples_by_script = CallSelection(), []
    for capture in captures:
        log = capture.logs.get(get_function_path(function), CallLog())
        selection.total_count += log.total_count
        samples_by_script.append(_convert_calls(function, capture, log, selection.notes))
    samples = filter(None, chain.from_iterable(zip_longest(*samples_by_script)))
    distinct = list(DuplicateFilter().select_new(samples))
    first_by_count = {len(sample.case): sample for sample in reversed(distinct)}
    distinct.sort(key=lambda sample: sample is not first_by_count[len(sample.case)])
    remaining_count = MAX_CAPTURED_ELEMENTS
    for sample in distinct:
        element_count = count_elements(sample.case)
        if element_count <= remaining_count and len(selection.samples) < MAX_CHECKED_CALLS:
            selection.samples.append(sample)
            remaining_count -= element_count
    return selection


def _convert_calls(
    function: OctaveFunction, capture: ScriptCapture, log: CallLog, notes: list[str]
) -> list[Sample]:
    """Return a sample for each usable call in `log`, and add the others to `notes`."""
    script_name = capture.path.name
    if log.total_count and (global_names := _list_shared_globals(function, capture.script)):
        notes.append(
            f"Not checked: the calls from {script_name}, which also depend on the global "
            f"variable(s) {format_names(global_names)}."
        )
        return []
    if log.oversized_count:
        notes.append(
            f"Not checked: calls from {script_name} that are past the limit of "
            f"{MAX_CAPTURED_ELEMENTS:,} numbers."
        )
    samples, class_names = [], set()
    for arguments, line in log.calls:
        try:
            case = tuple(convert_result(argument, False) for argument in arguments)
        except UnsupportedValueError as error:
            class_names.add(str(error))
        else:
            samples.append(Sample(case, origin=CallOrigin(script_name, line)))
    if class_names:
        notes.append(
            f"Not checked: calls from {script_name} with a value of class "
            f"{format_names(sorted(class_names))}, which cannot be an argument."
        )
    return samples


def _list_shared_globals(function: OctaveFunction, script: OctaveFunction) -> list[str]:
    """Return the globals of `function` that code outside it declares too, and so may set."""
    own_sources = function.sources
    other_sources = [source for name, source in script.sources.items() if name not in own_sources]
    return sorted(_list_globals(list(own_sources.values())) & _list_globals(other_sources))


def _list_globals(sources: Sequence[SourceFile]) -> set[str]:
    return {
        variable.name
        for source in sources
        for node in source.all_nodes
        if isinstance(node, nodes.Declaration) and node.keyword == "global"
        for variable in node.variables
    }
