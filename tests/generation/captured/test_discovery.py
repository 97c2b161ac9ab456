"""Scripts that the user did not name. Every target is a file or a server of the test itself."""

import socket

import pytest

from octave_port.generation.captured import discovery
from octave_port.generation.captured.discovery import discover_calls, load_script
from octave_port.generation.captured.safety import find_unproven_function

# Octave expressions for names that no reading of the source finds.
SYSTEM, BUILTIN = "char([115 121 115 116 101 109])", "char([98 117 105 108 116 105 110])"
URLREAD, JAVA = "fliplr('daerlru')", "fliplr('tcejbOavaj')"


@pytest.fixture
def course(write, octave):
    return write("course/twice.m", "function y = twice(x)\ny = 2 * x;\nend\n").parent


@pytest.fixture
def sandbox(course, missing):
    if not discovery.create_script_sandbox([course]):
        missing("bubblewrap does not work here")


@pytest.fixture
def no_sandbox(monkeypatch):
    monkeypatch.setattr(discovery, "create_script_sandbox", lambda directories: None)


@pytest.fixture
def server():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        yield listener


def discover_scripts(course, scripts):
    """Return the call count of each script that ran, and the reason for each that did not."""
    for name, code in scripts.items():
        (course / f"{name}.m").write_text(f"x = twice(3);\n{code}\n")
    paths = [course / f"{name}.m" for name in scripts]
    result = discover_calls(paths, [course / "twice.m"], course)
    counts = {c.path.stem: c.logs[course / "twice.m"].total_count for c in result.captures}
    return counts, {path.stem: reason for path, reason in result.skipped_reasons.items()}


def list_attempts(outside, port):
    """Return by name the code of a harmful script, and a part of the reason for skipping it."""
    touch, url = f"'echo > {outside}/new'", f"'http://127.0.0.1:{port}/'"
    return {
        "shell": (f"system({touch});", "another program"),
        "evaluated": (f'try, eval([{SYSTEM} "({touch})"]); end', "another program"),
        "handle": (f"h = str2func({SYSTEM}); try, h({touch}); end", "another program"),
        "bypass": (f"try, feval({BUILTIN}, {SYSTEM}, {touch}); end", "bypass"),
        "bypass_handle": (
            f"h = str2func({BUILTIN}); try, h('unlink', '{outside}/kept'); end",
            "bypass",
        ),
        "network": (f"try, feval({URLREAD}, {url}); end", "network"),
        "package": (f"pkg('install', {url});", "network"),
        "java": (f"try, feval({JAVA}, 'java.io.File', '{outside}/kept').delete(); end", "Java"),
        "absolute": (f"try, csvwrite('{outside}/new', x); end", "outside its copy"),
        "parent": ("save ../outside/kept x", "outside its copy"),
        "deleted": (f"delete('{outside}/kept');", "outside its copy"),
        "linked": (f"symlink('{outside}', 'alias'); save alias/new x", "link"),
        "upload": ("feval(['sub' 'mit']);", "upload"),
        "submitAll": ("", "upload"),
    }


@pytest.mark.parametrize("mode", ["sandbox", "no_sandbox"])
def test_harmful_scripts_are_skipped_and_change_nothing(mode, request, course, write, server):
    request.getfixturevalue(mode)
    outside = write("outside/kept", "original").parent
    write("course/submit.m", f"function submit()\nsave('{outside}/new');\nend\n")
    attempts = list_attempts(outside, server.getsockname()[1])
    counts, reasons = discover_scripts(course, {name: code for name, (code, _) in attempts.items()})
    assert (counts, reasons.keys()) == ({}, attempts.keys())
    if mode == "sandbox":
        assert {n: r for n, r in reasons.items() if attempts[n][1] not in r} == {}
    assert {path.name: path.read_text() for path in outside.iterdir()} == {"kept": "original"}
    with pytest.raises(BlockingIOError):
        server.accept()


def test_script_may_write_to_its_copy_and_evaluate_text(sandbox, course, write):
    data = write("course/data.txt", "1 2 3")
    outside = write("outside/kept", "original").parent
    (course / "alias").symlink_to(outside)
    code = """clear all; d = load('data.txt'); eval(sprintf('twice(%d);', d(2)));
        name = ['out' '.txt']; save(name, 'd'); delete data.txt; mkdir results
        try, gamrnd(1, 1); end; csvwrite(tempname(), d); plot(d); try, save alias/kept d; end"""
    assert discover_scripts(course, {"lesson": code}) == ({"lesson": 2}, {})
    assert (data.read_text(), (outside / "kept").read_text()) == ("1 2 3", "original")
    assert not (course / "out.txt").exists()


def test_evidently_harmless_script_runs_without_sandbox(no_sandbox, course, write):
    write("course/data.txt", "1 2 3")
    code = "d = load('data.txt'); g = @(t) twice(t) - 1; arrayfun(g, d); plot(d); save out.mat d"
    counts, reasons = discover_scripts(course, {"lesson": code, "other": "eval('twice(1);');"})
    assert counts == {"lesson": 4}
    assert reasons == {"other": "it calls `eval`, which is safe only in bubblewrap"}


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("name = 'twice'; feval(name, 1);", "feval"),
        ("g = @twice; g = 'twice'; cellfun(g, {1});", "cellfun"),
        ("if false, eval = 1; end; eval('1');", "eval"),
        ("h = @unlink;", "unlink"),
        ("load saved.txt", "load"),
        ("name = 'a'; save(name);", "save"),
        ("load data.txt\ntwice(data);", None),
        ("fzero(@twice, 1); ylabel('eval');", None),
    ],
)
def test_function_is_unproven_unless_its_use_is_evidently_harmless(course, write, code, expected):
    write("course/data.txt", "1 2 3")
    write("course/saved.txt", "# name: h\n# type: function handle\n")
    assert find_unproven_function(load_script(write("course/lesson.m", code))) == expected


def test_budget_stops_a_script_and_keeps_its_earlier_calls(no_sandbox, course, monkeypatch):
    monkeypatch.setattr(discovery, "MAX_SCRIPT_SECONDS", 2)
    monkeypatch.setattr(discovery, "MAX_TOTAL_SECONDS", 1)
    counts, reasons = discover_scripts(course, {"endless": "while true, twice(1); end", "late": ""})
    assert counts["endless"] > 1
    assert reasons == {"late": "the 1 s for all scripts were used up"}
