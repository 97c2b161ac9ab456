"""Solve for the position on a line at which the operands of a comparison are equal."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np

from octave_port.generation.guidance.search.corpus import Entry
from octave_port.generation.guidance.search.lines import Line
from octave_port.generation.guidance.search.short_numbers import BINARY_DENOMINATOR, snap_number
from octave_port.generation.guidance.search.targets import Target, TargetKey
from octave_port.spec.model import Sample

# The relative error of a root that a secant gives for a linear function.
_ROOT_TOLERANCE = 1e-11
# The fraction of a step by which an inexact root is moved to a short number.
_SNAP_FRACTION = 0.05
# The method has converged by then on a simple root.
_MAX_STEPS = 5
# A step that does not reduce the distance by this factor makes no progress. This many are allowed.
_MIN_REDUCTION, _MAX_STALLED_STEPS = 0.5, 1
# A smaller relative change of an input is within the reach of rounding error.
_MIN_RELATIVE_CHANGE = 2**-42


class Point(NamedTuple):
    position: float
    difference: float


@dataclass(eq=False)
class RootSearch:
    """Muller's method on evaluation `row_index` of a site, with bisection within a bracket."""

    key: TargetKey
    line: Line
    row_index: int
    points: list[Point]
    # The right operand, or the target's threshold.
    threshold: float
    stalled_count: int = field(default=0, init=False)

    @classmethod
    def from_probe(
        cls, target: Target, line: Line, base: Entry, position: float, probe: Entry
    ) -> Self | None:
        """Return the search for the nearest root, or None if `probe` changes no operand."""
        before, after = (entry.get_operands(target.site_index) for entry in (base, probe))
        if not after.size:  # an enclosing condition changed, so assume a slope of 1
            after = before + np.array([position - line.start, 0])
        before, after = before[: len(after)], after[: len(before)]
        differences, changed = before[:, 0] - before[:, 1], after[:, 0] - after[:, 1]
        step_counts = np.abs(differences / (changed - differences))
        is_usable = np.isfinite(step_counts) & np.isfinite(changed)
        if target.key[1] is not None:
            is_usable &= (before == target.threshold).any(axis=1)
        if not is_usable.any():
            return None
        row = int(np.where(is_usable, step_counts, np.inf).argmin())
        points = [Point(position, float(changed[row])), Point(line.start, float(differences[row]))]
        threshold = float(before[row, 1]) if target.threshold is None else target.threshold
        search = cls(target.key, line, row, points, threshold)
        root = search.estimate_root()
        if target.site.period and not line.low <= root <= line.high:  # aim for the next period
            shift = math.copysign(target.site.period, search._slope * (line.start - root))
            search.points = [Point(p.position, p.difference - shift) for p in points]
        return search

    @property
    def _slope(self) -> float:
        previous, last = self.points[-2:]
        return (last.difference - previous.difference) / (last.position - previous.position)

    def _solve_parabola(self) -> float:
        """Return the step to the nearer root of the parabola through the last points, or NaN."""
        first, middle, last = self.points[-3:]
        first_slope = (middle.difference - first.difference) / (middle.position - first.position)
        curvature = (self._slope - first_slope) / (last.position - first.position)
        slope = self._slope + curvature * (last.position - middle.position)
        discriminant = slope * slope - 4 * curvature * last.difference
        if not (discriminant >= 0 and slope):
            return math.nan
        return -2 * last.difference / (slope + math.copysign(math.sqrt(discriminant), slope))

    def estimate_root(self) -> float:
        """Return the next estimate, which may be outside the line's bounds, or NaN."""
        last = self.points[-1]
        root = last.position - last.difference / self._slope if self._slope else math.nan
        if len(self.points) > 2 and math.isfinite(correction := self._solve_parabola()):
            root = last.position + correction
        opposite = [p.position for p in self.points if p.difference * last.difference < 0]
        if opposite:
            end = min(opposite, key=lambda position: abs(position - last.position))
            if not min(end, last.position) <= root <= max(end, last.position):
                return (end + last.position) / 2
        return root

    def _snap_exact_root(self, root: float) -> float | None:
        """Return the short number or the threshold that `root` is, up to rounding error."""
        tolerance = _ROOT_TOLERANCE * max(abs(root), abs(self.points[-1].position))
        if abs(root - self.threshold) <= min(tolerance, abs(self.threshold) / BINARY_DENOMINATOR):
            return self.threshold
        return snap_number(root, tolerance)

    def rank_root(self) -> int:
        """Return 0 if the estimate is a binary fraction, 1 if it is short, and else 2 or 3."""
        root = self.estimate_root()
        if not self.line.low <= root <= self.line.high:
            return 3
        exact = self._snap_exact_root(root)
        if exact is None or self.line.clip_position(exact) != exact:
            return 2
        return int(exact * BINARY_DENOMINATOR % 1 != 0)

    def propose_position(self, *, is_snapped: bool) -> float | None:
        """Return the next position to evaluate, or None if the search has ended."""
        root, last = self.estimate_root(), self.points[-1]
        is_exhausted = len(self.points) - 2 >= _MAX_STEPS or self.stalled_count > _MAX_STALLED_STEPS
        if is_exhausted or not math.isfinite(root):
            return None
        root = min(max(root, self.line.low), self.line.high)
        position = self._snap_exact_root(root)
        if position is None and is_snapped:
            position = snap_number(root, _SNAP_FRACTION * abs(root - last.position))
        position = self.line.clip_position(root if position is None else position)
        is_repeated = any(math.isclose(position, p.position, rel_tol=1e-13) for p in self.points)
        return None if is_repeated else position

    def propose_neighbours(self, target: Target) -> list[Sample | None]:
        """Return samples at the estimated position of each missing offset of `target`."""
        root = self.estimate_root()
        if not (self._slope and self.line.low <= root <= self.line.high):
            return []
        scale = 1 if target.is_integer else abs(self.threshold) or 1
        positions = set()
        for offset in target.missing_offsets:
            change = offset * scale / self._slope
            if self.line.is_integer:
                change = math.copysign(max(abs(change), 1), change)
            if abs(change) > _MIN_RELATIVE_CHANGE * abs(root):
                positions.add(self.line.clip_position(root + change))
        return [self.line.create_sample(position) for position in sorted(positions)]

    def add_point(self, position: float, entry: Entry | None) -> bool:
        """Record the result at `position`. Return False if it has no such evaluation."""
        if not entry or len(operands := entry.get_operands(self.key[0])) <= self.row_index:
            return False
        left, right = operands[self.row_index].tolist()
        min_distance = min(abs(point.difference) for point in self.points)
        self.stalled_count += abs(left - right) > _MIN_REDUCTION * min_distance
        self.points.append(Point(position, left - right))
        return math.isfinite(left - right)
