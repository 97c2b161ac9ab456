"""Parse the name of a top-level file or directory of a download, to find whose upload it is."""

import re
from collections.abc import Collection, Iterable
from pathlib import PurePosixPath
from typing import Literal, NamedTuple, TypeAlias

from octave_port.errors import InputError
from octave_port.grading.submissions.file_types import (
    DOCUMENT_SUFFIXES,
    MAX_BYTES_BY_SUFFIX,
    UNSUPPORTED_ARCHIVE_SUFFIXES,
    strip_added_suffix,
)

Platform: TypeAlias = Literal["Canvas", "Moodle"]

# What follows the user id: an attachment id and file name, or the page of an online submission.
_CANVAS_SUFFIX = r"(?:(?P<attachment>[0-9]{1,20})_(?P<file>.+)|(?P<page>(?:text|link)\.html))"
_CANVAS_NAME = re.compile(
    r"(?:(?:LATE_)?(?P<anonymous>anon_[A-Za-z0-9]+)"
    # Canvas retains Ruby's [[:word:]] characters of a name, which include combining marks. Any
    # non-ASCII character or escape is accepted, since a zip may not declare its names as UTF-8.
    r"|(?P<name>[\w\\\x80-\U0010ffff-]*?)_(?:LATE_|late_)?(?P<user>[0-9]+))"
    rf"_{_CANVAS_SUFFIX}"
)
# Canvas makes a repeated file name unique with a number, or from the eighth time with a UUID.
_CANVAS_UNIQUENESS_SUFFIX = re.compile(
    r"(?:-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|-\d{1,11})+(?=(?:\.\w+)+$)"
)
# The default group has no number. The first match counts, since a file name can contain another.
_MOODLE_NAME = re.compile(
    r"(?P<student>.+?(?:_(?P<user>[0-9]+))?)_assignsubmission_[a-z]+_?(?P<file>.*)"
)
# With no gradebook to decide, a number of up to this many digits is a group's, not a user id.
_MAX_GROUP_NUMBER_DIGITS = 2
_SUBMISSION_SUFFIXES = {*MAX_BYTES_BY_SUFFIX, *UNSUPPORTED_ARCHIVE_SUFFIXES, *DOCUMENT_SUFFIXES}


class UploadName(NamedTuple):
    """The fields of the name of an upload."""

    submission_id: str
    platform_id: str | None
    # The name under which the student uploaded it.
    original_name: str
    # Canvas's id, which is larger for a later upload. It is 0 for other sources.
    attachment_id: int = 0
    platform: Platform | None = None


def parse_upload_name(
    name: str, *, is_directory: bool, is_canvas: bool, user_ids: Collection[str]
) -> UploadName | None:
    """Return the fields of `name`, or None for a file that is not part of a submission.

    `is_canvas` enables Canvas's format, in which `user_ids` resolve ambiguous names.
    """
    if match := _MOODLE_NAME.fullmatch(name):
        return UploadName(match["student"], match["user"], match["file"] or name, platform="Moodle")
    if is_directory:
        return UploadName(name, None, name)
    if is_canvas and (match := _CANVAS_NAME.fullmatch(name)):
        return _parse_canvas_match(match, user_ids)
    path = strip_added_suffix(PurePosixPath(name))
    if path.suffix.lower() in _SUBMISSION_SUFFIXES:
        return UploadName(path.stem.removesuffix(".tar"), None, name)
    return None


def is_moodle_name(name: str) -> bool:
    """Return whether `name` has the format of an upload in a Moodle download."""
    return _MOODLE_NAME.fullmatch(name) is not None


def is_canvas_download(file_names: Iterable[str], user_ids: Collection[str]) -> bool:
    """Return whether any of `file_names` is to be parsed in Canvas's format.

    Files that share one attachment id, as ex1_2024_01_a.py and ex1_2024_01_b.py would, are not.
    """
    matches = filter(None, map(_CANVAS_NAME.fullmatch, file_names))
    upload_names = [_parse_canvas_match(match, user_ids) for match in matches]
    prefixes = [(name.submission_id, name.attachment_id) for name in upload_names]
    return len(prefixes) == 1 or len(set(prefixes)) > 1


def _parse_canvas_match(match: re.Match[str], user_ids: Collection[str]) -> UploadName:
    """Return the more plausible parse of a name such as `team_1_234_567_f.m`.

    It is from user 1 with the file `567_f.m`, or from user 234 for the group `team_1`.
    """
    user_id, suffix = match["user"], match
    submission_id = match["anonymous"] or f"{match['name']}_{user_id}"
    if user_id and match["file"] and (shifted := re.fullmatch(_CANVAS_SUFFIX, match["file"])):
        next_id = match["attachment"]
        if user_id in user_ids and next_id in user_ids:
            raise InputError(
                f"{match.string} can belong to Canvas user {user_id} or {next_id}. Rename it to "
                "NAME_USER_ATTACHMENT_FILE, with no number at the end of NAME or the start of FILE"
            )
        is_group_number = len(user_id) <= _MAX_GROUP_NUMBER_DIGITS < len(next_id)
        if user_id not in user_ids and (next_id in user_ids or is_group_number):
            submission_id, user_id, suffix = f"{submission_id}_{next_id}", next_id, shifted
    original_name = _CANVAS_UNIQUENESS_SUFFIX.sub("", suffix["file"] or suffix["page"])
    attachment_id = int(suffix["attachment"] or 0)
    return UploadName(submission_id, user_id, original_name, attachment_id, "Canvas")
