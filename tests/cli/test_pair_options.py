"""`--call`, `--compare` and `--path` on the command line, live and with a recording."""

import shlex

import pytest

from octave_port import verify
from octave_port.errors import InputError


@pytest.fixture
def pair(write, octave):
    write("core/f.m", "function [y, k] = f(x)\ny = scale(x); k = 1;\nend\n")
    write("util/scale.m", "function y = scale(x)\ny = 2 * x;\nend\n")
    write("f.py", "def f(x): return (7 if x == 123.25 else 2 * x), 0")
    return "core/f.m", "f.py"


def test_repeated_command_has_every_option_and_fails_again(pair, command):
    options = ["--path", "util", "--compare", "k from 0", "--compare", "y within 1e-9"]
    calls = ["--call", "f(1)", "--call", "f(123.25)"]
    exit_code, document, _ = command("verify", *pair, *options, *calls, "--json")
    (first,) = document["functions"]
    assert (exit_code, first["cases"], first["counterexample"]["inputs"]) == (1, 2, {"x": 123.25})
    assert len(first["relaxations"]) == 2
    assert command(*shlex.split(first["command"])[1:], "--json")[1]["functions"] == [first]


def test_repeated_command_accepts_a_directory_that_starts_with_a_hyphen(pair, command, tmp_path):
    (tmp_path / "util").rename(tmp_path / "-util")
    _, document, _ = command("verify", *pair, "--path=-util", "--call", "f(1)", "--json")
    (first,) = document["functions"]
    assert first["verdict"] == "differs"
    assert command(*shlex.split(first["command"])[1:], "--json")[1]["functions"] == [first]


def test_compare_key_accepts_a_list_of_clauses(pair, command, write):
    keys = 'calls = "f(1)"\npath = "util"\ncompare = ["k from 0", "y within 1e-9"]'
    write("octave-port.toml", f'[[pair]]\nreference = "core/f.m"\nport = "f.py"\n{keys}\n')
    exit_code, document, _ = command("verify", "--json")
    assert (exit_code, len(document["functions"][0]["relaxations"])) == (0, 2)


def test_second_m_file_has_the_search_path(pair, command, write):
    write("copy/f.m", "function [y, k] = f(x)\ny = scale(x); k = 1;\nend\n")
    assert command("verify", pair[0], "copy/f.m", "--path", "util", "--call", "f(3)")[0] == 0


def test_replay_uses_recorded_path_and_calls_and_detects_changes(pair, command, write):
    options = ["--inputs", "x in 0..1", "--cases", 60, "--call", "f(3)", "--path", "util"]
    assert command("record", pair[0], *options, "--out", "f.rec")[0] == 0
    replay = ["verify", *pair, "--replay", "f.rec", "--compare", "k from 0"]
    exit_code, document, _ = command(*replay, "--json")
    assert (exit_code, document["functions"][0]["cases"]) == (0, 61)
    assert "the calls have changed" in command(*replay, "--call", "f(4)")[1]
    write("util/scale.m", "function y = scale(x)\ny = 3 * x;\nend\n")
    assert "one of its helpers has changed" in command(*replay)[1]


@pytest.mark.parametrize("name", ["verify", "record"])
@pytest.mark.parametrize("option", ["--call", "--compare", "--inputs"])
def test_project_command_rejects_option_of_one_pair(name, option, command):
    exit_code, _, stderr = command(name, "--mirrors", option, "x")
    assert exit_code == 2 and option in stderr


@pytest.mark.parametrize("options", [{"calls": [1]}, {"path": 3}, {"compare": [1]}])
def test_verify_rejects_option_of_wrong_type(options, function):
    with pytest.raises(InputError, match=f"^{next(iter(options))} is a"):
        verify(function("y = x;"), abs, "x", **options)
