"""Read the struct that `octave_port_end_run.m` returns, which is untrusted data."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

from octave_port.values.model import OVERSIZED_SUFFIX, CharArray, Opaque, Value

# Of the variables that instrumented code assigns.
_OWN_PREFIX = "octave_port_"


class Segment(NamedTuple):
    """The output of one execution of a statement."""

    text: str
    site: int
    is_prompt: bool


class Failure(NamedTuple):
    identifier: str
    message: str
    site: int
    # The file and line of each frame, innermost first.
    stack: list[tuple[str, int]]


class FileRecord(NamedTuple):
    # The absolute name that the file would have outside the job.
    name: str
    site: int
    content: bytes | None
    variables: dict[str, Value] | None


@dataclass(frozen=True)
class RunRecord:
    failure: Failure | None
    segments: list[Segment]
    # The channel, the site and the values of each event.
    events: list[tuple[str, int, tuple[Value, ...]]]
    variables: dict[str, Value]
    files: list[FileRecord]
    draws: Value
    has_read_clock: bool
    job_directory: str
    # The directory in the job that stands for the root of the file system.
    root: str


def read_record(value: Any) -> RunRecord:
    """Return the record in `value`. Raise ValueError if it has another layout."""
    try:
        fields = _get_fields(value)
        return RunRecord(
            _read_failure(_get_fields(fields["failure"])),
            list(_read_segments(fields["output"].codes.tobytes(), *fields["segments"].tolist())),
            [_read_event(*event.items) for event in fields["events"].items],
            _read_variables(fields["variables"]),
            [_read_file(*row) for row in _list_rows(fields["files"])],
            fields["draws"],
            bool(fields["has_read_clock"].item()),
            fields["job_directory"].text,
            fields["root"].text,
        )
    except (AttributeError, LookupError, OverflowError, TypeError) as error:
        raise ValueError(str(error)) from None


def _get_fields(struct: Any) -> dict[str, Any]:
    return {name: value for name, (value,) in struct.fields.items()}


def _list_rows(table: Any) -> list[tuple[Any, ...]]:
    row_count = table.shape[0]
    return [table.items[index::row_count] for index in range(row_count)]


def _read_failure(fields: dict[str, Any]) -> Failure | None:
    if not fields["has_failed"].item():
        return None
    files = [name.text for name in fields["files"].items]
    stack = list(zip(files, map(int, fields["lines"].ravel()), strict=True))
    site = int(fields["site"].item())
    return Failure(fields["identifier"].text, fields["message"].text, site, stack)


def _read_segments(output: bytes, ends: list[float], sites: list[float]) -> Iterator[Segment]:
    for (start, end), site in zip(pairwise([0, *map(int, ends)]), sites, strict=True):
        if content := output[abs(start) : abs(end)]:
            yield Segment(content.decode(errors="replace"), int(site), is_prompt=end < 0)


def _read_event(channel: Any, site: Any, *values: Value) -> tuple[str, int, tuple[Value, ...]]:
    return channel.text, int(site.item()), values


def _read_variables(table: Any) -> dict[str, Value]:
    return {
        name.text: Opaque(value.text + OVERSIZED_SUFFIX) if is_omitted.item() else value
        for name, value, is_omitted in _list_rows(table)
        if not name.text.startswith(_OWN_PREFIX)
    }


def _read_file(name: Any, site: Any, content: Any, variables: Any) -> FileRecord:
    return FileRecord(
        name.text,
        int(site.item()),
        content.codes.tobytes() if isinstance(content, CharArray) else None,
        _read_variables(variables) if variables.shape[1] else None,
    )
