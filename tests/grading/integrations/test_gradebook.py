"""Entering grades in a Canvas or Moodle sheet."""

import csv

import pytest

from octave_port.errors import InputError
from octave_port.grading.integrations.gradebook import Grade, Gradebook

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz (1),Exercise 1 (2),Final Score
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,20.00,(read only)
"Ä, Student",11,007,student-01,A,4.00,,80
"B, Student",12,008,student-02,A,3.00,,60
"C, Student",13,009,student-03,A,2.00,1.00,40
"D, Student",14,010,student-04,A,2.00,EX,40
"""
MOODLE = """Identifier,"Full name","Email address",Grade,"Maximum grade","Last modified (grade)"
"Participant 11","Student A",student-01@example.com,,100.00,-
"Participant 12","Student B",student-02@example.com,,100.00,-
"Participant 13","Student B",student-03@example.com,,100.00,-
"""
GRADES = [
    Grade("studenta_11", "11", 30, 60, False),
    Grade("studentb_12", "12", 50, 60, True),
    Grade("Student-03", None, 60, 60, False),
    Grade("studente_99", "99", 60, 60, False),
]


def fill_sheet(directory, content, column=None, grades=GRADES):
    path = directory / "gradebook.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return Gradebook(path, column).write_grades(grades, directory / "out")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_only_cells_of_the_requested_canvas_column_change(tmp_path, encoding, newline):
    def encode_sheet(text):
        return text.replace("\n", newline).encode(encoding)

    update = fill_sheet(tmp_path, encode_sheet(CANVAS), "exercise 1")
    expected = CANVAS.replace("4.00,,", "4.00,10.00,").replace("2.00,1.00", "2.00,20.00")
    assert update.path.read_bytes() == encode_sheet(expected)
    assert (update.entered_count, update.unmatched_ids, update.replaced_ids) == (
        2,
        ["studente_99"],
        ["Student-03"],
    )
    assert (tmp_path / "gradebook.csv").read_bytes() == encode_sheet(CANVAS)


def test_semicolons_and_decimal_commas_are_preserved(tmp_path):
    sheet = CANVAS.replace(",", ";").replace(".00", ",00")
    assert ";4,00;10,00;" in fill_sheet(tmp_path, sheet, "Exercise 1 (2)").path.read_text()


def test_moodle_row_matches_by_number_or_email_but_not_by_a_shared_name(tmp_path):
    update = fill_sheet(tmp_path, MOODLE, grades=[*GRADES, Grade("Student B", None, 1, 60, False)])
    rows = list(csv.DictReader(update.path.read_text().splitlines()))
    assert [row["Grade"] for row in rows] == ["50.00", "", "100.00"]
    assert update.unmatched_ids == ["studente_99", "Student B"]


def test_two_submissions_for_one_row_are_both_unmatched(tmp_path):
    update = fill_sheet(
        tmp_path, MOODLE, grades=[GRADES[0], Grade("student-01", None, 1, 60, False)]
    )
    assert (update.entered_count, len(update.unmatched_ids)) == (0, 2)


def test_excused_cell_is_not_overwritten(tmp_path):
    update = fill_sheet(tmp_path, CANVAS, "Exercise 1", [Grade("studentd_14", "14", 0, 60, False)])
    assert (update.path.read_text(), update.excused_ids) == (CANVAS, ["studentd_14"])


def test_points_possible_may_have_a_thousands_separator(tmp_path):
    update = fill_sheet(tmp_path, CANVAS.replace("20.00", '"1,000.00"'), "Exercise 1")
    assert ",4.00,500.00," in update.path.read_text()


def fill_moodle_sheet(directory, participants, submission_id):
    """Return the numbers of the filled rows. Each participant is (full name, group, status)."""
    lines = ["Identifier,Full name,Group,Status,Grade,Maximum grade"]
    lines += [f"Participant {n},{','.join(row)},,10.00" for n, row in enumerate(participants, 1)]
    grade = Grade(submission_id, submission_id.rpartition("_")[2], 30, 60, False)
    rows = csv.DictReader(
        fill_sheet(directory, "\n".join(lines), grades=[grade]).path.read_text().splitlines()
    )
    return [number for number, row in enumerate(rows, 1) if row["Grade"] == "5.00"]


@pytest.mark.parametrize(
    ("groups", "submission_id", "expected_rows"),
    [
        (["Red", "B/W", "B/W"], "BW_1", [2, 3]),
        (["Lab 1-12", "Lab 11-2", "Lab 1.12"], "Lab 1-12_2", [1]),
        (["कि", "का", "की"], "का_1", [2]),
        (["Red", "R&D", "my_team"], "Ramp;D_1", [2]),
        (["Red", "R&D", "my_team"], "my team_1", [3]),
        (["Red", "Équipe"], "E\u0301quipe_1", [2]),
        (["A/B", "AB"], "AB_1", []),
        (["Red", "Blue"], "Renamed_1", []),
        (["Red", "Red"], "Red-Student 2_2", [2]),
        (["Red", "Red"], "Red-Participant_2", [2]),
    ],
)
def test_moodle_group_matches_only_its_members(tmp_path, groups, submission_id, expected_rows):
    participants = [(f"Student {n}", g, "Submitted for grading") for n, g in enumerate(groups, 1)]
    assert fill_moodle_sheet(tmp_path, participants, submission_id) == expected_rows


def test_group_with_the_same_name_and_no_submission_gets_no_grade(tmp_path):
    participants = [("A", "Red", "No submission - 2 days overdue"), ("B", "Red", "Submitted")]
    assert fill_moodle_sheet(tmp_path, participants, "Red_1") == [2]


@pytest.mark.parametrize(
    ("full_name", "submission_id", "expected_rows"),
    [
        ("Student O'One", "Student OOne_1", [1]),
        ("Student One", "One, Student_1", [1]),
        ("Student Ä", "Student ├ä_1", [1]),
        ("学生", "学生_1", [1]),
        ("", "Participant_1", [1]),
        ("Student One", "Team Red_1", []),
        ("学生", "Team Red_1", []),
    ],
)
def test_moodle_number_needs_the_participant_name(
    tmp_path, full_name, submission_id, expected_rows
):
    assert fill_moodle_sheet(tmp_path, [(full_name, "", "")], submission_id) == expected_rows


def test_numeric_directory_name_is_not_a_moodle_participant_number(tmp_path):
    assert fill_sheet(tmp_path, MOODLE, grades=[Grade("11", None, 1, 60, False)]).unmatched_ids == [
        "11"
    ]


def test_canvas_full_name_matches_in_either_order_and_normal_form(tmp_path):
    update = fill_sheet(
        tmp_path, CANVAS, "Exercise 1", [Grade("Student A\u0308", None, 30, 60, False)]
    )
    assert update.path.read_text() == CANVAS.replace("4.00,,", "4.00,10.00,")


def test_points_possible_row_is_found_after_sorting(tmp_path):
    header, _, points_row, *students = CANVAS.splitlines()
    students += [f"Student {n},{n},,,A,,," for n in range(20, 30)]
    update = fill_sheet(tmp_path, "\n".join([header, *students, points_row]), "Exercise 1")
    assert (update.max_points, ",4.00,10.00," in update.path.read_text()) == (20, True)


def test_moodle_sheet_may_have_three_decimals_and_long_online_text(tmp_path):
    sheet = MOODLE.replace("100.00,-", f'"100,000",{"x" * 200_000}')
    assert ',"50,00","100,000",' in fill_sheet(tmp_path, sheet).path.read_text()


def test_total_row_does_not_change_the_moodle_maximum(tmp_path):
    assert fill_sheet(tmp_path, MOODLE + "Total,,,,300.00,\n").max_points == 100


def test_copy_of_a_private_sheet_is_private(tmp_path):
    (tmp_path / "gradebook.csv").touch(0o600)
    assert fill_sheet(tmp_path, MOODLE).path.stat().st_mode & 0o777 == 0o600


def test_second_copy_is_as_private_as_the_first(tmp_path):
    fill_sheet(tmp_path, MOODLE, grades=[]).path.chmod(0o600)
    path = fill_sheet(tmp_path, MOODLE).path
    assert (path.name, path.stat().st_mode & 0o777) == ("gradebook-2.csv", 0o600)


def test_earlier_copy_is_never_overwritten(tmp_path):
    first_path = fill_sheet(tmp_path, MOODLE).path
    assert fill_sheet(tmp_path, MOODLE).path == first_path
    first_path.write_text("edited by hand")
    assert fill_sheet(tmp_path, MOODLE).path.name == "gradebook-2.csv"
    assert first_path.read_text() == "edited by hand"


@pytest.mark.parametrize(
    ("sheet", "column", "message"),
    [
        (CANVAS, None, "'Quiz .1.', 'Exercise 1 .2.'"),
        (CANVAS, "SIS User ID", "--column"),
        (CANVAS, "Final Score", "--column"),
        (MOODLE, "Full name", "'Grade'"),
        (MOODLE.replace("Maximum grade", "Scale"), None, "points"),
        (MOODLE.replace("100.00", "#REF!", 1), None, "'#REF!' or '100.00'"),
        (MOODLE.replace("Maximum grade", "Notes"), None, "column 'Maximum grade'"),
        (MOODLE.replace("Last modified (grade)", "Grade"), None, "2 columns named 'Grade'"),
        (CANVAS.replace("Points Possible", ""), "Exercise 1", "row 'Points Possible'"),
        (CANVAS.replace("20.00", "0.00"), "Exercise 1", "above 0"),
        (CANVAS.replace("20.00", '"1,000"'), "Exercise 1", "can be 1 or 1000"),
        (CANVAS.replace("1.00", "B+"), "Exercise 1", "row 6, has 'B.'"),
        (CANVAS.replace("1.00", "85%"), "Exercise 1", "not a number of points"),
        (CANVAS.replace("A,4.00", "A, B,4.00"), "Exercise 1", "row 4, has 9 cells"),
        (CANVAS.replace("Final Score", "Override Score"), "Override Score", "--column"),
        ("name,grade\n", None, "neither"),
        (CANVAS.encode("utf-16"), None, "UTF-8"),
    ],
)
def test_ambiguous_sheet_or_column_is_rejected(tmp_path, sheet, column, message):
    with pytest.raises(InputError, match=message):
        fill_sheet(tmp_path, sheet, column)
