"""Add captured calls and their variations to the other cases of a check."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from octave_port.generation.captured.cases import CapturedCases
from octave_port.generation.case_sources import CaseSource, extend_argument_names


def add_captured_cases(source: CaseSource | None, captured: CapturedCases) -> CaseSource:
    """Return `source` with the calls of `captured` after its fixed cases, then the variations."""
    source = source or CaseSource([], 0, ())
    if source.is_fixed:
        source = CaseSource([], 0, source.argument_names, leading_samples=list(source.samples))
    samples = chain(captured.variations, source.samples)
    return replace(
        source,
        samples=samples if isinstance(source.samples, Iterator) else list(samples),
        count=source.count + len(captured.variations),
        argument_names=extend_argument_names(
            captured.function, source.argument_names, captured.calls
        ),
        leading_samples=[*source.leading_samples, *captured.calls],
        notes=captured.notes,
        call_sources=captured.sources,
    )
