"""Hypotheses about which assignments of the port correspond to which of the reference."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from octave_port.execution.drivers.python_driver import normalize_name
from octave_port.values.model import CharArray
from octave_port.verification.comparison import compute_magnitude, measure_error, orient_vector
from octave_port.verification.divergence.model import (
    Assignment,
    Convention,
    Site,
    Trace,
    TracedValue,
)
from octave_port.verification.divergence.tracers import Substitution

# A smaller difference, in units of eps times a value's magnitude, is ordinary rounding.
ROUNDING_ULPS = 1_000


class TracePair(NamedTuple):
    """The traces of one case."""

    reference: Trace
    port: Trace


class Pairing(NamedTuple):
    """The executions of two `sites` correspond in turn. With None, only the final values do."""

    reference_variable: str
    port_variable: str
    sites: tuple[Site, Site] | None
    convention: Convention

    def select_assignments(self, traces: TracePair) -> TracePair:
        """Return the assignments of each side that this pairing relates."""
        if self.sites:
            return TracePair(*map(_select_site, traces, self.sites))
        return TracePair(
            [a for a in traces.reference if a.site.variable == self.reference_variable][-1:],
            [a for a in traces.port if a.site.variable == self.port_variable][-1:],
        )

    def list_differences(self, traces: TracePair) -> list[tuple[Assignment, Assignment]]:
        """Return the corresponding assignments whose values differ, in order of execution."""
        return [
            (expected, actual)
            for expected, actual in zip(*self.select_assignments(traces), strict=False)
            if not _is_close(expected.value, convert_value(actual.value, self.convention))
        ]

    def build_substitution(self, traces: TracePair) -> Substitution | None:
        """Return what gives the reference the port's values, or None if a side has none."""
        expected, actual = self.select_assignments(traces)
        if not (expected and actual):
            return None
        values = [convert_value(assignment.value, self.convention) for assignment in actual]
        return Substitution(expected[0].site, expected[0].execution_index, values)


def convert_value(value: TracedValue, convention: Convention) -> TracedValue:
    """Return the port's `value` as the reference would store it."""
    if isinstance(value, CharArray) or convention is None:
        return value
    return value.T if convention == "transposed" else np.asarray(value + 1.0)


def match_variables(
    reference_names: Collection[str], port_names: Collection[str]
) -> dict[str, str]:
    """Return the port's name for each variable: the same one, or else its only other spelling."""
    matches = {}
    for name in sorted(reference_names):
        key = normalize_name(name)
        spellings = [n for n in port_names if normalize_name(n) == key and n not in reference_names]
        if name in port_names or len(spellings) == 1:
            matches[name] = name if name in port_names else spellings[0]
    return matches


def propose_pairings(
    variables: dict[str, str], example: TracePair, controls: Sequence[TracePair]
) -> Iterator[Pairing]:
    """Yield the pairings under which one of `variables` differs on `example`."""
    for names in variables.items():
        final = Pairing(*names, None, None)
        for sites in [*_pair_sites(final, example, controls), None]:
            pairing = final._replace(sites=sites)
            assignments = pairing.select_assignments(example)
            for convention in _list_conventions(assignments):
                if (variant := pairing._replace(convention=convention)).list_differences(example):
                    yield variant


def list_companions(
    variables: dict[str, str], example: TracePair, failures: Sequence[TracePair]
) -> list[Pairing]:
    """Return a pairing for each of `variables` that differs on `example` or any of `failures`.

    They are in the order in which the reference first executes them on `example`.
    """
    companions = {}
    for names in variables.items():
        final = Pairing(*names, None, None)
        for sites in [*_pair_sites(final, example, failures), None]:
            pairing = final._replace(sites=sites)
            expected = pairing.select_assignments(example).reference
            if expected and any(map(pairing.list_differences, [example, *failures])):
                companions[pairing] = find_index(example.reference, expected[0])
                break
    return sorted(companions, key=companions.__getitem__)


def find_index(trace: Trace, assignment: Assignment) -> int:
    """Return the index of `assignment` in `trace`."""
    return next(index for index, other in enumerate(trace) if other is assignment)


def _pair_sites(
    final: Pairing, example: TracePair, controls: Sequence[TracePair]
) -> Iterator[tuple[Site, Site]]:
    """Yield the sites of the variable of `final` that may be the same step of a computation."""
    reference_sites = _list_sites(example.reference, final.reference_variable)
    port_sites = _list_sites(example.port, final.port_variable)
    reference_traces, port_traces = zip(example, *controls, strict=True)
    agreeing: dict[Site, bool] = defaultdict(bool)
    for sites in product(reference_sites, port_sites):
        # Unrelated values can coincide on the shrunk `example`, so `controls` must agree too.
        pairing = final._replace(sites=sites)
        agreeing[sites[0]] |= not any(map(pairing.list_differences, (example, *controls)))
    for reference_site, port_site in product(reference_sites, port_sites):
        # The reference's value is still incomplete where the port's is final.
        is_premature = port_site == port_sites[-1] and reference_site != reference_sites[-1]
        if not (agreeing[reference_site] or is_premature) and _is_initializer(
            reference_site, reference_traces
        ) == _is_initializer(port_site, port_traces):
            yield reference_site, port_site


def _list_sites(trace: Trace, variable: str) -> list[Site]:
    return list(dict.fromkeys(a.site for a in trace if a.site.variable == variable))


def _select_site(trace: Trace, site: Site) -> Trace:
    return [assignment for assignment in trace if assignment.site == site]


def _is_initializer(site: Site, traces: Sequence[Trace]) -> bool:
    """Return whether `site` starts with one number in all entries and `traces`, as `zeros` does."""
    values = (a.value for trace in traces for a in _select_site(trace, site)[:2])
    arrays = [np.ravel(v.codes if isinstance(v, CharArray) else v) for v in values]
    return np.unique(np.concatenate(arrays)).size <= 1


def _list_conventions(assignments: TracePair) -> list[Convention]:
    """Return the conventions that the first of `assignments` could follow, the plainest first."""
    conventions: list[Convention] = [None]
    if assignments.reference and assignments.port:
        expected, actual = assignments.reference[0].value, assignments.port[0].value
        if isinstance(expected, np.ndarray) and isinstance(actual, np.ndarray):
            if actual.ndim == 2 and actual.shape[::-1] == expected.shape:
                conventions.append("transposed")
            if actual.dtype.kind in "iu" and (actual >= 0).all():
                conventions.append("0-based")
    return conventions


def _is_close(expected: TracedValue, actual: TracedValue) -> bool:
    """Return whether two values agree up to rounding, and up to the shape of a flat vector."""
    if isinstance(expected, CharArray) or isinstance(actual, CharArray):
        texts = [
            v.codes.tobytes() if isinstance(v, CharArray) else None for v in (expected, actual)
        ]
        return texts[0] == texts[1]
    eps = np.finfo(expected.dtype if expected.dtype.kind in "fc" else float).eps
    expected, actual = (array.astype(np.result_type(array, float)) for array in (expected, actual))
    if actual.ndim < 2 and actual.size == expected.size:
        actual = actual.reshape(expected.shape, order="F")
    error = measure_error(expected, orient_vector(expected, actual))
    return error <= ROUNDING_ULPS * float(eps) * compute_magnitude(expected)
