"""The coverage of a verdict as text, for the terminal and for the HTML page."""

from collections.abc import Sequence

from octave_port.values.formatting import format_number
from octave_port.verification.coverage.model import Coverage, describe_gap

# More would not fit a line or two. The JSON report has them all.
_MAX_LISTED_GAPS, _MAX_LISTED_ITEMS = 2, 5


def format_coverage(coverage: Coverage) -> list[str]:
    """Return a summary of `coverage`, and a line for the unreached code if there is any."""
    clauses = [_format_sizes(coverage), _format_branches(coverage)]
    if coverage.is_exhaustive:
        clauses.insert(0, "exhaustive, every allowed input was tried")
    if count := coverage.targeted_cases:
        details = f"{coverage.targeted_identical} identical"
        if coverage.targeted_inconclusive:
            details += f", {coverage.targeted_inconclusive} inconclusive"
        clauses.append(f"{count} more targeted case{'s' * (count > 1)} ({details})")
    sentences = [f"Coverage: {'; '.join(filter(None, clauses))}."]
    if coverage.limit:
        sentences.append(coverage.limit)
        if coverage.branches and coverage.branches.branch_count:
            sentences.append("A branch may have been reached only by a dropped case.")
    if coverage.untried_numbers:
        numbers = _join_items(list(map(format_number, coverage.untried_numbers)))
        sentences.append(f"The recording did not try the port's numbers {numbers}.")
    lines = [" ".join(sentences)]
    if coverage.branches and coverage.unreached:
        scope = " in a sample of the cases" if coverage.branches.is_sampled else ""
        # A branch and its condition share a line, and one description serves for both.
        by_line = list({(gap.file, gap.line): gap for gap in coverage.unreached}.values())
        gaps = "; ".join(map(describe_gap, by_line[:_MAX_LISTED_GAPS]))
        if others := [f"{gap.file}:{gap.line}" for gap in by_line[_MAX_LISTED_GAPS:]]:
            gaps += f"; also {_join_items(others)}"
        lines.append(f"Not reached{scope}: {gaps}.")
    return lines


def _join_items(items: Sequence[str]) -> str:
    omitted_count = len(items) - _MAX_LISTED_ITEMS
    return ", ".join(items[:_MAX_LISTED_ITEMS]) + f" and {omitted_count} more" * (omitted_count > 0)


def _format_sizes(coverage: Coverage) -> str:
    sizes = coverage.largest_sizes
    if coverage.largest_size <= 1 and not sizes:
        return "scalar inputs" if coverage.largest_size else ""
    details = ", ".join(f"{name} up to {size}" for name, size in sizes.items())
    return f"largest size {coverage.largest_size}" + (f" ({details})" if len(sizes) > 1 else "")


def _format_branches(coverage: Coverage) -> str:
    if not (branches := coverage.branches):
        return "branches not measured"
    reached_count, count = branches.reached_branch_count, branches.branch_count
    if branches.unmeasured_files and not (count or branches.side_count):
        return f"branches not measured in {', '.join(branches.unmeasured_files)}"
    text = "no branches"
    if count:
        text = f"{reached_count} of {count} branches reached ({100 * reached_count // count}%)"
    if branches.reached_side_count < branches.side_count:
        text += f", {branches.reached_side_count} of {branches.side_count} sides of conditions"
    if branches.unmeasured_files:
        text += f", not measured in {', '.join(branches.unmeasured_files)}"
    return text
