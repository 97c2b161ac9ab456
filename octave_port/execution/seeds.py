"""The seed of a case's shared random numbers, which the case and its variants carry."""

from dataclasses import replace

from octave_port.spec.model import Sample
from octave_port.values.arguments import Argument, Case


class SeededCase(tuple[Argument, ...]):
    """A case of a function that draws random numbers. Any other case has the seed 0."""

    seed = 0


def get_seed(case: Case) -> int:
    return case.seed if isinstance(case, SeededCase) else 0


def attach_seed(case: Case, seed: int) -> Case:
    """Return the arguments of `case` with `seed`."""
    if seed == get_seed(case):
        return case
    seeded_case = SeededCase(case)
    seeded_case.seed = seed
    return seeded_case


def attach_sample_seed(sample: Sample, seed: int) -> Sample:
    case = attach_seed(sample.case, seed)
    return sample if case is sample.case else replace(sample, case=case)
