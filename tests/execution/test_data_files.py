"""A reference sees the same files as in an ordinary Octave session, and recordings track them."""

import gzip
import struct
import wave

import pytest

from octave_port import record, verify
from octave_port.errors import InputError
from octave_port.execution.octave_runner import OctaveRunner
from octave_port.syntax.functions import OctaveFunction

# Each body sets `w` from one file, or leaves it at 1 if that file is not visible.
READERS = [
    ("data/w.txt", "w = load(fullfile('data', 'w.txt'));"),
    ("w2.txt", "load(sprintf('w%d.txt', 2)); w = w2;"),
    ("w.txt", "load -ascii w.txt"),
    ("../shared/w.txt", "w = csvread(['../shared/' 'w.txt']);"),
    ("w.txt", "name = ['w' '.txt']; if exist(name, 'file'), w = dlmread(name); end"),
    ("w.txt", "name = ['w' '.txt']; if isfile(name), w = importdata(name); end"),
    ("data/w.txt", "if isfolder('data'), w = str2double(fileread(['data' filesep 'w.txt'])); end"),
    ("data/w.txt", "w = load(fullfile(pwd, 'data', 'w.txt'));"),
    ("data/w.txt", "previous = cd('data'); w = load('w.txt'); cd(previous);"),
    ("../w.txt", "w = load(fullfile(fileparts(mfilename('fullpath')), '..', 'w.txt'));"),
    ("w.txt", "w = load([fileparts(which('f')) '/w.txt']);"),
    ("w.txt", "w = load(which('w.txt'));"),
    ("data/w.txt", "entry = dir('data/*.txt'); w = load([entry.folder '/' entry.name]);"),
    ("data/w.txt", "names = readdir('data'); w = load(['data/' names{end}]);"),
    ("data/w.txt", "w = load(glob('d*/w.*'){1});"),
    ("w.txt", "file = fopen('w.txt', 'r+'); w = fscanf(file, '%f'); fclose(file);"),
    ("w.txt", "w = load(file_in_loadpath(['w' '.txt']));"),
    ("data/.w", "w = load(['data/' dir('data')(3).name]);"),
    ("w.txt", "eval(['load ' 'w.txt']);"),
]


def call_reference(path, argument=2.0):
    (outcome,) = OctaveRunner(OctaveFunction.from_path(path)).run_cases([(argument,)])
    assert outcome.status == "returned", outcome.message
    return outcome.outputs[0].tolist()


@pytest.mark.parametrize(("name", "body"), READERS)
def test_computed_file_name_is_read_and_tracked(name, body, function, write, tmp_path):
    path = function(f"w = 1;\ntry\n{body}\nend\ny = w * x;", "课程 [1]: it's/f.m")
    write(f"{path.parent.name}/{name}", "3")
    recording_path = tmp_path / "f.rec"
    record(path, cases=[2.0], out=recording_path)
    assert verify(path, lambda x: 3 * x, replay=recording_path).verdict == "identical"

    write(f"{path.parent.name}/{name}", "4")
    assert "stale" in verify(path, lambda x: 3 * x, replay=recording_path).reason


def test_audio_file_is_read(function, tmp_path):
    with wave.open(str(tmp_path / "a.wav"), "wb") as file:
        file.setparams((1, 2, 8000, 1, "NONE", ""))
        file.writeframes(struct.pack("<h", 2**14))
    assert call_reference(function("y = x * audioread(['a' '.wav']);")) == [[1]]


def test_line_ending_bytes_in_binary_file_make_recording_stale(function, tmp_path):
    path = function("file = fopen('w.bin'); y = x * fread(file, 1, 'double'); fclose(file);")
    (tmp_path / "w.bin").write_bytes(struct.pack("d", 3.25))
    record(path, cases=[2.0], out=tmp_path / "f.rec")
    assert verify(path, lambda x: 3.25 * x, replay=tmp_path / "f.rec").passed

    (tmp_path / "w.bin").write_bytes(struct.pack("d", 3.25).replace(b"\n", b"\r"))
    assert "w.bin" in verify(path, lambda x: 3.25 * x, replay=tmp_path / "f.rec").reason


@pytest.mark.parametrize("test", ["exist('w.txt', 'file')", "numel(dir('*.txt'))"])
def test_created_file_makes_recording_stale(test, function, write, tmp_path):
    path = function(f"y = x + {test};")
    record(path, cases=[2.0], out=tmp_path / "f.rec")
    write("unrelated.csv", "1")
    assert verify(path, lambda x: x, replay=tmp_path / "f.rec").passed

    write("w.txt", "1")
    assert "stale" in verify(path, lambda x: x, replay=tmp_path / "f.rec").reason


@pytest.mark.parametrize("test", ["exist('gain', 'file')", "exist('gain')"])
def test_exist_finds_function_beside_reference(test, function, write):
    write("gain.m", "function y = gain()\ny = 3;\nend")
    assert call_reference(function(f"y = x; if {test}, y = gain() * x; end")) == [[6]]


def test_irrelevant_changes_leave_recording_current(function, write, tmp_path):
    path = function("entries = dir(); y = x * load(entries(end).name);")
    write("w.txt", "3\n")
    write("notes.txt", "first")
    record(path, cases=[2.0], out=tmp_path / "f.rec")
    (tmp_path / "w.txt").write_bytes(b"3\r\n")
    write("notes.txt", "second")
    assert verify(path, lambda x: 3 * x, replay=tmp_path / "f.rec").verdict == "identical"


def test_recording_tracks_directory_that_script_adds(function, write, tmp_path):
    write("setup/paths.m", "addpath(fullfile('..', 'lib'));")
    write("lib/gain.m", "function y = gain()\ny = 3;\nend")
    path = function("run('setup/paths.m'); y = gain();")
    record(path, cases=[2.0], out=tmp_path / "f.rec")
    assert verify(path, lambda x: 3.0, replay=tmp_path / "f.rec").passed
    write("lib/gain.m", "function y = gain()\ny = 4;\nend")
    assert "stale" in verify(path, lambda x: 3.0, replay=tmp_path / "f.rec").reason


def test_recording_stays_current_after_project_is_moved(function, write, tmp_path):
    path = function("y = x * load(fullfile(pwd, '..', 'w.txt'));", "first/octave/f.m")
    write("first/w.txt", "3")
    record(path, cases=[2.0], out=tmp_path / "f.rec")
    moved = (tmp_path / "first").rename(tmp_path / "second")
    assert verify(moved / "octave/f.m", lambda x: 3 * x, replay=tmp_path / "f.rec").passed


def test_writes_do_not_reach_original_files(function, write, tmp_path):
    originals = [write(name, "3") for name in ("a.txt", "b.txt", "out/c.txt", "d.txt")]
    path = function(
        """dlmwrite('a.txt', x, '-append', 'roffset', 1); save('-ascii', 'b.txt', 'x');
        csvwrite(fullfile(fileparts(mfilename('fullpath')), 'out', 'c.txt'), x); delete('d.txt');
        y = [load('a.txt')', load('b.txt'), load('out/c.txt'), exist('d.txt')];"""
    )
    assert call_reference(path) == [[3, 2, 2, 2, 0]]
    assert [original.read_text() for original in originals] == ["3"] * 4


def test_files_do_not_leak_between_references(function, write):
    write("first/w.txt", "3")
    body = "y = exist('w.txt'); save('w.txt', 'x');"
    assert call_reference(function(body, "first/f.m")) == [[2]]
    assert call_reference(function(body, "second/f.m")) == [[0]]


def test_private_helper_script_and_added_directory_find_their_files(function, write):
    locate = "load(fullfile(fileparts(mfilename('fullpath')), 'w.txt'))"
    write("private/g.m", f"function y = g()\ny = {locate};\nend")
    write("private/w.txt", "3")
    write("lib/h.m", "function y = h()\ny = load('w.txt');\nend")
    write("w.txt", "4")
    write("setup/constants.m", "c = 5;")
    body = "addpath('lib'); run('setup/constants.m'); y = [g(), h(), c, exist('x')];"
    assert call_reference(function(body)) == [[3, 4, 5, 1]]


def test_file_only_in_working_directory_is_unchecked(function, write, tmp_path, monkeypatch):
    path = function("y = x + exist('data/w.txt', 'file');", "octave/f.m")
    write("data/w.txt", "3")
    monkeypatch.chdir(tmp_path)
    assert "working directory" in verify(path, lambda x: x, cases=[2.0]).reason


def test_shell_command_is_unchecked(function):
    path = function("[status, ~] = system('test -f w.txt'); y = x * status;")
    assert "shell command" in verify(path, lambda x: x, cases=[2.0]).reason


@pytest.mark.parametrize(
    "content", [gzip.compress(b""), gzip.compress(b"user data")[:12]], ids=["empty", "truncated"]
)
def test_record_does_not_replace_another_gzip_file(content, function, tmp_path):
    (tmp_path / "data.gz").write_bytes(content)
    with pytest.raises(InputError, match="not be overwritten"):
        record(function("y = x;"), cases=[2.0], out=tmp_path / "data.gz")
    assert (tmp_path / "data.gz").read_bytes() == content
