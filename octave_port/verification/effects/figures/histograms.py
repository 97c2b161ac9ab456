"""Align histograms, whose bins each library closes on another side or chooses for itself."""

import numpy as np

from octave_port.execution.effects.figures.model import Series
from octave_port.values.model import Array
from octave_port.verification.effects.figures.alignment import (
    ALIGNMENT_ERROR,
    Alignment,
    align_points,
    compute_slack,
)


def _count_ties(samples: Array, edges: Array) -> Array:
    """Return for each bin the sorted `samples` on its inner edges, which may go either way."""
    slack = compute_slack(edges)
    ties = np.searchsorted(samples, edges + slack, "right") - np.searchsorted(
        samples, edges - slack
    )
    ties[[0, -1]] = 0
    return np.asarray(ties[:-1] + ties[1:])


def _has_same_normalization(expected: Series, heights: Array, edges: Array) -> bool:
    """Return whether the heights have the same sum, area, or last value of a cumulative sum."""
    first, second = (
        np.array([y.sum(), y @ np.diff(bounds), y[-1] if (np.diff(y) >= 0).all() else np.nan])
        for y, bounds in ((expected.data["y"], expected.data["edges"]), (heights, edges))
    )
    return bool(np.isclose(first, second, rtol=ALIGNMENT_ERROR, atol=0).any())


def is_histogram_of_samples(expected: Series, actual: Series) -> bool:
    """Return whether the evenly spaced bars `actual` count the samples of `expected`.

    It is for a reference whose bins MATLAB chooses, and a port that counts before it draws.
    """
    heights, x = actual.data.get("y"), actual.data.get("x")
    if heights is None or x is None or x.size < 2 or x.size - heights.size not in (0, 1):
        return False
    if x.size == heights.size:
        x = np.append(x, 2 * x[-1] - x[-2]) - (x[1] - x[0]) / 2
    samples, edges = expected.data["samples"], actual.data.get("edges", x)
    bounds = np.r_[edges[0] - compute_slack(edges), edges[1:-1], edges[-1] + compute_slack(edges)]
    counts = np.diff(np.searchsorted(samples, bounds))
    errors = np.abs(heights * (counts.sum() / heights.sum()) - counts)
    return (
        ("bins" in expected.implicit or heights.size == expected.data["y"].size)
        and counts.sum() == np.isfinite(samples).sum()
        and bool((errors <= _count_ties(samples, edges) + compute_slack(counts)).all())
        and _has_same_normalization(expected, heights, edges)
    )


def align_histogram(expected: Series, actual: Series) -> Alignment:
    heights = expected.data["y"], actual.data["y"]
    has_samples = "samples" in expected.data and "samples" in actual.data
    if has_samples and (
        "bins" in expected.implicit
        or ("edges" in expected.implicit and heights[0].size == heights[1].size)
    ):
        samples = {"samples": actual.data["samples"]}
        is_scaled_alike = _has_same_normalization(expected, heights[1], actual.data["edges"])
        return Alignment(samples if is_scaled_alike else samples | {"y": heights[1]})
    arrays, resolutions, note = next(align_points(expected, actual))
    if expected.kind is actual.kind:
        # Octave's outer bins are unbounded, so only the heights tell where the port's end.
        edges, inner_edges = actual.data["edges"].copy(), expected.data["edges"][1:-1]
        edges[[0, -1]] = expected.data["edges"][[0, -1]]
        arrays = {"y": heights[1], "edges": edges}
        resolutions = {"edges": compute_slack(edges)}
        if has_samples:
            arrays = {**arrays, "samples": actual.data["samples"]}
            # Integers fall into the same bins whether those are centred on them or start at them.
            if np.array_equal(*heights) and np.array_equal(edges[1:-1] - 0.5, inner_edges):
                del arrays["edges"]
    source = expected if "samples" in expected.data else actual
    if "samples" in source.data and np.isclose(heights[0].sum(), heights[1].sum(), atol=0):
        scale = heights[0].sum() / max(source.data["samples"].size, 1) * (1 + ALIGNMENT_ERROR)
        resolutions = {
            **resolutions,
            "y": _count_ties(source.data["samples"], source.data["edges"]) * scale,
        }
    return Alignment(arrays, resolutions, note)
