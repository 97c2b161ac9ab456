"""Assemble the targeted samples of a check that do not depend on the reference's branches."""

from collections.abc import Sequence
from dataclasses import replace

from octave_port.execution.octave_runner import OctaveRunner
from octave_port.generation.case_sources import CaseSource
from octave_port.generation.guidance.explorer import MAX_WORK, Explorer
from octave_port.generation.limits import MAX_RANDOM_MAGNITUDE
from octave_port.generation.sizes import MAX_LITERAL_SIZE
from octave_port.generation.targeted.conditioning import generate_conditioned_samples
from octave_port.generation.targeted.drawing import SampleDrawer
from octave_port.generation.targeted.number_cases import (
    generate_integer_samples,
    generate_number_samples,
    list_number_lengths,
)
from octave_port.generation.targeted.offsets import generate_offset_samples
from octave_port.generation.targeted.size_axes import add_text_lengths, list_size_axes
from octave_port.generation.targeted.size_ladder import SizeLadder
from octave_port.generation.targeted.work import WorkMeter
from octave_port.spec.model import Sample
from octave_port.syntax import nodes
from octave_port.syntax.functions import OctaveFunction


def generate_targeted_samples(
    runner: OctaveRunner,
    source: CaseSource,
    explorer: Explorer,
    port_numbers: Sequence[float],
    seed: int,
) -> list[Sample]:
    """Return complete samples: ill-conditioned, at `port_numbers`, and of large sizes."""
    spec, size_pool, function = source.input_spec, source.size_pool, runner.function
    assert spec
    drawer = SampleDrawer(spec, seed, function.string_literals)

    def complete_samples(samples: Sequence[Sample]) -> list[Sample]:
        return list(filter(None, source.complete_samples(samples)))

    samples = complete_samples(
        [
            *generate_conditioned_samples(drawer, size_pool),
            *generate_offset_samples(drawer, size_pool),
            *generate_number_samples(drawer, size_pool, port_numbers),
        ]
    )
    # An iteration may not converge on these, and a large number may be a loop's count.
    if _has_conditional_loop(function) or max(port_numbers, default=0) > MAX_RANDOM_MAGNITUDE:
        work_counts = explorer.trace_samples(samples)
        samples = [s for s, work in zip(samples, work_counts, strict=True) if work <= MAX_WORK]
    large_samples = list(generate_integer_samples(drawer, size_pool))
    # Random cases have the reference's smaller numbers as sizes.
    literals = [number for number in function.literals if number > MAX_LITERAL_SIZE]
    large_samples += _generate_ladder_samples(runner, source, [*port_numbers, *literals], seed)
    return samples + complete_samples(large_samples)


def _generate_ladder_samples(
    runner: OctaveRunner, source: CaseSource, numbers: Sequence[float], seed: int
) -> list[Sample]:
    """Return samples of large sizes, and of sizes near `numbers`, not yet complete."""
    declared_spec = source.input_spec
    assert declared_spec
    spec = add_text_lengths(declared_spec)
    if not spec.size_names:
        return []
    drawer = SampleDrawer(spec, seed, runner.function.string_literals)
    ladder = SizeLadder(drawer, WorkMeter(runner), source.complete_samples)
    axes = list_size_axes(spec, source.size_pool)
    return [
        replace(
            sample, sizes={name: (sample.sizes or {})[name] for name in declared_spec.size_names}
        )
        for sample in ladder.generate_samples(axes, list_number_lengths(numbers))
    ]


def _has_conditional_loop(function: OctaveFunction) -> bool:
    return any(
        isinstance(node, nodes.While | nodes.DoUntil)
        for source in function.sources.values()
        for node in source.all_nodes
    )
