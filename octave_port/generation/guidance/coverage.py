"""The branch and condition coverage of a reference."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from octave_port.syntax.instrumentation.sites import Site


class UnreachedCode(NamedTuple):
    """A branch, or one side of a condition. `description` is a clause: "`x < 0` was never true"."""

    file: str
    line: int
    description: str
    kind: Literal["branch", "condition"]


@dataclass(frozen=True)
class BranchCoverage:
    """The counts exclude `unmeasured_files`, and the functions that cannot be called."""

    reached_branch_count: int = 0
    branch_count: int = 0
    # Each condition has two sides.
    reached_side_count: int = 0
    side_count: int = 0
    # In order of file and line.
    unreached: tuple[UnreachedCode, ...] = ()
    unmeasured_files: tuple[str, ...] = ()
    # Whether some of `unreached` may have been reached by a case that was not traced to its end.
    is_sampled: bool = False


def summarize_hits(
    site_hits: Sequence[tuple[Site, Sequence[bool]]],
    unmeasured_files: Sequence[str],
    *,
    is_sampled: bool,
) -> BranchCoverage:
    """Return the coverage of sites, each with whether its false and its true side were reached."""
    unreached = []
    for site, hits in site_hits:
        location = site.file_name, site.line
        if site.kind == "branch" and not hits[1]:
            unreached.append(UnreachedCode(*location, site.description, "branch"))
        elif site.kind == "condition":
            unreached += [
                UnreachedCode(*location, f"{site.description} was never {side}", "condition")
                for side, is_reached in zip(("false", "true"), hits, strict=True)
                if not is_reached
            ]
    branch_count = sum(site.kind == "branch" for site, _ in site_hits)
    side_count = 2 * sum(site.kind == "condition" for site, _ in site_hits)
    unreached_branch_count = sum(item.kind == "branch" for item in unreached)
    return BranchCoverage(
        branch_count - unreached_branch_count,
        branch_count,
        side_count - (len(unreached) - unreached_branch_count),
        side_count,
        tuple(sorted(unreached, key=lambda item: (item.file, item.line))),
        tuple(unmeasured_files),
        is_sampled and bool(unreached),
    )
