"""Test that failures and concurrent edits lose no file and leave no false header."""

import errno
import itertools
import json
import os
import shutil
import threading
from pathlib import Path

import pytest

from octave_port.api import record
from octave_port.errors import InputError
from octave_port.project.config import read_project
from octave_port.recording.model import ReferenceMetadata
from octave_port.translate.output.destination import Destination
from octave_port.translate.output.manifest import MANIFEST_NAME
from octave_port.translate.pipeline import translate_path
from octave_port.translate.port_check import CheckResult
from octave_port.verification.verdict import Verdict
from tests.conftest import ROOT

OUT = Path("out")
CONFIG = OUT / "octave-port.toml"
RECORDING = OUT / "recordings" / "first.rec"


def write_function(name, expression):
    Path(f"{name}.m").write_text(f"function r = {name}(x)\nr = {expression};\nend\n")


def translate_function(name):
    results = translate_path(Path(f"{name}.m"), OUT, "x", cases=80)
    return {result.source.stem: result for result in results}


def list_verified():
    return {path.stem for path in OUT.glob("*.py") if " and verified: " in path.read_text()}


def read_tree():
    return {path: path.read_bytes() for path in OUT.rglob("*") if path.is_file()}


@pytest.fixture(autouse=True)
def _sources(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_function("helper", "2 * x")
    write_function("first", "helper(x) + 1")
    write_function("second", "helper(x) + 2")
    write_function("unrelated", "x + 3")


@pytest.fixture
def check_hooks(monkeypatch):
    """Replace the check by a pass, and return a list of functions that each check calls first."""
    hooks = []

    def check_port(project, pair, files, scratch_directory):
        for hook in hooks:
            hook()
        scratch_directory.mkdir()
        recording_path = scratch_directory / "mock.rec"
        recording_path.write_bytes(Path("helper.m").read_bytes())
        verdict = Verdict(
            ReferenceMetadata(pair.name, (), (), "mock"), "equal", cases=80, compared=80
        )
        return CheckResult(pair, verdict, [set(range(100)) for _ in files], recording_path)

    monkeypatch.setattr("octave_port.translate.directory_job.check_port", check_port)
    return hooks


@pytest.mark.parametrize("initial_state", ["empty", "translated", "helper deleted"])
def test_failure_at_each_write_is_recoverable(initial_state, check_hooks, monkeypatch):
    """No handler writes after a failure, so this also covers SIGKILL between any two writes."""
    monkeypatch.setattr(
        "octave_port.translate.planning.format_modules", list
    )  # saves a process per run
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)
    OUT.mkdir()
    if initial_state != "empty":
        translate_function("first")
        translate_function("second")
    if initial_state == "helper deleted":
        (OUT / "helper.py").unlink()
    shutil.copytree(OUT, "initial")
    for failing_index in itertools.count():
        shutil.rmtree(OUT)
        shutil.copytree("initial", OUT)
        write_function("helper", "5 * x")
        check_calls, write_indices = [], itertools.count()
        check_hooks[:] = [lambda calls=check_calls: calls.append(True)]

        def fail_once(descriptor, indices=write_indices, failing_index=failing_index):
            if next(indices) == failing_index:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", fail_once)
            try:
                translate_function("first")
                break
            except OSError as error:
                assert error.errno == errno.ENOSPC

        helper_path = OUT / "helper.py"
        if helper_path.exists() and "5 * x" in helper_path.read_text() and not check_calls:
            assert list_verified() == set()
        destination = Destination(OUT)
        names = [path.relative_to(OUT).as_posix() for path in read_tree() if path.name[0] != "."]
        assert not any(map(destination.is_user_modified, names))

        write_function("helper", "7 * x")
        results = translate_function("first")
        assert not any(result.is_user_modified or result.notes for result in results.values())
        assert "7 * x" in helper_path.read_text() and "7 * x" in RECORDING.read_text()
        assert list_verified() == results.keys()
        assert ("second" in results) == (initial_state != "empty")
    assert failing_index > 12


def test_overlapping_runs_keep_both_translations(check_hooks, monkeypatch):
    is_waiting = threading.Event()
    # `lock_directory` prints a line before it waits.
    monkeypatch.setattr("builtins.print", lambda *arguments, **options: is_waiting.set())
    second_run = threading.Thread(target=translate_function, args=["second"])

    def start_second_run():
        check_hooks.clear()
        second_run.start()
        assert is_waiting.wait(60)

    check_hooks.append(start_second_run)
    translate_function("first")
    second_run.join()
    assert [pair.name for pair in read_project(CONFIG).pairs] == ["first", "second"]
    assert list_verified() == {"first", "second", "helper"}
    assert not any(map(Destination(OUT).is_user_modified, ["first.py", "second.py", "helper.py"]))


@pytest.mark.parametrize("file", ["first.m", "helper.m", "out/first.py", "out/helper.py"])
def test_edit_during_check_is_preserved_and_not_verified(file, check_hooks):
    path = Path(file)
    check_hooks.append(lambda: path.write_text(path.read_text() + "# edited\n"))
    result = translate_function("first")["first"]
    assert (result.status, result.verdict) == ("unchecked", None)
    assert "changed during the check" in result.detail
    assert path.read_text().endswith("# edited\n")
    assert list_verified() == set()


def test_pair_added_during_check_is_preserved(check_hooks):
    translate_function("unrelated")
    edited_text = CONFIG.read_text() + '\n[[pair]] # mine\nreference = "a.m"\nport = "a.py"\n'
    check_hooks.append(lambda: CONFIG.write_text(edited_text))
    translate_function("first")
    assert CONFIG.read_text().startswith(edited_text)
    assert [pair.name for pair in read_project(CONFIG).pairs] == ["unrelated", "a", "first"]


@pytest.mark.parametrize(
    ("expression", "name"),
    [("{x}", "first"), ("{x}", "helper"), ("3 * x", "unrelated")],
)
def test_changed_helper_invalidates_every_caller(expression, name, check_hooks):
    for translated_name in ("first", "second", "unrelated"):
        translate_function(translated_name)
    write_function("helper", expression)
    (result,) = translate_path(Path(f"{name}.m"), OUT)
    assert list_verified() == {"unrelated"}
    assert any(note.startswith("second.py") for note in result.notes)
    assert "2 * x" in (OUT / "helper.py").read_text()


def test_translating_changed_helper_infers_its_inputs_and_checks_callers(check_hooks, octave):
    for name in ("first", "second"):
        translate_function(name)
    write_function("helper", "3 * x")
    results = translate_path(Path("helper.m"), OUT)
    assert [result.inputs for result in results] == ["x", "x[m,n]", "x"]
    assert list_verified() == {"first", "helper", "second"}
    assert "3 * x" in (OUT / "helper.py").read_text()


def test_helper_without_remaining_caller_is_not_verified(check_hooks):
    translate_function("first")
    write_function("first", "x")
    translate_function("first")
    assert list_verified() == {"first"}


def test_unrelated_translation_leaves_headers_verified(check_hooks):
    translate_function("first")
    Path("first.m").rename("first.txt")
    translate_function("unrelated")
    assert list_verified() == {"first", "helper", "unrelated"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "damaged"),
        ("<<<<<<< HEAD\n{}", "damaged"),
        ('{"notes": 1}', "not a manifest"),
        ("[]", "not a manifest"),
        ('{"format": 2, "files": []}', "has format 2; upgrade"),
    ],
)
def test_unreadable_manifest_is_rejected_before_any_write(content, message, check_hooks):
    translate_function("first")
    (OUT / MANIFEST_NAME).write_text(content)
    expected_tree = read_tree()
    with pytest.raises(InputError, match=message):
        translate_function("second")
    assert read_tree() == expected_tree


def test_directory_saved_with_crlf_still_counts_as_generated(check_hooks):
    translate_function("first")
    for path, content in read_tree().items():
        path.write_bytes(content.replace(b"\n", b"\r\n"))
    (OUT / MANIFEST_NAME).write_text((OUT / MANIFEST_NAME).read_text(), encoding="utf-8-sig")
    assert not any(result.is_user_modified for result in translate_function("first").values())


def test_only_generated_recordings_are_replaced(octave):
    translate_function("first")
    generated_content = RECORDING.read_bytes()
    write_function("helper", "3 * x")
    assert translate_function("first")["first"].notes == []
    assert RECORDING.read_bytes() != generated_content

    RECORDING.unlink()
    record("first.m", "x", out=RECORDING, cases=60, seed=9)
    user_content = RECORDING.read_bytes()
    write_function("helper", "4 * x")
    result = translate_function("first")["first"]
    assert (result.status, RECORDING.read_bytes()) == ("verified", user_content)
    assert "which translate did not write" in result.notes[0]


def test_format_1_manifest_does_not_adopt_a_users_recording(octave, check_hooks):
    shutil.copytree(ROOT / "tests/stored/format-1/translation", ".", dirs_exist_ok=True)
    recording_path = Path("translated/recordings/sigmoid.rec")
    recording_path.unlink()
    record("course/sigmoid.m", "z[m,n]", out=recording_path, cases=20, seed=9)
    user_content = recording_path.read_bytes()
    translate_path(Path("course"), Path("translated"))
    digests = json.loads(Path("translated", MANIFEST_NAME).read_text())["digests"]
    assert recording_path.read_bytes() == user_content
    assert [name for name in digests if name.endswith(".rec")] == ["recordings/rowScale.rec"]
