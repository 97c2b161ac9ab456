"""Build the series of Octave's `hist` and MATLAB's `histogram`."""

import math

import numpy as np

from octave_port.execution.drivers.figures.scene import Plot
from octave_port.execution.drivers.figures.series import Kind, Style
from octave_port.execution.effects.figures.interpreter.arguments import (
    Arguments,
    parse_format,
    to_doubles,
)
from octave_port.execution.effects.figures.interpreter.series import Builder, split_columns
from octave_port.values.model import Array

# More bins than MATLAB allows.
MAX_BINS = 2**16 + 1


def _divide_range(samples: Array, bin_count: float) -> Array:
    """Return the edges of `bin_count` equal bins over the finite `samples`."""
    if not 1 <= bin_count < MAX_BINS:
        raise ValueError(f"{bin_count=} is not between 1 and {MAX_BINS}")
    finite = samples[np.isfinite(samples)]
    low, high = finite.min(), finite.max()
    if low == high:
        low -= (bin_count - 1) // 2 + 0.5
        high = low + bin_count
    return np.linspace(low, high, int(bin_count) + 1)


def _build_hist(arguments: Arguments) -> list[Plot]:
    values, *options = map(to_doubles, arguments.arrays)
    bins = options[0].ravel() if options and options[0].size else np.array([10.0])
    if bins.size == 1:
        edges = _divide_range(values, bins[0])
        centres = (edges[:-1] + edges[1:]) / 2
    else:
        centres = np.sort(bins)
        inner = (centres[:-1] + centres[1:]) / 2
        edges = np.r_[2 * centres[0] - inner[0], inner, 2 * centres[-1] - inner[-1]]
    columns, plots = split_columns([values]), []
    for index, (column,) in enumerate(columns):
        samples = np.sort(column[~np.isnan(column)])
        # A bin includes its upper edge, and the outer bins are unbounded.
        counts = np.diff(np.r_[0.0, np.searchsorted(samples, edges[1:-1], "right"), samples.size])
        if len(options) > 1:
            counts *= options[1].ravel()[index % options[1].size] / samples.size
        data = {"x": centres, "y": counts, "edges": edges, "samples": samples}
        implicit = frozenset({"offset"} if len(columns) > 1 else ())
        plots.append(
            Plot(Kind.HISTOGRAM, data, implicit, parse_format(arguments.format_string, Style()))
        )
    return plots


def _build_histogram(arguments: Arguments) -> list[Plot]:
    values, *options = map(to_doubles, arguments.arrays)
    properties = arguments.properties
    samples = np.sort(values[~np.isnan(values)])
    bins = options[0] if options else properties.get("binedges", properties.get("numbins"))
    if bins is not None and bins.size > 1:
        edges, implicit = to_doubles(bins).ravel(), frozenset[str]()
    else:
        # MATLAB rounds the edges by an undocumented rule, so these only serve to draw it.
        bin_count = math.isqrt(samples.size // 2) + 1 if bins is None else bins.item()
        edges = _divide_range(samples, bin_count)
        implicit = frozenset({"bins"} if bins is None else {"edges"})
    counts = np.histogram(samples, edges)[0].astype(float)
    heights = {
        "count": counts,
        "probability": counts / values.size,
        "percentage": 100 * counts / values.size,
        "countdensity": counts / np.diff(edges),
        "pdf": counts / np.diff(edges) / values.size,
        "cumcount": counts.cumsum(),
        "cdf": counts.cumsum() / values.size,
    }[properties.get("normalization", "count").lower()]
    data = {"x": (edges[:-1] + edges[1:]) / 2, "y": heights, "edges": edges, "samples": samples}
    return [Plot(Kind.HISTOGRAM, data, implicit)]


HISTOGRAM_BUILDERS: dict[str, Builder] = {"hist": _build_hist, "histogram": _build_histogram}
