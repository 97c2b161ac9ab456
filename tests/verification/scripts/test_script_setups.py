"""The check of a script in other setups: directories, kinds of file, answers and sessions."""

import pytest

from octave_port import record, verify
from octave_port.errors import InputError

pytestmark = pytest.mark.usefixtures("octave")


def test_script_is_no_port_of_a_function_with_arguments(write):
    with pytest.raises(InputError, match="takes arguments"):
        verify(write("show.m", "function show(x), disp(x), end"), write("b.m", "disp(1)"), "x")


def test_class_is_no_reference(write):
    with pytest.raises(InputError, match="defines a class"):
        verify(write("point.m", "classdef point\nend"), print)


def test_files_at_one_path_are_paired_across_directories(write, tmp_path):
    for name in ("octave", "results"):
        (tmp_path / name).mkdir()
    reference = write("octave/lesson.m", "csvwrite('../results/y.csv', 3)")
    assert verify(reference, write("port.py", "open('results/y.csv', 'w').write('3')")).passed
    assert not any((tmp_path / "results").iterdir())


def test_recording_of_another_reference_is_named(write, tmp_path):
    record(write("first.m", "x = 1"), out=tmp_path / "first.rec")
    verdict = verify(write("second.m", "x = 2"), print, replay=tmp_path / "first.rec")
    assert "is a recording of first.m, not of second.m" in verdict.reason


def test_pause_takes_only_a_blank_answer(write):
    reference = """a = input('a'); pause; b = str2double(fgetl(stdin)); input('Press enter');
        c = fscanf(stdin, '%d'); input('Press enter'); disp([a, b, c])"""
    port = "a = input()\ninput('Press enter')\nb = input()\ninput()\nprint(a, b, input())\ninput()"
    answers = write("answers.txt", "1\n2\n\n3\n")
    verdict = verify(write("lesson.m", reference), write("port.py", port), stdin=answers)
    assert verdict.passed
    assert verdict.effects.shown_run.actual.printed[-2].text == "1 2 3\n"


def test_unshadowed_reader_of_stdin_is_unchecked(write):
    assert "gives stdin only to" in verify(write("lesson.m", "fread(stdin)"), print).reason


def test_sparse_parameters_do_not_reach_the_next_check(write):
    reference = write("lesson.m", "x = spparms('bandden'); spparms('bandden', 0.1);")
    assert all(verify(reference, write("port.py", "x = 0.5")).passed for _ in range(2))


def test_error_of_the_port_is_located_once(write):
    verdict = verify(write("lesson.m", "x = 1;"), write("port.py", "raise ValueError"))
    assert verdict.effects.differences[0].message == "the port raises ValueError"
