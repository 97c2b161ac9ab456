"""The options that choose a reference's cases, as `verify` and `record` take them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from numbers import Integral
from pathlib import Path
from typing import Any

from octave_port.defaults import DEFAULT_CASE_COUNT, DEFAULT_SCRIPT_TIMEOUT
from octave_port.execution.effects.model import RunOptions
from octave_port.generation.case_sources import (
    CaseSource,
    Inputs,
    create_case_source,
    validate_count_and_seed,
)
from octave_port.generation.snippets.program import include_helpers
from octave_port.spec.parser import parse_input_spec
from octave_port.syntax.functions import OctaveFunction


@dataclass(frozen=True)
class CaseOptions:
    inputs: Inputs
    cases: int | Sequence[Any]
    # None if the option is absent: a replay then has whichever calls were recorded.
    calls: tuple[str, ...] | None
    seed: int
    timeout: float
    has_inferred_inputs: bool = False
    # For one run of a script. `timeout` is for one call.
    script_timeout: float = DEFAULT_SCRIPT_TIMEOUT
    # The answers to `input` and `menu`, or None if the option is absent.
    stdin: str | None = None
    # The scripts whose calls are captured, or None if the option is absent.
    calls_from: tuple[Path, ...] | None = None

    @property
    def has_stated_cases(self) -> bool:
        """Whether it has an inputs line, strategies, or fixed cases or calls."""
        return self.inputs is not None or bool(self.calls) or not isinstance(self.cases, Integral)


def create_cases(
    function: OctaveFunction, options: CaseOptions
) -> tuple[OctaveFunction, CaseSource]:
    """Return `function` with the helpers that its cases name, and the source of those cases."""
    calls, source = options.calls or (), None
    function = include_expression_helpers(function, options.inputs, calls)
    if options.has_stated_cases or not options.calls_from:
        source = create_case_source(
            function, options.inputs, options.cases, options.seed, calls, options.timeout
        )
        if not options.calls_from:
            return function, source
    # Only a check with captured calls needs these, which take 50 ms.
    from octave_port.generation.captured.cases import capture_cases
    from octave_port.generation.captured.sources import add_captured_cases

    count = DEFAULT_CASE_COUNT if isinstance(options.cases, Sequence) else options.cases
    validate_count_and_seed(count, options.seed)
    run_options = RunOptions(options.seed, options.script_timeout, options.stdin)
    captured = capture_cases(function, options.calls_from, run_options, count, options.timeout)
    return captured.function, add_captured_cases(source, captured)


def include_expression_helpers(
    function: OctaveFunction, inputs: Inputs, calls: Iterable[str]
) -> OctaveFunction:
    """Return `function` with the files that the Octave code in `inputs` and `calls` names."""
    texts = list(calls)
    if isinstance(inputs, str):
        for parameter in parse_input_spec(inputs).all_parameters:
            texts += parameter.expressions
    return include_helpers(function, texts)
