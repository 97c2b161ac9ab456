"""Helpers and data files on the path, in packages and behind `addpath` and `pkg load`."""

import os
import shutil
import subprocess
import sys
import tarfile

import numpy as np
import pytest

from octave_port import record, verify
from octave_port.errors import InputError
from octave_port.execution.data_files import find_changed_file, find_changed_path_file
from octave_port.execution.missing_dependencies import describe_missing_dependency
from octave_port.execution.octave_runner import OctaveRunner
from octave_port.syntax.functions import OctaveFunction
from octave_port.values.model import FunctionHandle


@pytest.fixture
def define(write, octave):
    """Write `y = NAME(x)` with this body to the file at this relative path."""

    def define_function(path, body):
        name = path.rpartition("/")[2].removesuffix(".m")
        return write(path, f"function y = {name}(x)\n{body}\nend\n")

    return define_function


def run_function(function, argument=None):
    with OctaveRunner(function) as runner:
        case = (np.array([[2.0]]) if argument is None else argument,)
        return runner.run_cases([case])[0], runner.data_files


def compute_output(function, argument=None):
    outcome, _ = run_function(function, argument)
    assert outcome.status == "returned", outcome.message
    return np.ravel(outcome.outputs[0]).tolist()


def test_deleted_path_directory_is_not_a_warning_of_the_reference(define):
    body = "d = tempname(); mkdir(d); addpath(d); lastwarn(''); rmdir(d); rehash();"
    path = define("f.m", f"{body} y = numel(lastwarn());")
    assert compute_output(OctaveFunction.from_path(path)) == [0]


def test_helpers_resolve_in_octave_order(define, tmp_path):
    path = define("core/f.m", "y = [a(x), b(x), c(x), d(x)];")
    for index, directory in enumerate(["core/private", "core", "first", "second"]):
        for name in "abcd"[: index + 1]:
            define(f"{directory}/{name}.m", f"y = {index};")
    function = OctaveFunction.from_path(path, [tmp_path / "first", tmp_path / "second"])
    assert compute_output(function) == [0, 1, 2, 3]


def test_private_helpers_share_a_name_and_hide_nothing_elsewhere(define, tmp_path):
    path = define("core/f.m", "y = [h(x), a(x), b(x), c(x), max(x, 0)];")
    define("core/private/h.m", "y = 1;")
    define("one/a.m", "g = @h; y = [h(x), g(x), feval('h', x), max(x)];")
    define("one/private/h.m", "y = 10;")
    define("one/private/max.m", "y = h(x) + 1;")
    define("two/b.m", "y = h(x);")
    define("two/h.m", "y = 20;")
    last_helper = define("two/c.m", "y = h(x);\nend\nfunction y = h(x)\ny = 30;")
    function = OctaveFunction.from_path(path, [tmp_path / "one", last_helper.parent])
    assert compute_output(function) == [1, 10, 10, 10, 11, 20, 30, 2]


def test_conflicting_private_name_in_evaluated_string_is_rejected(define, tmp_path):
    path = define("core/f.m", "y = eval('h(x)') + a(x);")
    define("core/private/h.m", "y = 1;")
    define("one/a.m", "y = h(x);")
    define("one/private/h.m", "y = 10;")
    with pytest.raises(InputError, match="through a string"):
        OctaveFunction.from_path(path, [tmp_path / "one"])


@pytest.mark.parametrize(("name", "message"), [("lib", "not a directory"), ("+geo", "its parent")])
def test_unusable_path_entry_is_rejected(define, tmp_path, name, message):
    define("+geo/g.m", "y = x;")
    with pytest.raises(InputError, match=message):
        OctaveFunction.from_path(define("f.m", "y = x;"), [tmp_path / name])


def test_package_members_see_helpers_and_shadows(define, write):
    path = define(
        "+geo/+flat/abs.m",
        "figure; y = [abs(-x), geo.scale(x), geo.origin, feval(['geo.' 'scale'], x), h(x), g(x)];"
        "y(end + 1) = strcmp(mfilename(), 'abs');",
    )
    define("+geo/+flat/private/h.m", "y = 5;")
    define("+geo/scale.m", "plot(x); y = x * load('gain.txt');")
    define("+geo/origin.m", "y = 7;")
    define("g.m", "geo = struct('scale', 9); y = geo.scale;")
    write("gain.txt", "3")
    function = OctaveFunction.from_path(path)
    assert function.qualified_name == "geo.flat.abs"
    assert compute_output(function) == [2, 6, 7, 6, 5, 9, 1]


def test_jobs_with_one_package_name_do_not_mix(define):
    functions = []
    for index in range(2):
        define(f"v{index}/+geo/g.m", f"y = {index};")
        path = define(f"v{index}/+geo/f.m", "name = 'geo.g'; y = [geo.g(x), feval(name, x)];")
        functions.append(OctaveFunction.from_path(path))
    for index in [0, 1, 0, 1]:
        assert compute_output(functions[index]) == [index, index]


def test_path_helper_cannot_hide_driver_functions(define, tmp_path):
    define("lib/fwrite.m", "y = 4;")
    function = OctaveFunction.from_path(define("core/f.m", "y = fwrite(x);"), [tmp_path / "lib"])
    assert compute_output(function) == [4]


def test_fingerprint_follows_content_and_not_location(define, tmp_path):
    def compute_fingerprint(root):
        directory = tmp_path / root
        search_path = [directory / "one", directory / "two"]
        return OctaveFunction.from_path(directory / "core/f.m", search_path).fingerprint

    define("a/core/f.m", "y = g(x) + geo.g(x);")
    define("a/one/unused.m", "y = 0;")
    define("a/two/g.m", "y = 1;")
    define("a/two/+geo/g.m", "y = 2;")
    shutil.copytree(tmp_path / "a", tmp_path / "b")
    define("b/one/unused.m", "y = 5;")
    fingerprints = {compute_fingerprint("a"), compute_fingerprint("b")}
    assert len(fingerprints) == 1
    for name in ["b/two/+geo/g.m", "b/one/g.m"]:
        define(name, "y = 3;")
        fingerprints.add(compute_fingerprint("b"))
    assert len(fingerprints) == 3


@pytest.mark.parametrize("body", ["y = load('w.txt');", "y = fscanf(fopen('w.txt'), '%f');"])
def test_data_file_on_path_is_read_and_tracked(define, write, tmp_path, body):
    path = define("core/f.m", body)
    write("one/other.txt", "0")
    write("two/w.txt", "3")
    function = OctaveFunction.from_path(path, [tmp_path / "one", tmp_path / "two"])
    assert compute_output(function) == [3]
    _, data_files = run_function(function)
    assert find_changed_file(path.parent, data_files) is None
    assert find_changed_path_file(function, data_files) is None
    other = OctaveFunction.from_path(path, [write("three/w.txt", "5").parent])
    assert find_changed_path_file(other, data_files) == "w.txt"
    write("one/w.txt", "4")
    assert find_changed_file(path.parent, data_files) == "../one/w.txt"


def test_included_names_run_and_are_tracked(define, tmp_path):
    path = define("core/f.m", "y = x(1);")
    define("lib/+geo/g.m", "y = h(x);")
    define("lib/h.m", "y = 8;")
    base = OctaveFunction.from_path(path, [tmp_path / "lib"])
    assert base.include_names(["sin"]) is base
    function = base.include_names(["geo.g", "sin"])
    assert function.fingerprint == base.fingerprint
    assert compute_output(function, FunctionHandle("@(t) geo.g(t)")) == [8]
    _, data_files = run_function(function)
    assert find_changed_file(path.parent, data_files) is None
    define("core/h.m", "y = 9;")
    assert find_changed_file(path.parent, data_files) == "h.m"


STATIC_CALLS = [
    "addpath('../lib/util');",
    "addpath ../lib/util",
    "here = fileparts(mfilename('fullpath')); addpath(fullfile(here, '..', 'lib', 'util'));",
    "addpath(genpath([fileparts(mfilename('fullpath')) filesep '../lib']));",
]
COMPUTED_CALLS = ["addpath(lower('../LIB/util'));", "addpath(genpath(lower('../LIB')));"]


@pytest.mark.parametrize("call", STATIC_CALLS + COMPUTED_CALLS)
def test_addpath_recording_moves_and_goes_stale(define, write, tmp_path, call):
    path = define("a/core/f.m", f"{call}\ny = g(x);")
    define("a/lib/util/g.m", "y = x * load('w.txt');")
    write("a/lib/util/w.txt", "3")
    record(path, cases=[2.0], out=tmp_path / "f.rec")
    for index, name in enumerate([None, "lib/util/g.m", "lib/util/w.txt", "core/g.m"]):
        shutil.copytree(tmp_path / "a", tmp_path / f"copy{index}")
        if name:
            define(f"copy{index}/{name}", "y = 0;")
        moved_path = tmp_path / f"copy{index}/core/f.m"
        verdict = verify(moved_path, lambda x: 3 * x, replay=tmp_path / "f.rec")
        assert "stale" in verdict.reason if name else verdict.passed, name


@pytest.mark.parametrize("call", STATIC_CALLS)
def test_facts_cover_helpers_behind_addpath(define, call):
    define("lib/util/g.m", "persistent n; y = rand() / 7.25;")
    function = OctaveFunction.from_path(define("core/f.m", f"{call}\ny = g(x);"))
    assert function.has_persistent_state
    assert function.uses_random_numbers
    assert 7.25 in function.literals


def test_addpath_chooses_between_directories_at_run_time(define):
    define("a/g.m", "y = 1;")
    define("b/g.m", "y = 2;")
    path = define("f.m", "if x > 5, addpath('a'); else, addpath('b'); end\ny = g(x);")
    function = OctaveFunction.from_path(path)
    assert compute_output(function) == [2]
    assert compute_output(function, np.array([[6.0]])) == [1]


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("pkg load absent_package\ny = x;", "package absent_package"),
        ("import geo.*\ny = g(x);", "`import`"),
        ("y = geo.g(x) + geo.absent(x);", "geo.absent"),
    ],
)
def test_missing_dependency_is_named(define, body, reason):
    define("+geo/g.m", "y = x;")
    function = OctaveFunction.from_path(define("f.m", body))
    outcome, _ = run_function(function)
    assert reason in describe_missing_dependency(outcome.message)


PACKAGE_SCRIPT = """
from octave_port import record, verify
from octave_port.execution.octave_runner import OctaveRunner
from octave_port.syntax.functions import OctaveFunction

with OctaveRunner(OctaveFunction.from_path("install.m")) as runner:
    (outcome,) = runner.run_cases([()])
assert outcome.status == "returned", outcome.message
record("f.m", cases=[2.0, 5.0], out="f.rec")
assert verify("f.m", lambda x: 3 * x, replay="f.rec").passed
assert "tiny_triple" in verify("g.m", lambda x: 3 * x, cases=[2.0]).reason
"""


def test_loaded_package_is_recorded_and_does_not_leak(define, write, tmp_path):
    fields = {"Name": "tiny", "Version": "1.0.0", "Date": "2020-01-01", "Categories": "Test"}
    fields |= dict.fromkeys(["Author", "Maintainer", "Title", "Description"], "tiny")
    write("tiny/DESCRIPTION", "".join(f"{key}: {value}\n" for key, value in fields.items()))
    write("tiny/COPYING", "none")
    define("tiny/inst/tiny_triple.m", "y = 3 * x;")
    with tarfile.open(tmp_path / "tiny.tar.gz", "w:gz") as archive:
        archive.add(tmp_path / "tiny", "tiny")
    commands = [
        f"pkg('prefix', '{tmp_path}/prefix', '{tmp_path}/prefix');",
        f"pkg('local_list', '{tmp_path}/packages');",
        f"pkg('install', '-local', '{tmp_path}/tiny.tar.gz');",
    ]
    # Through a computed name, so that the installation is not intercepted.
    write("setup.txt", "\n".join(commands))
    define("install.m", f"feval(char([115 111 117 114 99 101]), '{tmp_path}/setup.txt'); y = 0;")
    define("f.m", "pkg load tiny\ny = tiny_triple(x);")
    define("g.m", "y = tiny_triple(x);")
    # In a process of its own, since the package settings last as long as the session.
    process = subprocess.run(
        [sys.executable, "-c", PACKAGE_SCRIPT],
        cwd=tmp_path,
        env=os.environ | {"XDG_CONFIG_HOME": str(tmp_path), "XDG_DATA_HOME": str(tmp_path)},
        capture_output=True,
        text=True,
        check=False,
    )
    assert process.returncode == 0, process.stderr


@pytest.mark.parametrize(
    ("body", "expected"),
    [("y = x;", False), ("addpath('lib'); y = x;", False), ("addpath(x); y = x;", True)],
)
def test_detects_a_computed_directory_of_addpath(define, body, expected):
    assert OctaveFunction.from_path(define("f.m", body)).adds_computed_directory is expected
