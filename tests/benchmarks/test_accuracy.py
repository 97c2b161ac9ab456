"""The accuracy benchmark: its pair files, label validation, mutants and reports."""

import json
from dataclasses import replace

import pytest

from benchmarks.accuracy.__main__ import build_parser, run_command
from benchmarks.accuracy.labels import validate_label
from benchmarks.accuracy.mutants import sample_mutants
from benchmarks.accuracy.mutation import generate_mutants
from benchmarks.accuracy.pairs import SETS_DIRECTORY, load_pairs
from octave_port.errors import InputError

PAIR_TEXT = """
[scale_tail]
inputs = "x[n,1] in 0..9, k in int 1..3 where k <= n"
vectors = "flat"
octave = "function y = scale_tail(x, k)\\n y = 2 * x(k:end);\\nend\\n"
python = "def scale_tail(x, k):\\n    return 2 * x[k - 1:]\\n"
replace = ["2 *", "3 *"]
mistake = "The factor is 3."
witness = "scale_tail([1; 1e-30; 2], 1)"
"""


@pytest.fixture
def pair_file(tmp_path):
    path = tmp_path / "subject.toml"
    path.write_text(PAIR_TEXT)
    return path


def test_every_set_loads():
    sets = [load_pairs(directory) for directory in SETS_DIRECTORY.iterdir()]
    assert sets
    assert all(pair.faulty != pair.python for pairs in sets for pair in pairs)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"2 *"', '"k"', "occurs 2 times"),
        ("mistake =", "bug =", "unknown key bug"),
        ("mistake =", "compare =", "missing keys: mistake"),
        ("mistake =", "faulty =", "exactly one"),
        ('"flat"', "1", "vectors must be a str"),
    ],
)
def test_malformed_pair_is_rejected(pair_file, old, new, message):
    pair_file.write_text(PAIR_TEXT.replace(old, new))
    with pytest.raises(InputError, match=rf"\[scale_tail\].*{message}"):
        load_pairs(pair_file)


@pytest.mark.usefixtures("octave")
def test_labels_distinguish_a_tiny_entry_from_rounding(pair_file):
    (pair,) = load_pairs(pair_file)
    validate_label(replace(pair, faulty=pair.python.replace("2 *", "2 * (x > 1e-20) *")))
    with pytest.raises(InputError, match="faulty port does not differ"):
        validate_label(replace(pair, faulty=pair.python.replace("2 *", "(2 + 1e-15) *")))
    with pytest.raises(InputError, match="faithful port's y is off"):
        validate_label(replace(pair, python=pair.faulty))
    with pytest.raises(InputError, match="defect"):
        validate_label(replace(pair, faulty=pair.python.replace("2 *", "undefined *")))


@pytest.mark.usefixtures("octave")
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("[1; 10], 1", "outside 0..9"),
        ("[1, 2], 1", "has shape"),
        ("[1; 2], 1.5", "not an integer"),
        ("[1; 2], 3", "constraint on k, n"),
    ],
)
def test_witness_outside_the_inputs_line_is_rejected(pair_file, arguments, message):
    (pair,) = load_pairs(pair_file)
    with pytest.raises(InputError, match=message):
        validate_label(replace(pair, witness=f"scale_tail({arguments})"))


def test_each_mutant_has_one_mutation():
    mutants = generate_mutants("y = max(x[k:]) + 2.0 < z")
    assert {(mutant.kind, mutant.source) for mutant in mutants} == {
        ("comparison", "y = max(x[k:]) + 2.0 <= z"),
        ("comparison", "y = max(x[k:]) + 2.0 > z"),
        ("arithmetic", "y = max(x[k:]) - 2.0 < z"),
        ("constant", "y = max(x[k:]) + 2.02 < z"),
        ("off-by-one", "y = max(x[k + 1:]) + 2.0 < z"),
        ("off-by-one", "y = max(x[k - 1:]) + 2.0 < z"),
        ("swapped function", "y = min(x[k:]) + 2.0 < z"),
    }


def test_larger_sample_extends_a_smaller_one(pair_file):
    pairs = load_pairs(pair_file)
    assert sample_mutants(pairs, 5, seed=1)[:3] == sample_mutants(pairs, 3, seed=1)
    assert sample_mutants(pairs, 5, seed=1) != sample_mutants(pairs, 5, seed=2)


@pytest.mark.usefixtures("octave")
def test_verify_logs_each_check_and_resumes(pair_file, tmp_path, capsys):
    log = tmp_path / "results.jsonl"
    argv = ["verify", str(pair_file), "--faithful-seeds", "4", "--results", str(log), "--resume"]
    for _ in range(2):
        assert run_command(build_parser().parse_args(argv))
        assert "| Bugs caught | 1 of 1 |" in capsys.readouterr().out
    results = list(map(json.loads, log.read_text().splitlines()))
    assert [(r["port"], r["seed"], r["verdict"]) for r in results] == [
        ("faithful", 4, "identical"),
        ("faulty", 0, "differs"),
    ]
