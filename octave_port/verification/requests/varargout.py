"""Decide how many outputs are compared for a function with `varargout`.

The reference is called with as many outputs as it gives. A port that always returns fewer is
compared with a call that requests only those, and the others are reported as not checked.
"""

from collections.abc import Sequence
from dataclasses import replace

from octave_port.errors import UncheckedError
from octave_port.execution.calls import Outcome
from octave_port.execution.octave_runner import OctaveRunner
from octave_port.execution.runner import Runner
from octave_port.recording.model import Observation, ReferenceMetadata
from octave_port.values.arguments import Case
from octave_port.values.codec import encode_values

# Above the largest size that is drawn by default, for a function with one output for each element.
MAX_VARARGOUT_COUNT = 40
_NAME_PREFIX = "varargout{"


def count_required_outputs(output_names: Sequence[str]) -> int:
    """Return the number of outputs that every call requests: the named ones, and at least 1."""
    return max(sum(not name.startswith(_NAME_PREFIX) for name in output_names), 1)


def has_optional_outputs(output_names: Sequence[str]) -> bool:
    """Return whether a call may return fewer outputs than `output_names`."""
    return len(output_names) > count_required_outputs(output_names)


def allow_variable_outputs(runner: Runner, output_names: Sequence[str]) -> None:
    """Let each call of `runner` return any number of the optional `output_names`."""
    runner.nargout = count_required_outputs(output_names)
    runner.max_nargout = len(output_names) if has_optional_outputs(output_names) else None


def expand_output_names(runner: OctaveRunner, cases: Sequence[Case]) -> tuple[str, ...]:
    """Return a name for each output that the reference may give, and configure `runner` for them.

    If it gives the same number on all of `cases`, no more than that are requested.
    """
    *names, _ = runner.function.outputs
    names += [f"{_NAME_PREFIX}{index + 1}}}" for index in range(MAX_VARARGOUT_COUNT)]
    allow_variable_outputs(runner, names)
    counts = _collect_output_counts(runner.run_cases(cases))
    if len(counts) <= 1:
        del names[max(counts, default=runner.nargout) :]
        allow_variable_outputs(runner, names)
    return tuple(names)


def find_prefix_counts(runner: OctaveRunner, cases: Sequence[Case]) -> tuple[int, ...]:
    """Return each smaller `nargout` at which the reference gives the same leading outputs."""
    min_count, max_count = runner.nargout, runner.max_nargout
    if max_count is None:
        return ()
    full_outcomes = runner.run_cases(cases)
    if len(_collect_output_counts(full_outcomes)) > 1:
        return ()
    counts = []
    runner.max_nargout = None
    for count in range(min_count, max_count):
        runner.nargout = count
        if all(
            encode_values(outcome.outputs) == encode_values(full.outputs[:count])
            for outcome, full in zip(runner.run_cases(cases), full_outcomes, strict=True)
        ):
            counts.append(count)
    runner.nargout, runner.max_nargout = min_count, max_count
    return tuple(counts)


def limit_to_port_outputs(
    metadata: ReferenceMetadata,
    expected: Sequence[Outcome],
    candidate: Runner,
    cases: Sequence[Case],
) -> ReferenceMetadata:
    """Return `metadata` without the optional outputs that `candidate` returns on none of `cases`.

    `expected` has the reference's outcomes on `cases`. If their number of outputs varies, that
    number is part of the result, and no output is removed. `candidate` is configured for the rest.
    """
    count = max(_collect_output_counts(candidate.run_cases(cases)), default=0)
    expected_counts = _collect_output_counts(expected)
    if MAX_VARARGOUT_COUNT <= max(expected_counts, default=0) < count:
        raise UncheckedError(
            f"The port returns {count} outputs, and the limit for varargout is "
            f"{MAX_VARARGOUT_COUNT}. Narrow the inputs."
        )
    if len(expected_counts) > 1:
        return metadata
    if not count_required_outputs(metadata.outputs) <= count < len(metadata.outputs):
        return metadata
    note = (
        f"Not checked: the outputs from {metadata.outputs[count]} on, "
        "which the port does not return."
    )
    allow_variable_outputs(candidate, metadata.outputs[:count])
    return replace(metadata, outputs=metadata.outputs[:count], notes=(*metadata.notes, note))


def truncate_observations(
    observations: Sequence[Observation], metadata: ReferenceMetadata
) -> list[Observation]:
    """Return recorded `observations` with only the outputs that remain in `metadata`."""
    count = len(metadata.outputs)
    if all(len(observation.outcome.outputs) <= count for observation in observations):
        return list(observations)
    if count not in metadata.prefix_output_counts:
        raise UncheckedError(
            f"The port returns {count} output(s). The recording has calls of {metadata.name} that "
            "request more, which changes its first ones. "
            "Return them all, or check without --replay."
        )

    return [
        replace(item, outcome=replace(item.outcome, outputs=item.outcome.outputs[:count]))
        for item in observations
    ]


def _collect_output_counts(outcomes: Sequence[Outcome]) -> set[int]:
    return {len(outcome.outputs) for outcome in outcomes if outcome.status == "returned"}
