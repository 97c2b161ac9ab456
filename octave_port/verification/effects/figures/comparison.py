"""Compare the figures of a port with those of the reference."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from octave_port.execution.drivers.figures.scene import Flag
from octave_port.execution.drivers.figures.series import Kind, Visibility
from octave_port.execution.effects.model import Effects
from octave_port.verification.effects.figures.axes_comparison import (
    ItemPair,
    compare_axes,
    find_swapped_axes,
)
from octave_port.verification.effects.figures.differences import describe_difference
from octave_port.verification.effects.figures.items import Item, list_items
from octave_port.verification.effects.figures.labels import describe_legend_difference
from octave_port.verification.effects.figures.matching import Matcher, Pair
from octave_port.verification.effects.figures.series_comparison import compare_series
from octave_port.verification.effects.findings import EffectKind, Finding, Status
from octave_port.verification.effects.judge import Judge, Leaves


def list_leaves(effects: Effects) -> Leaves:
    return {
        f"{item.key}:{name}": values
        for item in list_items(effects.axes)
        for name, values in item.series.data.items()
    }


def compare_figures(expected: Effects, actual: Effects, judge: Judge) -> list[Finding]:
    """Return findings for each series of `expected`, for its axes, and for extra series."""
    all_items = list_items(expected.axes)
    items = [item for item in all_items if item.series.kind is not Kind.OTHER]
    matcher = Matcher(items, list_items(actual.axes), judge)
    matcher.discard_unmodelled(len(all_items) - len(items))
    matcher.match_series()
    is_truncated = any(axes.is_truncated for axes in actual.axes)
    omits_frames = any(Flag.OMITS_FRAMES in axes.flags for axes in actual.axes)
    findings: list[Finding] = []
    axes_pairs: dict[object, ItemPair] = {}
    # The axes whose counterpart is known from data that agree.
    identified: set[object] = set()
    for item in items:
        pair = matcher.pairs.get(item)
        if not pair:
            is_final = item.series.visibility is Visibility.FINAL
            is_past_limit = is_truncated or (omits_frames and not is_final)
            findings.append(_describe_missing(item, judge, is_past_limit))
            continue
        findings += _judge_pair(item, pair, judge)
        if item.series.is_shown and pair.result and pair.result.is_partly_compared:
            identified.add((item.axes, item.series.view))
        # The port's axes may have gone on to show a later plot, with another scale.
        if not pair.is_misplaced and (
            item.series.is_shown or not matcher.is_owned(pair.actual.axes)
        ):
            axes_pairs.setdefault((item.axes, item.series.view), (item, pair.actual))
    for axes_pair in axes_pairs.values():
        findings += compare_axes(axes_pair)
    findings += find_swapped_axes([pair for key, pair in axes_pairs.items() if key in identified])
    findings += [
        Finding(
            EffectKind.FIGURE,
            Status.NOTE,
            f"the port's {item.name}",
            count=0,
            port_location=item.series.location,
            message="the reference does not draw it",
        )
        for item in matcher.list_unused()
        if item.series.kind is not Kind.OTHER
    ]
    return _merge_findings(findings)


def _describe_missing(item: Item, judge: Judge, is_past_limit: bool) -> Finding:
    finding = Finding(EffectKind.FIGURE, Status.NOT_COMPARED, item.name, 0, item.series.location)
    reasons = (judge.describe_instability(f"{item.key}:{name}") for name in item.series.data)
    if item.series.visibility is Visibility.FRAME:
        return replace(finding, message="it is a frame of an animation, which the port omits")
    if item.series.visibility is Visibility.OVERWRITTEN:
        return replace(finding, message="it is overwritten unseen, and the port omits it")
    if is_past_limit:
        return replace(finding, message="the port's series are past the limit")
    if reason := next(filter(None, reasons), None):
        return replace(finding, message=reason)
    return replace(finding, status=Status.DIFFERS, message="the port does not draw it")


def _judge_pair(item: Item, pair: Pair, judge: Judge) -> Iterator[Finding]:
    actual = pair.actual
    result = pair.result or compare_series(item, actual, judge)
    finding = Finding(
        EffectKind.FIGURE,
        result.status,
        item.name,
        1,
        item.series.location,
        actual.series.location,
        result.message,
        result.relative_error,
    )
    is_erased = item.series.is_shown and actual.series.visibility is Visibility.OVERWRITTEN
    erased_message = "the port erases it before it is shown"
    if result.difference:
        message, cause = describe_difference(*result.difference)
        yield replace(finding, message=message, cause=cause)
    elif result.status is Status.DIFFERS:
        yield finding
    elif pair.is_misplaced:
        message = f"the port draws it in its {actual.axes_name}, which stands for other axes"
        yield replace(finding, status=Status.DIFFERS, message=message)
    elif is_erased and item.series.visibility is Visibility.FINAL:
        yield replace(finding, status=Status.DIFFERS, message=erased_message)
    elif result.status is Status.NOT_COMPARED and result.is_partly_compared:
        yield replace(finding, status=Status.AGREES, message="")
        yield replace(finding, count=0)
    else:
        yield finding
    if result.status is not Status.DIFFERS and item.series.is_shown:
        notes = [result.note, describe_legend_difference(item, actual)]
        if is_erased and item.series.visibility is Visibility.SHOWN:
            notes.append(erased_message)
        for note in filter(None, notes):
            yield replace(finding, status=Status.NOTE, count=0, message=note, relative_error=0.0)


def _merge_findings(findings: Iterable[Finding]) -> list[Finding]:
    """Return the first of the findings with one status and the same statements, with their count.

    A statement in a loop would otherwise give thousands. Distinct notes stay apart.
    """
    merged: dict[object, Finding] = {}
    for finding in findings:
        lines = finding.reference_location, finding.port_location
        note = finding.message if finding.status is Status.NOTE else None
        key = finding.status, lines if any(lines) else finding.name, bool(finding.count), note
        if first := merged.get(key):
            error = max(first.relative_error, finding.relative_error)
            finding = replace(first, count=first.count + finding.count, relative_error=error)
        merged[key] = finding
    return list(merged.values())
