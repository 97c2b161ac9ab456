"""Find the gradebook rows that a submission belongs to."""

import html
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from octave_port.grading.submissions.platform_names import Platform

# The columns whose values a submission without a platform id may be named by.
_NAME_COLUMNS = [
    "sis user id",
    "sis login id",
    "student",
    "id number",
    "email address",
    "full name",
]
# The characters that Moodle's clean_filename removes.
_MOODLE_REMOVED_CHARACTERS = re.compile(r"""[\x00-\x1f\x7f&<>"`|':\\/]""")


class Roster:
    """An index of `records`, each a row of the sheet keyed by normalised column name."""

    def __init__(self, records: Sequence[Mapping[str, str]], platform: Platform) -> None:
        self._records, self._platform = records, platform
        self._rows_by_id: dict[str, set[int]] = defaultdict(set)
        self._rows_by_name: dict[str, set[int]] = defaultdict(set)
        self._rows_by_group: dict[str, set[int]] = defaultdict(set)
        for index, record in enumerate(records):
            if not (user_id := get_user_id(record, platform)):
                continue
            self._rows_by_id[user_id].add(index)
            for name in _list_names(record):
                self._rows_by_name[normalize_name(name)].add(index)
            if platform == "Canvas":
                self._rows_by_name[user_id].add(index)
            elif group := record.get("group"):
                for directory_name in _list_moodle_file_names(group):
                    self._rows_by_group[directory_name].add(index)
        self.user_ids = frozenset(self._rows_by_id)

    def find_rows(self, submission_id: str, platform_id: str | None) -> set[int]:
        """Return the index of the student's row, or those of a group; none if that is ambiguous."""
        if not platform_id:
            rows = self._rows_by_name.get(normalize_name(submission_id), set())
            return rows if len(rows) == 1 else set()
        rows = self._rows_by_id.get(platform_id, set())
        if len(rows) != 1:
            rows = set()
        if self._platform == "Canvas":
            return rows
        # A group's directory has the group's id, which is not in the sheet and can equal a
        # participant's. So the name has to agree too.
        name = _normalize_spelling(submission_id.removesuffix(f"_{platform_id}"))
        if name in self._rows_by_group:
            return self._find_group_members(name)
        return {index for index in rows if _is_participant_name(name, self._records[index])}

    def _find_group_members(self, directory_name: str) -> set[int]:
        """Return the members' rows that have a submission; none if two groups have the name."""
        rows = {
            index
            for index in self._rows_by_group[directory_name]
            if not normalize_name(self._records[index].get("status", "")).startswith(
                "no submission"
            )
        }
        return rows if len({self._records[index]["group"] for index in rows}) == 1 else set()


def get_user_id(record: Mapping[str, str], platform: Platform) -> str:
    """Return the student's number on `platform`, or "" if the row is not a student's."""
    if platform == "Moodle":
        return re.sub(r"^\D*", "", record.get("identifier", ""))
    return record.get("id", "").removesuffix(".0")


def normalize_name(text: str) -> str:
    """Return `text` in NFC and case-folded, with each run of whitespace as one space."""
    return _normalize_spelling(text).casefold()


def _normalize_spelling(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def _list_names(record: Mapping[str, str]) -> Iterator[str]:
    """Yield each name that can identify the student in `record`, such as an email's user part."""
    for column in _NAME_COLUMNS:
        if name := record.get(column):
            yield from (name, name.partition("@")[0])
    last_name, _, first_name = record.get("student", "").partition(",")
    yield f"{record.get('firstname', first_name)} {record.get('lastname', last_name)}"


def _list_moodle_file_names(name: str) -> set[str]:
    """Return how `name` appears in a download. Recent versions escape it as HTML first."""
    name = html.unescape(name)
    return {
        _normalize_spelling(_MOODLE_REMOVED_CHARACTERS.sub("", spelling.replace("_", " ")))
        for spelling in (name, html.escape(name, quote=False))
    }


def _is_participant_name(name: str, record: Mapping[str, str]) -> bool:
    """Return whether a download's directory `name` can be that of the participant in `record`."""
    group, full_name = record.get("group", ""), record.get("full name", "")
    # With anonymous submissions the name is "Participant". Older versions put the group first.
    if name == "Participant" or any(
        name in _list_moodle_file_names(spelling)
        for spelling in (full_name, f"{group}-{full_name}", f"{group}-Participant")
    ):
        return True
    # Sites vary the order of names, and re-saving or re-zipping can garble non-ASCII letters.
    tokens = re.findall(r"[a-z0-9]+", normalize_name(full_name))
    if tokens:
        return all(token in name.casefold() for token in tokens)
    return not group and not (full_name and name.isascii())
