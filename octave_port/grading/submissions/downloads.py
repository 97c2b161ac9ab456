"""Group the files of a directory or a platform's download into one submission per student."""

import zipfile
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from octave_port.errors import InputError
from octave_port.grading import limits
from octave_port.grading.submissions.contents import (
    SUPERSEDED_DIRECTORY_NAME,
    ZIP_ERRORS,
    FileEntry,
    SubmissionContents,
    escape_unprintable,
    list_disk_entries,
    list_zip_entries,
    read_submission_contents,
)
from octave_port.grading.submissions.file_types import is_ignored_name
from octave_port.grading.submissions.platform_names import (
    Platform,
    UploadName,
    is_canvas_download,
    is_moodle_name,
    parse_upload_name,
)


@dataclass(frozen=True)
class _Upload:
    """A top-level file or directory of a download. Its files are listed only when it is graded."""

    name: str
    is_directory: bool
    # The path of each entry starts with `name`.
    list_entries: Callable[[], Iterable[FileEntry]]


@dataclass
class Submission:
    """The uploads of one student or group."""

    id: str
    # The student's number on Canvas or Moodle.
    platform_id: str | None = None
    # By the name under which the student uploaded each.
    uploads: dict[str, _Upload] = field(default_factory=dict)
    # The platform whose download this is from.
    platform: Platform | None = None

    def read_contents(self) -> SubmissionContents:
        """Return the files of every upload."""
        return read_submission_contents(self._list_entries())

    def _list_entries(self) -> Iterator[FileEntry]:
        """Yield each file under its upload's original name. A sole directory's name is omitted."""
        for original_name, upload in sorted(self.uploads.items()):
            is_root = upload.is_directory and len(self.uploads) == 1
            for entry in upload.list_entries():
                inner_parts = entry.path.parts[1:]
                if is_root and inner_parts:
                    yield entry.replace_path(*inner_parts)
                else:
                    yield entry.replace_path(original_name, *inner_parts)


@dataclass(frozen=True)
class SubmissionSet:
    """The submissions of a class."""

    # Sorted by id.
    submissions: list[Submission]
    # Top-level files that are not part of any submission.
    ignored_names: list[str]


@contextmanager
def open_submission_set(
    path: Path, excluded_paths: Iterable[Path] = (), user_ids: Collection[str] = ()
) -> Iterator[SubmissionSet]:
    """Yield the submissions in the directory or zip `path`, which can be read inside the block.

    `user_ids`, from a gradebook, resolve ambiguous Canvas file names.
    """
    if path.is_dir():
        resolved_exclusions = {excluded_path.resolve() for excluded_path in excluded_paths}
        uploads = [
            _create_disk_upload(child)
            for child in path.resolve().iterdir()
            if child not in resolved_exclusions and not is_ignored_name(child.name)
        ]
        yield _group_uploads(path, uploads, user_ids)
    else:
        with _open_download(path) as archive:
            yield _group_uploads(path, _list_zip_uploads(path, archive), user_ids)


def create_single_submission(path: Path) -> Submission:
    """Return the submission that consists of the directory, file or zip `path`."""
    _validate_exists(path)
    upload = _create_disk_upload(path.resolve())
    return Submission(upload.name, uploads={upload.name: upload})


def _validate_exists(path: Path) -> None:
    if not path.exists():
        raise InputError(f"{path} does not exist")


def _create_disk_upload(path: Path) -> _Upload:
    return _Upload(escape_unprintable(path.name), path.is_dir(), partial(list_disk_entries, path))


def _open_download(path: Path) -> zipfile.ZipFile:
    _validate_exists(path)
    try:
        return zipfile.ZipFile(path)
    except ZIP_ERRORS:
        raise InputError(
            f"{path} is neither a folder nor a readable zip. Give a folder with one subfolder, "
            "file or zip per student, or a Canvas or Moodle download."
        ) from None


def _list_zip_uploads(path: Path, archive: zipfile.ZipFile) -> list[_Upload]:
    if len(archive.infolist()) > limits.MAX_FILES_IN_DOWNLOAD:
        raise InputError(f"{path} has over {limits.MAX_FILES_IN_DOWNLOAD:,} files; split it")
    uploads = _group_entries(list_zip_entries(archive))
    # Zipping the directory of a class puts the uploads one level down.
    if len(uploads) == 1 and uploads[0].is_directory and not is_moodle_name(uploads[0].name):
        entries = uploads[0].list_entries()
        return _group_entries(entry.replace_path(*entry.path.parts[1:]) for entry in entries)
    return uploads


def _group_entries(entries: Iterable[FileEntry]) -> list[_Upload]:
    """Return an upload for each first path component of `entries`."""
    groups: dict[tuple[str, bool], list[FileEntry]] = {}
    for entry in entries:
        groups.setdefault((entry.path.parts[0], len(entry.path.parts) > 1), []).append(entry)
    return [
        _Upload(name, is_directory, group.copy) for (name, is_directory), group in groups.items()
    ]


def _group_uploads(path: Path, uploads: list[_Upload], user_ids: Collection[str]) -> SubmissionSet:
    """Return `uploads` by student. Of two with the same original name, the later one keeps it."""
    file_names = (upload.name for upload in uploads if not upload.is_directory)
    is_canvas = is_canvas_download(file_names, user_ids)
    parsed_uploads: list[tuple[UploadName, _Upload]] = []
    ignored_names = []
    for upload in sorted(uploads, key=lambda upload: upload.name):
        if upload_name := parse_upload_name(
            upload.name, is_directory=upload.is_directory, is_canvas=is_canvas, user_ids=user_ids
        ):
            parsed_uploads.append((upload_name, upload))
        else:
            ignored_names.append(upload.name)
    submissions: dict[str, Submission] = {}
    for upload_name, upload in sorted(parsed_uploads, key=lambda pair: -pair[0].attachment_id):
        submission_id, platform_id, name, attachment_id, platform = upload_name
        submission = submissions.setdefault(
            submission_id, Submission(submission_id, platform_id, platform=platform)
        )
        if name in submission.uploads:
            name = f"{SUPERSEDED_DIRECTORY_NAME}/{attachment_id}/{name}"
        submission.uploads[name] = upload
    if not submissions:
        raise InputError(f"{path} holds no submissions: no subfolder, zip, .m, .py or .ipynb file")
    if len(submissions) > limits.MAX_SUBMISSIONS:
        raise InputError(f"{path} has over {limits.MAX_SUBMISSIONS:,} submissions; split it")
    return SubmissionSet([submissions[key] for key in sorted(submissions)], ignored_names)
