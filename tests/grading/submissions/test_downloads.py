"""Grouping a download into submissions, and reading their files within limits."""

import contextlib
import os
import random
import stat
import zipfile

import pytest

from octave_port.errors import InputError
from octave_port.grading import limits
from octave_port.grading.discovery.finder import DefinitionFinder
from octave_port.grading.submissions.contents import SubmissionContents
from octave_port.grading.submissions.downloads import open_submission_set
from tests.grading.solutions import EXAMPLES, write_files, zipped


def read_submissions(path):
    """Return the platform id and contents of each submission, by id."""
    with open_submission_set(path) as submission_set:
        return {
            submission.id: (submission.platform_id, submission.read_contents())
            for submission in submission_set.submissions
        }


def read_sources(path):
    """Return the platform id and the text of each code file, by submission id."""
    return {
        submission_id: (
            platform_id,
            {str(name): data.decode() for name, data in contents.files.items()},
        )
        for submission_id, (platform_id, contents) in read_submissions(path).items()
    }


@pytest.fixture(params=["directory", "zip", "zipped directory"])
def write_download(request, tmp_path):
    def write(files):
        if request.param == "directory":
            return write_files(tmp_path / "class", files)
        prefix = "class/" if request.param == "zipped directory" else ""
        archive = zipped({prefix + name: data for name, data in files.items()})
        return write_files(tmp_path, {"class.zip": archive}) / "class.zip"

    return write


def test_submission_is_a_directory_a_file_or_a_zip(write_download):
    files = {"a/x/f.m": "1", "a/data.txt": "", "b.py": "2", "学生.ZIP": zipped({"f.M": "3"})}
    ignored_files = {"__MACOSX/a/._f.m": "", "a/.git/f.m": "", "notes.txt": "", ".DS_Store": ""}
    assert read_sources(write_download(files | ignored_files)) == {
        "a": (None, {"x/f.m": "1"}),
        "b": (None, {"b.py": "2"}),
        "学生": (None, {"学生.ZIP/f.M": "3"}),
    }


def test_canvas_files_are_grouped_by_user_and_the_latest_upload_wins(write_download):
    files = {
        "studenta_101_9_cost.m": "old",
        "studenta_101_10_cost-1.m": "new",
        "studenta_101_11_my_2_3_helper.m": "helper",
        "studentb_LATE_102_12_work-2.py": "late",
        "anon_a1B2c_13_work.py": "anonymous",
        "studentc_103_link.html": "",
    }
    superseded_files = {"earlier uploads/9/cost.m": "old"}
    assert read_sources(write_download(files)) == {
        "studenta_101": ("101", {"cost.m": "new", "my_2_3_helper.m": "helper", **superseded_files}),
        "studentb_102": ("102", {"work.py": "late"}),
        "anon_a1B2c": (None, {"work.py": "anonymous"}),
        "studentc_103": ("103", {}),
    }


def test_dated_files_are_not_one_canvas_student(write_download):
    names = ["ex1_2024_10_a", "ex1_2024_10_b"]
    assert list(read_submissions(write_download({f"{name}.py": "" for name in names}))) == names


def test_moodle_names_are_parsed_with_and_without_directories(write_download):
    files = {
        "Student A_7_assignsubmission_file/f.m": "1",
        "Student B_8_assignsubmission_file_/f.m": "2",
        "Student C_9_assignsubmission_file_f.m": "3",
    }
    assert read_sources(write_download(files)) == {
        "Student A_7": ("7", {"f.m": "1"}),
        "Student B_8": ("8", {"f.m": "2"}),
        "Student C_9": ("9", {"f.m": "3"}),
    }


def test_links_and_zip_paths_do_not_escape_the_submission(tmp_path):
    private = write_files(tmp_path / "private", {"f.m": "private"})
    directory = write_files(
        tmp_path / "class" / "a", {"z.zip": zipped({"../../up.m": "", "/r.m": ""})}
    )
    (directory / "f.m").symlink_to(private / "f.m")
    (directory / "inner").symlink_to(private)
    (directory.parent / "b").symlink_to(private)
    os.mkfifo(directory / "pipe.m")
    with zipfile.ZipFile(directory / "z.zip", "a") as archive:
        link = zipfile.ZipInfo("link.m")
        link.external_attr = (stat.S_IFLNK | 0o777) << 16
        archive.writestr(link, str(private / "f.m"))
    contents_by_id = {
        student: contents for student, (_, contents) in read_submissions(directory.parent).items()
    }
    assert set(map(str, contents_by_id["a"].files)) == {"z.zip/up.m", "z.zip/r.m"}
    assert (
        len(contents_by_id["a"].read_errors),
        len(contents_by_id["b"].read_errors),
        contents_by_id["b"].files,
    ) == (4, 1, {})
    assert not list(tmp_path.rglob("up.m"))


def build_nested_zip(depth):
    return zipped({"inner.zip": build_nested_zip(depth - 1)} if depth else {"f.m": ""})


@pytest.mark.parametrize(
    ("build_zip", "message"),
    [
        (lambda: zipped({"f.m": bytes(limits.MAX_SOURCE_BYTES + 1)}), "larger than 1 MB"),
        (lambda: zipped({f"{n}.m": bytes(limits.MB) for n in range(5)}), "unpacks to over 4 MB"),
        (lambda: zipped(dict.fromkeys(map(str, range(limits.MAX_FILES)), "")), "over 5,000 files"),
        (lambda: build_nested_zip(limits.MAX_ZIP_NESTING), "inside 3 other zips"),
        (lambda: zipped({"f.m": "1"})[:-9], "cannot be read"),
        (lambda: zipped({"work.rar": ""}), "format"),
        (lambda: zipped({"work.mlx": zipped({"other.xml": ""})}), "not a live script"),
    ],
)
def test_oversized_or_damaged_file_is_reported(tmp_path, monkeypatch, build_zip, message):
    monkeypatch.setattr(limits, "MAX_SUBMISSION_BYTES", 4 * limits.MB)
    _, contents = read_submissions(write_files(tmp_path, {"a.zip": build_zip()}))["a"]
    assert not contents.files
    assert message in contents.read_errors[0]


def test_invalid_download_is_rejected(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_SUBMISSIONS", 1)
    write_files(tmp_path, {"none/notes.txt": "", "many/a.m": "", "many/b.m": ""})
    for name, message in [
        ("none", "no submissions"),
        ("many", "over 1"),
        ("many/a.m", "neither"),
        ("x", "exist"),
    ]:
        with pytest.raises(InputError, match=message):
            read_submissions(tmp_path / name)


def test_corrupted_code_and_zips_raise_no_unexpected_exception(tmp_path):
    rng = random.Random(1)
    samples = [path for path in (EXAMPLES / "submissions").iterdir() if path.is_file()]
    fragments = [
        b"'''",
        b'"',
        b"(",
        b"\n",
        b"%{\n",
        b"function ",
        b"def ",
        b"...",
        b"\\",
        b"\xff",
        b"\x0c",
    ]
    names = ["computeCost", "gradientDescent", "normalEqn"]

    def corrupt_bytes(content):
        for _ in range(rng.randint(1, 3)):
            offset = rng.randrange(len(content))
            content = (
                content[:offset]
                + rng.choice(fragments)
                + content[offset + rng.choice([0, 1, 30]) :]
            )
        return content

    found_count = 0
    for path in samples * 30:
        finder = DefinitionFinder(
            SubmissionContents({path: corrupt_bytes(path.read_bytes())}), names
        )
        found_count += sum(
            bool(finder.find_candidates(name) or finder.find_similar_name(name)) for name in names
        )
    assert found_count > 200
    unreadable_count = 0
    for _ in range(100):
        write_files(tmp_path, {"a.zip": corrupt_bytes(zipped({"f.m": "1" * 50, "g.py": "2"}))})
        unreadable_count += bool(read_submissions(tmp_path)["a"][1].read_errors)
        with contextlib.suppress(InputError):
            read_submissions(tmp_path / "a.zip")
    assert unreadable_count > 20
