"""`init` on many pairs, on an unusual project file, and concurrently with another `init`."""

import cProfile
import pstats
from concurrent.futures import ThreadPoolExecutor

import pytest

from octave_port.errors import InputError
from octave_port.project.config import read_project
from octave_port.project.pairing import initialize_project


def write_pairs(root, stems):
    """Write a reference and a port for each relative path, and return their two directories."""
    for stem in stems:
        name = stem.rpartition("/")[2]
        sources = {
            f"octave/{stem}.m": f"function r = {name}()\nr = 1;\n",
            f"python/{stem}.py": f"def {name}(): return 1\n",
        }
        for relative_path, text in sources.items():
            (root / relative_path).parent.mkdir(parents=True, exist_ok=True)
            (root / relative_path).write_text(text)
    return root / "octave", root / "python"


@pytest.mark.parametrize("pattern", ["f{}", "week{}/f"], ids=["one directory", "one name"])
def test_function_calls_grow_linearly_with_the_pairs(pattern, tmp_path):
    def count_calls(pair_count):
        root = tmp_path / str(pair_count)
        directories = write_pairs(root, map(pattern.format, range(pair_count)))
        with cProfile.Profile() as profile:
            for expected_count in (pair_count, 0):
                pairing = initialize_project(*directories, root / "octave-port.toml")
                assert (len(pairing.added_pairs), pairing.unpaired_reasons) == (expected_count, {})
                assert read_project(root / "octave-port.toml").find_unported_functions() == []
        return pstats.Stats(profile).total_calls

    count_calls(1)  # imports and caches
    assert count_calls(160) < 4.5 * count_calls(40)


def test_concurrent_init_runs_preserve_every_pair(tmp_path):
    config = tmp_path / "octave-port.toml"
    projects = [
        write_pairs(tmp_path / part, [f"{part}{index}" for index in range(20)]) for part in "abcd"
    ]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda directories: initialize_project(*directories, config), 2 * projects))
    names = [pair.name for pair in read_project(config).pairs]
    assert len(names) == len(set(names)) == 80


def test_inline_pair_array_is_not_corrupted(tmp_path):
    config, text = tmp_path / "octave-port.toml", 'pair = [{reference = "a.m", port = "a.py"}]\n'
    config.write_text(text)
    with pytest.raises(InputError, match="can be added"):
        initialize_project(*write_pairs(tmp_path, ["f"]), config)
    assert config.read_text() == text
