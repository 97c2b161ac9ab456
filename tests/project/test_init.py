"""`init`: names with a prefix or suffix, packages, the path, and inferred inputs."""

import tomllib

import pytest

from octave_port.project.config import read_project


@pytest.fixture
def run_init(command, tmp_path):
    """Run `init`, and return its output and the pairs of the file by name."""

    def run(*options):
        exit_code, stdout, stderr = command("init", "octave", "python", *options)
        assert exit_code == 0, stderr
        return stdout, {
            pair.name: pair for pair in read_project(tmp_path / "octave-port.toml").pairs
        }

    return run


@pytest.fixture
def define(write):
    def define_function(stem, body="y = 1;", parameters=""):
        name = stem.rpartition("/")[2]
        write(f"octave/{stem}.m", f"function y = {name}({parameters})\n{body}\nend\n")

    return define_function


def format_ports(names):
    return "".join(f"def {name}(*arguments): return 1\n" for name in names.split())


@pytest.mark.parametrize(
    ("references", "ports", "expected"),
    [
        ("sw_dens sw_dens0", "dens", {"sw_dens": ":dens"}),
        ("sw_dens", "dens", {"sw_dens": ":dens"}),
        ("dens svel", "dens_py svel_py", {"dens": ":dens_py", "svel": ":svel_py"}),
        ("mrExp mrLog", "exp log", {"mrExp": ":exp", "mrLog": ":log"}),
        ("dens sw_dens sw_svel", "dens", {"dens": ""}),
        ("sw_dens sw_a gsw_dens gsw_b", "dens", {}),
        ("dens", "py_dens py_a np_dens np_b", {}),
        ("sigmoidGradient", "sigmoid", {}),
        ("sigmoid_gradient predict", "sigmoid", {}),
        ("dens svel", "test_dens test_svel", {}),
    ],
)
def test_affix_matches(run_init, define, write, references, ports, expected):
    for name in references.split():
        define(name)
    write("python/eos.py", format_ports(ports))
    stdout, pairs = run_init()
    assert {name: p.port.removeprefix("python/eos.py") for name, p in pairs.items()} == expected
    assert stdout.count("by prefix or suffix") == sum(map(bool, expected.values()))


def test_function_of_existing_pair_is_not_paired_again(run_init, define, write):
    write("python/eos.py", format_ports("dens"))
    define("sw_dens")
    run_init()
    define("gsw_dens")
    define("gsw_svel")
    assert list(run_init()[1]) == ["sw_dens"]


def test_package_selects_among_ports(run_init, define, write):
    define("+geometry/area")
    write("python/geometry.py", format_ports("area"))
    write("python/maps.py", format_ports("area"))
    assert run_init()[1]["area"].port == "python/geometry.py"


def test_pair_gets_directories_of_unambiguous_helpers(octave, run_init, define, write):
    define("core/f", "y = a() + shared() + mean(1);")
    define("util/a", "y = geo.b();")
    define("lib/+geo/b")
    for stem in ["one/shared", "two/shared", "compatibility/mean"]:
        define(stem)
    write("python/f.py", format_ports("f"))
    assert run_init()[1]["f"].path == ["octave/util", "octave/lib"]


@pytest.mark.parametrize("config_exists", [False, True])
def test_path_option_is_written_at_top_level(run_init, define, write, tmp_path, config_exists):
    define("f")
    write("python/f.py", format_ports("f g"))
    write("one/a.m", "1;")
    write("two/a.m", "1;")
    if config_exists:
        run_init()
    run_init("--path", tmp_path / "one")
    define("g")
    _, pairs = run_init("--path", "two")
    assert (pairs["f"].path, pairs["g"].path) == (["one"], ["one", "two"])
    assert tomllib.loads((tmp_path / "octave-port.toml").read_text())["path"] == ["one"]


def test_failed_inference_does_not_stop_other_pairs(octave, run_init, define, write):
    define("f", "y = 2 * x;", "x")
    define("g", "error('never valid');", "x")
    define("h")
    write("octave/bad-name.m", "function y = bad_name()\ny = 1;\nend")
    write("python/all.py", format_ports("f g h bad_name"))
    stdout, pairs = run_init()
    assert pairs["f"].inputs.startswith("x[")
    assert (pairs["g"].inputs, pairs["h"].inputs) == ("TODO: x", "")
    assert "never valid" in stdout
    assert "Octave cannot call bad-name.m" in stdout


def test_missing_octave_leaves_placeholder(run_init, define, write, monkeypatch, tmp_path):
    monkeypatch.setenv("OCTAVE_EXECUTABLE", str(tmp_path / "absent"))
    define("f", "y = 2 * x;", "x")
    write("python/f.py", format_ports("f"))
    stdout, pairs = run_init()
    assert pairs["f"].inputs == "TODO: x"
    assert "not inferred" in stdout
