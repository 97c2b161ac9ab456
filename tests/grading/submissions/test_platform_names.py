"""The file names in Canvas and Moodle downloads."""

import pytest

from octave_port.errors import InputError
from octave_port.grading.submissions.downloads import open_submission_set
from tests.grading.solutions import write_files

UUID = "0f8fad5b-d9cb-469f-a165-708677289500"


def list_submissions(directory, names, user_ids=()):
    write_files(directory, dict.fromkeys(names, ""))
    with open_submission_set(directory, user_ids=user_ids) as submission_set:
        return [
            (submission.id, submission.platform_id, sorted(submission.uploads))
            for submission in submission_set.submissions
        ]


@pytest.mark.parametrize(
    "name", ["छात्र", "e\u0301tudiant", "นักเรียน", "├⌐tudiant", "a\u200cb", "", "7", "team_a"]
)
def test_canvas_files_of_one_user_are_one_submission(tmp_path, name):
    file_names = [f"{name}_101_9001_f.m", f"{name}_LATE_101_9002_g.m"]
    ((_, platform_id, upload_names),) = list_submissions(tmp_path, file_names)
    assert (platform_id, upload_names) == ("101", ["f.m", "g.m"])


@pytest.mark.parametrize(
    ("uploaded_name", "expected_name"),
    [("f-1-2.m", "f.m"), (f"f-{UUID}.m", "f.m"), ("f-1.m.txt", "f.m.txt"), ("a-1_b.m", "a-1_b.m")],
)
def test_canvas_uniqueness_suffix_is_removed(tmp_path, uploaded_name, expected_name):
    submissions = list_submissions(tmp_path, [f"a_101_9001_{uploaded_name}"])
    assert submissions == [("a_101", "101", [expected_name])]


@pytest.mark.parametrize(
    ("name", "user_ids", "expected"),
    [
        ("team_1_234_9001_f.m", [], ("team_1_234", "234", ["f.m"])),
        ("team_1_234_text.html", [], ("team_1_234", "234", ["text.html"])),
        ("team_101_234_9001_f.m", ["234"], ("team_101_234", "234", ["f.m"])),
        ("a_234_9001_01_f.m", [], ("a_234", "234", ["01_f.m"])),
        ("a_1_9001_01_f.m", ["1"], ("a_1", "1", ["01_f.m"])),
    ],
)
def test_number_in_a_canvas_group_name_is_not_the_user_id(tmp_path, name, user_ids, expected):
    assert list_submissions(tmp_path, [name], user_ids) == [expected]


def test_canvas_name_that_fits_two_users_is_rejected(tmp_path):
    with pytest.raises(InputError, match="user 1 or 234"):
        list_submissions(tmp_path, ["team_1_234_9001_f.m"], ["1", "234"])


def test_moodle_prefix_inside_a_file_name_does_not_change_its_owner(tmp_path):
    file_name = "Student B_8_assignsubmission_file_f.m"
    submissions = list_submissions(tmp_path, [f"Student A_7_assignsubmission_file_{file_name}"])
    assert submissions == [("Student A_7", "7", [file_name])]


def test_moodle_default_group_is_one_submission_with_no_number(tmp_path):
    names = ["file/f.m", "onlinetext/onlinetext.html"]
    ((submission_id, platform_id, _),) = list_submissions(
        tmp_path, [f"Default group_assignsubmission_{name}" for name in names]
    )
    assert (submission_id, platform_id) == ("Default group", None)
