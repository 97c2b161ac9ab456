"""Read a Canvas or Moodle CSV export, and write it back in the same dialect and encoding."""

import csv
import io
import stat
from collections.abc import Collection
from pathlib import Path

from octave_port.errors import InputError
from octave_port.files import write_numbered
from octave_port.grading import limits
from octave_port.grading.integrations.roster import normalize_name
from octave_port.grading.submissions.platform_names import Platform

_BYTE_ORDER_MARK = "\ufeff"
_DELIMITERS = ",;\t"
# The header is searched for in this many rows, since an instructor may add notes above it.
_MAX_HEADER_SEARCH_ROWS = 20


class GradebookSheet:
    """The cells of the sheet at `path`. `write_copy` includes any change to the rows of `body`."""

    def __init__(self, path: Path) -> None:
        if path.stat().st_size > limits.MAX_GRADEBOOK_BYTES:
            raise InputError(f"{path} is larger than {limits.MAX_GRADEBOOK_BYTES // limits.MB} MB")
        self.path = path
        # Bytes that are not UTF-8 are written back unchanged.
        text = path.read_bytes().decode(errors="surrogateescape")
        self._prefix = _BYTE_ORDER_MARK if text.startswith(_BYTE_ORDER_MARK) else ""
        self._newline = "\r\n" if "\r\n" in text else "\n"
        self._delimiter, self._rows, header_index = self._parse_csv(text.removeprefix(self._prefix))
        self.header = [cell.strip() for cell in self._rows[header_index]]
        # The normalised column names.
        self.keys = [normalize_name(cell) for cell in self.header]
        self.body = self._rows[header_index + 1 :]
        # The 1-based number that a spreadsheet shows for `body[0]`.
        self.first_row_number = header_index + 2
        # For each row of `body`, its stripped cells by key.
        self.records = [
            dict(zip(self.keys, map(str.strip, row), strict=False)) for row in self.body
        ]
        self.platform: Platform = "Moodle" if _is_moodle_header(self.keys) else "Canvas"

    def write_copy(self, path: Path) -> Path:
        """Write the rows to `path`, or to a numbered variant if it is taken, and return that path.

        The copy gets the permissions of the sheet, or else of `path`, if that file is private.
        """
        buffer = io.StringIO()
        writer = csv.writer(buffer, delimiter=self._delimiter, lineterminator=self._newline)
        writer.writerows(self._rows)
        content = (self._prefix + buffer.getvalue()).encode(errors="surrogateescape")
        private_paths = (
            source
            for source in (self.path, path)
            if source.is_file() and not source.stat().st_mode & stat.S_IROTH
        )
        return write_numbered(path, content, permissions_from=next(private_paths, None))

    def _parse_csv(self, text: str) -> tuple[str, list[list[str]], int]:
        """Return the delimiter, the rows and the index of the header."""
        csv.field_size_limit(limits.MAX_GRADEBOOK_BYTES)  # Moodle puts online text in one cell
        for delimiter in _DELIMITERS:
            rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))
            for index, row in enumerate(rows[:_MAX_HEADER_SEARCH_ROWS]):
                keys = set(map(normalize_name, row))
                if _is_moodle_header(keys) or _is_canvas_header(keys):
                    return delimiter, rows, index
        raise InputError(
            f"{self.path} is neither a Canvas gradebook (columns Student, ID, Section) nor a "
            "Moodle grading worksheet (columns Identifier, Grade). Export it again, in English, "
            "as CSV in UTF-8."
        )


def _is_moodle_header(keys: Collection[str]) -> bool:
    return "identifier" in keys and "grade" in keys


def _is_canvas_header(keys: Collection[str]) -> bool:
    return "id" in keys and "section" in keys
