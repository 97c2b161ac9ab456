"""The cases of one check: generated from an inputs line, drawn by Hypothesis, or fixed."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self, TypeAlias

import numpy as np

from octave_port.defaults import DEFAULT_TIMEOUT
from octave_port.errors import InputError
from octave_port.generation.domains.duplicates import DuplicateFilter
from octave_port.generation.domains.enumeration import enumerate_samples
from octave_port.generation.expressions import evaluate_domain, generate_complete_samples
from octave_port.generation.fixed_calls import evaluate_calls
from octave_port.generation.generator import generate_distinct_samples, generate_samples
from octave_port.generation.hypothesis_examples import draw_examples
from octave_port.generation.limits import MAX_CASES, MAX_ENUMERATION_FACTOR
from octave_port.generation.sizes import generate_size_pool
from octave_port.generation.snippets.evaluator import ExpressionEvaluator
from octave_port.generation.user_cases import convert_example, order_by_parameters
from octave_port.recording.model import CallSource
from octave_port.spec.model import InputSpec, Sample, Sizes
from octave_port.spec.parser import parse_input_spec
from octave_port.syntax.functions import OctaveFunction

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

Inputs: TypeAlias = "str | SearchStrategy[Any] | Sequence[Any] | Mapping[str, Any] | None"
# Added to the seed for each round of samples that replace dropped ones. It is above typed seeds.
_ROUND_SEED_OFFSET = 2**48


@dataclass(frozen=True)
class CaseSource:
    """The samples of one check. A constructor raises InputError if they do not fit `function`."""

    # A lazy iterator, which can be read once, if they are generated from an input spec.
    samples: Iterable[Sample]
    count: int
    # One for each argument of the longest case.
    argument_names: tuple[str, ...]
    input_spec: InputSpec | None = None
    is_fixed: bool = False
    # The calls that run before `samples`. Each has to be conclusive.
    leading_samples: Sequence[Sample] = ()
    size_pool: Sequence[Sizes] = ()
    # Every sample that `input_spec` allows, not yet complete, if there are few.
    domain: Sequence[Sample] = ()
    # Whether `samples` is all of `domain`.
    is_exhaustive: bool = False
    evaluator: ExpressionEvaluator | None = None
    # With captured calls: sentences for the report, and the scripts that made them.
    notes: tuple[str, ...] = ()
    call_sources: tuple[CallSource, ...] = ()

    def complete_samples(self, samples: Sequence[Sample]) -> Sequence[Sample | None]:
        """Return each of `samples` with the values of its expressions, or None if one fails."""
        if not (self.evaluator and samples):
            return samples
        results = self.evaluator.evaluate_samples(samples)
        return [result if isinstance(result, Sample) else None for result in results]

    @classmethod
    def from_input_spec(
        cls,
        function: OctaveFunction,
        spec: InputSpec,
        count: int,
        seed: int,
        timeout: float = DEFAULT_TIMEOUT,
    ) -> Self:
        """Return a source of `count` distinct cases from `spec`, or of all if it has fewer."""
        if not spec.parameters:
            return cls([Sample(())], 1, (), spec, is_fixed=True)
        names = tuple(parameter.name for parameter in spec.parameters)
        _validate_argument_count(function, len(names))
        if set(names) <= set(function.parameters) and names != function.parameters[: len(names)]:
            raise InputError(f"the inputs go in the order of {_format_signature(function)}")

        size_pool = generate_size_pool(spec, seed, function.literals)
        evaluator = (
            ExpressionEvaluator(function, spec, timeout, seed) if spec.has_expressions else None
        )
        is_random = bool(evaluator and evaluator.is_random)
        domain = [] if is_random else enumerate_samples(spec, MAX_ENUMERATION_FACTOR * count)
        is_exhaustive = 0 < len(domain) <= count

        def generate_round(round_index: int, round_size: int) -> Iterator[Sample]:
            round_seed = seed + round_index * _ROUND_SEED_OFFSET
            literals, string_literals = function.literals, function.string_literals
            if is_random:  # equal variables give distinct cases
                return generate_samples(
                    spec, round_size, round_seed, literals=literals, string_literals=string_literals
                )
            return generate_distinct_samples(
                spec, size_pool, round_size, round_seed, literals, string_literals
            )

        if is_exhaustive:
            # Distinct variables can give equal arguments.
            complete = evaluate_domain(evaluator, domain) if evaluator else domain
            samples = DuplicateFilter().select_new(complete)
        elif evaluator:
            samples = generate_complete_samples(evaluator, generate_round, count)
        else:
            samples = generate_round(0, count)
        return cls(
            samples,
            len(domain) if is_exhaustive else count,
            names,
            spec,
            size_pool=size_pool,
            domain=domain,
            is_exhaustive=is_exhaustive,
            evaluator=evaluator,
        )

    @classmethod
    def from_strategies(cls, function: OctaveFunction, inputs: Any, count: int, seed: int) -> Self:
        """Return a source of up to `count` cases drawn by Hypothesis.

        `inputs` is one strategy for entire cases, or a sequence or mapping of one per argument.
        """
        from hypothesis import strategies

        if isinstance(inputs, Mapping):
            inputs = order_by_parameters(function, inputs)
        if not isinstance(inputs, strategies.SearchStrategy):
            if not isinstance(inputs, Sequence) or not all(
                isinstance(item, strategies.SearchStrategy) for item in inputs
            ):
                raise InputError(
                    "inputs is a line such as 'X[m,n]', or Hypothesis strategies; "
                    "fixed cases go in cases=[(X, y), ...]"
                )
            inputs = strategies.tuples(*inputs)
        return cls._from_examples(function, draw_examples(inputs, count, seed), is_fixed=False)

    @classmethod
    def from_fixed_cases(cls, function: OctaveFunction, examples: Iterable[Any]) -> Self:
        """Return a source of exactly the cases in `examples`."""
        return cls._from_examples(function, examples, is_fixed=True)

    @classmethod
    def _from_examples(
        cls, function: OctaveFunction, examples: Iterable[Any], *, is_fixed: bool
    ) -> Self:
        samples = [Sample(convert_example(function, example)) for example in examples]
        if not is_fixed:
            samples = list(DuplicateFilter().select_new(samples))
        if not samples:
            raise InputError("give at least one case")
        return cls(
            samples, len(samples), extend_argument_names(function, (), samples), None, is_fixed
        )


def create_case_source(
    function: OctaveFunction,
    inputs: Inputs,
    cases: int | Sequence[Any],
    seed: int,
    calls: Sequence[str] = (),
    timeout: float = DEFAULT_TIMEOUT,
) -> CaseSource:
    """Return the source for the options of `verify` or `record`.

    A handle in a case may name a helper, so its runner needs `include_helpers` of the function.
    """
    validate_count_and_seed(cases, seed)
    if not isinstance(cases, int | np.integer):
        if inputs is not None:
            raise InputError("give either inputs to generate from or fixed cases, not both")
        source = CaseSource.from_fixed_cases(function, cases)
    elif isinstance(inputs, str):
        spec = parse_input_spec(inputs)
        source = CaseSource.from_input_spec(function, spec, int(cases), seed, timeout)
    elif inputs is not None:
        source = CaseSource.from_strategies(function, inputs, int(cases), seed)
    elif calls:
        source = CaseSource([], 0, (), is_fixed=True)
    elif not function.parameters:
        source = CaseSource.from_fixed_cases(function, [()])
    else:
        raise InputError(
            f"say what {_format_signature(function)} takes with --inputs, "
            "as in --inputs 'X[m,n], y[m,1], alpha in 0..1'"
        )
    if not calls:
        return source
    samples = evaluate_calls(function, calls, timeout)
    source = replace(
        source, argument_names=extend_argument_names(function, source.argument_names, samples)
    )
    if source.is_fixed:
        samples += source.samples
        return replace(source, samples=samples, count=len(samples))
    return replace(source, leading_samples=samples)


def validate_count_and_seed(cases: int | Sequence[Any], seed: int) -> None:
    """Raise InputError for an invalid `seed`, or if `cases` is an invalid number."""
    if isinstance(cases, float):
        raise InputError(f"the number of cases is a whole number, not {cases!r}")
    if not isinstance(seed, int) or seed < 0:
        raise InputError(f"the seed is a whole number from 0 up, not {seed!r}")
    if isinstance(cases, int | np.integer) and not 1 <= cases <= MAX_CASES:
        raise InputError(f"the number of cases is from 1 to the limit of {MAX_CASES:,}")


def find_vector_indices(spec: InputSpec | None, samples: Iterable[Sample]) -> tuple[int, ...]:
    """Return the indices of the arguments that are vectors: by `spec`, or else in `samples`.

    An argument that `spec` does not generate is a vector if each of its nonempty dense arrays is
    one. A lazy iterator of `samples` is not consumed, and counts as empty.
    """
    parameters = spec.parameters if spec else ()
    generated_indices = {index for index, entry in enumerate(parameters) if not entry.expressions}
    is_vector = {index: parameters[index].is_vector for index in generated_indices}
    for sample in () if isinstance(samples, Iterator) else samples:
        for index, argument in enumerate(sample.case):
            shape = argument.shape if isinstance(argument, np.ndarray) else ()
            if shape not in ((), (0, 0)) and index not in generated_indices:
                is_vector[index] = is_vector.get(index, True) and len(shape) == 2 and 1 in shape
    return tuple(index for index in sorted(is_vector) if is_vector[index])


def extend_argument_names(
    function: OctaveFunction, names: tuple[str, ...], samples: Sequence[Sample]
) -> tuple[str, ...]:
    """Return `names`, followed by one for each further argument of the longest of `samples`."""
    argument_count = max(len(sample.case) for sample in samples)
    _validate_argument_count(function, argument_count)
    declared_names = [name for name in function.parameters if name != "varargin"]
    return names + tuple(
        declared_names[index]
        if index < len(declared_names) and declared_names[index] not in names
        else f"argument {index + 1}"
        for index in range(len(names), argument_count)
    )


def _validate_argument_count(function: OctaveFunction, count: int) -> None:
    if count > len(function.parameters) and "varargin" not in function.parameters:
        raise InputError(
            f"the inputs list {count} argument(s), but "
            f"{_format_signature(function)} takes {len(function.parameters)}"
        )


def _format_signature(function: OctaveFunction) -> str:
    return f"{function.name}({', '.join(function.parameters)})"
