"""Enter grades in one column of the sheet that the instructor exported from Canvas or Moodle."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from octave_port.errors import InputError
from octave_port.grading.integrations.gradebook_sheet import GradebookSheet
from octave_port.grading.integrations.roster import Roster, get_user_id, normalize_name
from octave_port.grading.submissions.downloads import Submission

_CANVAS_ASSIGNMENT_COLUMN = re.compile(r"(.*) \(\d+\)")
_CANVAS_TOTAL_COLUMN = re.compile(r"(current|final|override) (score|points|grade)( \(.*\))?$")
# Canvas's values for a student who is excused from the assignment, or was not assigned it.
_EXCUSED_VALUES = ("ex", "excused", "n/a")
_BLANK_VALUES = ("", "-")
# Of the conflicting maximums in a sheet, the number that a one-line error message quotes.
_MAX_QUOTED_CELLS = 5


@dataclass(frozen=True)
class Grade:
    """The total of one submission. It is not final if `needs_review`."""

    id: str
    platform_id: str | None
    score: float
    max_score: float
    needs_review: bool


@dataclass
class GradebookUpdate:
    """The path of a filled copy, and the submissions to check before importing it."""

    path: Path
    column_name: str
    max_points: float
    entered_count: int = 0
    # Not entered, since they match no row, or a row that another submission matches too.
    unmatched_ids: list[str] = field(default_factory=list)
    # Entered in place of a different grade.
    replaced_ids: list[str] = field(default_factory=list)
    # Not entered, since the sheet excuses them.
    excused_ids: list[str] = field(default_factory=list)
    # Not entered, since they contain no file.
    empty_ids: list[str] = field(default_factory=list)


class Gradebook:
    """A sheet and its grade column, validated on construction so that errors precede grading."""

    def __init__(self, path: Path, column_name: str | None) -> None:
        self._sheet = sheet = GradebookSheet(path)
        if sheet.platform == "Moodle" and "scale" in sheet.keys:
            raise InputError(f"{path} is graded on a scale of words; set the assignment to points")
        self._column_index = self._find_column(column_name)
        self._column_name = sheet.header[self._column_index]
        self._validate_rows()
        self._max_points, self._decimal_mark = self._find_max_points()
        self.roster = Roster(sheet.records, sheet.platform)

    def validate_platform(self, submissions: Iterable[Submission]) -> None:
        """Reject another platform's download, whose numbers identify other students."""
        sheet = self._sheet
        for submission in submissions:
            if submission.platform not in (None, sheet.platform):
                raise InputError(
                    f"{sheet.path} is from {sheet.platform}, but the submission {submission.id} "
                    f"is named as in a {submission.platform} download. Use a sheet from "
                    f"{submission.platform}, or name the submission by login or email address"
                )

    def write_grades(
        self, grades: Iterable[Grade], output_directory: Path, empty_ids: Collection[str] = ()
    ) -> GradebookUpdate:
        """Write a copy of the sheet with the final `grades`, except those of `empty_ids`.

        Return the path of the copy in `output_directory`, and what was not entered or was replaced.
        """
        grades_by_row, unmatched_ids = self._match_rows(
            grade for grade in grades if grade.id not in empty_ids
        )
        update = GradebookUpdate(
            output_directory / "gradebook.csv",
            self._column_name,
            self._max_points,
            unmatched_ids=unmatched_ids,
            empty_ids=sorted(empty_ids),
        )
        for index, grade in grades_by_row.items():
            if not grade.needs_review:
                self._enter_grade(grade, self._sheet.body[index], update)
        update.path = self._sheet.write_copy(update.path)
        return update

    def _find_column(self, requested_name: str | None) -> int:
        """Return the index of the column `requested_name`, or with None of the only assignment."""
        path, header, keys = self._sheet.path, self._sheet.header, self._sheet.keys
        titles = {
            index: normalize_name(match[1])
            for index, name in enumerate(header)
            if (match := _CANVAS_ASSIGNMENT_COLUMN.fullmatch(name))
            # A total ends with its grading period's title, which can be a number.
            and not _CANVAS_TOTAL_COLUMN.search(keys[index])
        }
        if self._sheet.platform == "Moodle":
            candidates = [index for index, key in enumerate(keys) if key == "grade"]
        elif requested_name is None:
            candidates = list(titles)
        else:
            # A column that the instructor added becomes a new assignment; totals are read-only.
            indices = {*titles, *range(keys.index("section") + 1, len(keys))}
            candidates = [
                index for index in indices if not _CANVAS_TOTAL_COLUMN.search(keys[index])
            ]
        matches = [
            index
            for index in candidates
            if requested_name is None
            or normalize_name(requested_name) in (keys[index], titles.get(index))
        ]
        if len(matches) == 1:
            return matches[0]
        if len({keys[index] for index in matches}) == 1:
            name = header[matches[0]]
            raise InputError(f"{path} has {len(matches)} columns named {name!r}; keep one")
        names = ", ".join(repr(header[index]) for index in titles or candidates) or "none"
        raise InputError(f"Name one column of {path} with --column. Its assignments: {names}")

    def _validate_rows(self) -> None:
        """Reject a student's row whose cells are shifted, or whose grade is not in points."""
        sheet = self._sheet
        for index, row in enumerate(sheet.body):
            if not get_user_id(sheet.records[index], sheet.platform):
                continue
            location = f"{sheet.path}, row {sheet.first_row_number + index},"
            if len(row) > len(sheet.header):
                raise InputError(
                    f"{location} has {len(row)} cells, but the header has {len(sheet.header)}. "
                    "Export the sheet again"
                )
            cell = self._get_grade_cell(row)
            is_number = _parse_number(cell.removeprefix("-")) is not None
            if not is_number and cell.casefold() not in (*_BLANK_VALUES, *_EXCUSED_VALUES):
                raise InputError(
                    f"{location} has {cell!r} in {self._column_name!r}, which is not a "
                    "number of points. Set the assignment to points, or clear that cell"
                )

    def _find_max_points(self) -> tuple[float, str]:
        """Return the assignment's maximum points and the decimal mark in that cell."""
        sheet, column_name = self._sheet, self._column_name
        if sheet.platform == "Moodle":
            source = "column 'Maximum grade'"
            records = (record for record in sheet.records if get_user_id(record, "Moodle"))
            cells = {record.get("maximum grade", "") for record in records}
        else:
            source = "row 'Points Possible'"  # in any position, since the sheet may be sorted
            rows = (row for row in sheet.body if "points possible" in map(normalize_name, row))
            cells = set(map(self._get_grade_cell, rows))
        cells.discard("")
        if not cells:
            raise InputError(
                f"{sheet.path} does not say what {column_name!r} is out of. Enter that number in "
                f"the {source}, or export the sheet again"
            )
        cell, values = min(cells), set(map(_parse_number, cells))
        if len(values) > 1 or not (max_points := values.pop()):
            quoted_cells = " or ".join(map(repr, sorted(cells)[:_MAX_QUOTED_CELLS]))
            raise InputError(
                f"{sheet.path} has {column_name!r} out of {quoted_cells}, not of one number above 0"
            )
        # Canvas writes two decimals. Moodle writes up to five, and never groups thousands.
        if sheet.platform == "Canvas" and re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", cell):
            raise InputError(
                f"{sheet.path} has {column_name!r} out of {cell!r}, which can be {max_points:g} or "
                f"{max_points * 1000:g}. Write it with two decimals in the {source}"
            )
        return max_points, "," if re.search(r",\d+$", cell) else "."

    def _get_grade_cell(self, row: list[str]) -> str:
        return row[self._column_index].strip() if self._column_index < len(row) else ""

    def _match_rows(self, grades: Iterable[Grade]) -> tuple[dict[int, Grade], list[str]]:
        """Return the grade for each row index, and the ids that have no row or share one."""
        candidates_by_row, unmatched_ids = defaultdict(list), []
        for grade in grades:
            if not (indices := self.roster.find_rows(grade.id, grade.platform_id)):
                unmatched_ids.append(grade.id)
            for index in sorted(indices):
                candidates_by_row[index].append(grade)
        grades_by_row = {}
        for index, candidates in candidates_by_row.items():
            if len(candidates) == 1:
                grades_by_row[index] = candidates[0]
            else:
                unmatched_ids += [grade.id for grade in candidates]
        return grades_by_row, list(dict.fromkeys(unmatched_ids))

    def _enter_grade(self, grade: Grade, row: list[str], update: GradebookUpdate) -> None:
        """Set the grade cell of `row`, scaled to the sheet's maximum, and log it in `update`."""
        previous_cell = self._get_grade_cell(row)
        if previous_cell.casefold() in _EXCUSED_VALUES:
            update.excused_ids.append(grade.id)
            return
        points = f"{grade.score / grade.max_score * self._max_points:.2f}"
        row += [""] * (len(self._sheet.header) - len(row))
        row[self._column_index] = points.replace(".", self._decimal_mark)
        update.entered_count += 1
        if previous_cell not in _BLANK_VALUES and _parse_number(previous_cell) != float(points):
            update.replaced_ids.append(grade.id)


def _parse_number(cell: str) -> float | None:
    """Return the unsigned number in `cell`, such as 1,000.00 or 1.000,00, or None if it has none.

    Both platforms write decimals, so the last separator is the decimal mark.
    """
    if not (match := re.fullmatch(r"(\d+(?:[.,\s]\d{3})+(?=[.,])|\d+)(?:[.,](\d+))?", cell)):
        return None
    return float(re.sub(r"\D", "", match[1]) + "." + (match[2] or "0"))
