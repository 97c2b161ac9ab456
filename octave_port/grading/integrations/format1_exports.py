"""Recognise the zip archives that `export` wrote in format 1, which have no checksum."""

import io
import zipfile

from octave_port.grading.submissions.contents import ZIP_ERRORS

# Fixed by format 1, so they are not shared with the modules that write the current exports.
_PRACTICE_MEMBERS = {"contents.json"}
_AUTOGRADER_MEMBERS = {"run_autograder", "assignment.toml", "octave_port/__init__.py"}


def is_format_1_export(kind: str, content: bytes) -> bool:
    """Return whether `content` is an export of `kind` with no added or modified member.

    `export` gives each member the default timestamp. An archiver gives it the modification time.
    """
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members, comment = archive.infolist(), archive.comment
    except ZIP_ERRORS:
        return False
    other_names = {member.filename for member in members if not member.filename.endswith(".rec")}
    is_same_kind = (
        other_names == _PRACTICE_MEMBERS
        if kind == "practice"
        else other_names >= _AUTOGRADER_MEMBERS
    )
    return (
        is_same_kind
        and all(member.date_time == zipfile.ZipInfo().date_time for member in members)
        and not comment
    )
