"""Give each case of a function that draws random numbers a seed of its own."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count, cycle, islice
from numbers import Integral

from octave_port.execution.drivers.draws.streams import SEED_COUNT
from octave_port.execution.seeds import attach_sample_seed
from octave_port.generation.case_sources import CaseSource
from octave_port.spec.model import Sample
from octave_port.values.arguments import Case
from octave_port.verification.conclusion.agreement import MIN_CONCLUSIVE_CASES
from octave_port.verification.requests.case_options import CaseOptions

# Checks with nearby seeds start this far apart, so their cases have distinct seeds. It is odd.
_SEED_STRIDE = 0x9E3779B1
# The cases that show whether a function which names a generator calls it.
_PILOT_CASE_COUNT = 100

# Runs the reference, and returns the draws of each case.
DrawLogger = Callable[[Sequence[Case]], Iterable[object]]


def seed_case_source(source: CaseSource, log_draws: DrawLogger, options: CaseOptions) -> CaseSource:
    """Return `source` with a seed for each case, and too few cases repeated with further seeds."""
    case_count = int(options.cases) if isinstance(options.cases, Integral) else None
    seeds = (number % SEED_COUNT for number in count(options.seed * _SEED_STRIDE + 1))
    leading_samples = list(map(attach_sample_seed, source.leading_samples, seeds))
    samples: Iterable[Sample] = source.samples
    if source.domain or not isinstance(samples, Iterator):
        source = _repeat_samples(source, list(samples), log_draws, case_count)
    samples = map(attach_sample_seed, source.samples, seeds)
    if not isinstance(source.samples, Iterator):
        samples = list(samples)
    return replace(source, samples=samples, leading_samples=leading_samples)


def _repeat_samples(
    source: CaseSource, samples: Sequence[Sample], log_draws: DrawLogger, case_count: int | None
) -> CaseSource:
    """Return a source that repeats `samples` if they draw, so that no set of them is complete."""
    pilots = samples[:: len(samples) // _PILOT_CASE_COUNT + 1]
    if not any(log_draws([sample.case for sample in pilots])):
        return replace(source, samples=samples)
    if case_count and not any(sample.case for sample in samples):
        source = replace(source, input_spec=None, is_fixed=False)  # the seed is its only input
    min_count = case_count if case_count and not source.is_fixed else MIN_CONCLUSIVE_CASES
    repeated = list(islice(cycle(samples), max(min_count, len(samples))))
    return replace(source, samples=repeated, count=len(repeated), domain=(), is_exhaustive=False)
