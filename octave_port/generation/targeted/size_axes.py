"""The ways in which a case can grow: one size name at a time, or all together."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice, product

import numpy as np

from octave_port.generation.domains.bounds import Interval, compute_intervals
from octave_port.generation.sizes import apply_equations, count_case_elements
from octave_port.spec.model import InputSpec, Parameter, Sizes

# All combinations for five size names. Later ones change the first names least.
_MAX_CANDIDATES = 1024
# Sizes of 1 and 2 often take special branches, so the sizes that stay small are about this.
_BASE_SIZE = 3
# Bounds the pilot cases of an inputs line with very many size names.
_MAX_AXES = 8


@dataclass(frozen=True)
class SizeAxis:
    """The sizes `names` grow. The others keep their `base_sizes`, unless constraints forbid it."""

    spec: InputSpec
    names: tuple[str, ...]
    base_sizes: Sizes
    intervals: dict[str, Interval]

    @property
    def upper_bound(self) -> float:
        return max(self.intervals[name][1] for name in self.names)

    def find_sizes(self, length: int) -> Sizes | None:
        """Return allowed sizes in which `names` are about `length`, or None if there are none."""
        options = []
        for name in self.spec.size_names:
            if name not in self.names:
                lengths = [self.base_sizes[name], length + 1, length, length - 1]
            elif name == self.names[0]:
                lengths = [length]
            else:  # unequal if possible, since equal sizes hide a transposition
                lengths = [length - self.names.index(name), length, length + 1]
            options.append(np.floor(np.clip(lengths, *self.intervals[name])))
        candidates = np.array(list(islice(product(*options), _MAX_CANDIDATES)))
        columns = dict(zip(self.spec.size_names, candidates.T, strict=True))
        apply_equations(self.spec, columns)
        is_reached = np.max([columns[name] for name in self.names], axis=0) >= length
        allowed = candidates[self.spec.allows_sizes(columns) & is_reached]
        if not len(allowed):
            return None
        return dict(zip(self.spec.size_names, allowed[0].astype(int).tolist(), strict=True))

    def count_elements(self, length: int) -> float:
        """Return the number of generated elements at `length`, or 0 if it is not allowed."""
        sizes = self.find_sizes(length)
        return float(count_case_elements(self.spec, sizes)) if sizes else 0


def add_text_lengths(spec: InputSpec) -> InputSpec:
    """Return `spec` with a size name for the length of each text that has no dimensions."""
    names = list(spec.size_names)

    def add_length(parameter: Parameter) -> Parameter:
        if parameter.kind != "text" or parameter.dimensions:
            return parameter
        names.append(f"numel({parameter.name})")
        return replace(parameter, dimensions=(1.0, names[-1]))

    return replace(
        spec,
        parameters=tuple(map(add_length, spec.parameters)),
        auxiliary_parameters=tuple(map(add_length, spec.auxiliary_parameters)),
        size_names=tuple(names),
    )


def list_size_axes(spec: InputSpec, size_pool: Sequence[Sizes]) -> list[SizeAxis]:
    """Return an axis for each size name of `spec`, and one for all of them if there are several."""
    base_sizes = min(
        size_pool[:: len(size_pool) // 200 + 1],
        key=lambda sizes: sum(abs(n - _BASE_SIZE) + 2 * (n < _BASE_SIZE) for n in sizes.values()),
    )
    base_sizes = {**dict.fromkeys(spec.size_names, _BASE_SIZE), **base_sizes}
    groups: list[tuple[str, ...]] = [(name,) for name in spec.size_names[:_MAX_AXES]]
    if len(groups) > 1:
        groups.append(spec.size_names)
    intervals = compute_intervals(spec)
    return [SizeAxis(spec, names, base_sizes, intervals) for names in groups]
