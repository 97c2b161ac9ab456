"""Verification of the package's mirrors: unchanged, with injected bugs, and without Octave."""

import numpy as np
import pytest

import octave_port
from octave_port import verify
from octave_port.resources import REFERENCE_DIRECTORY

MIRROR_NAMES = [
    "computeCost",
    "computeCostMulti",
    "estimate",
    "featureNormalize",
    "gradientDescent",
    "gradientDescentMulti",
    "normalEqn",
    "ex1_multi",
    "linearRegression",
]


def test_all_mirrors_pass_against_live_octave(octave, command):
    exit_code, report, _ = command("verify", "--json")
    assert exit_code == 0
    assert (report["format"], report["checked"]) == (1, "mirrors")
    assert report["octave"] == {"version": octave.version, "live": True}
    functions = {function["name"]: function for function in report["functions"]}
    assert list(functions) == MIRROR_NAMES
    assert [function["cases"] for function in functions.values()] == [500] * 7 + [1, 1]
    compared = {"printed_numbers": 43, "series": 3, "files": 0, "variables": 12}
    assert functions["ex1_multi"]["effects"]["compared"] == compared
    assert functions["featureNormalize"]["verdict"] == "identical"
    assert functions["featureNormalize"]["identical"] == 500


def test_table_title_names_mirrors_octave_version_and_seed(octave, command):
    exit_code, stdout, _ = command("verify", "normalEqn", "--cases", 150, "--seed", 7)
    assert exit_code == 0
    assert f"own mirrors (not your code) with live Octave {octave.version}; seed 7" in stdout
    assert stdout.splitlines()[3].split()[:2] == ["normalEqn", "150"]


def test_too_few_cases_give_unchecked_verdict(octave, command):
    exit_code, report, _ = command("verify", "estimate", "--cases", 20, "--json")
    assert (exit_code, report["functions"][0]["verdict"]) == (2, "unchecked")


def test_unknown_function_name_exits_2_and_lists_names(command):
    exit_code, _, stderr = command("verify", "normaleqn")
    assert exit_code == 2
    assert "normalEqn" in stderr


def test_packaged_recordings_are_current_and_replayed_without_octave(command, monkeypatch):
    monkeypatch.setenv("OCTAVE_EXECUTABLE", "no-such-octave")
    exit_code, report, stderr = command("verify", "--json")
    assert exit_code == 0, f"{stderr}Run `make recordings`."
    assert report["octave"]["live"] is False
    assert [function["name"] for function in report["functions"]] == MIRROR_NAMES
    stdout = command("verify", "estimate")[1]
    assert "not a live Octave" in stdout
    assert "apt-get install octave" in stdout


def test_doctor_reports_octave_or_how_to_install_it(octave, command, monkeypatch):
    exit_code, stdout, _ = command("doctor")
    assert exit_code == 0
    assert octave.version in stdout
    assert "BLAS" in stdout
    monkeypatch.setenv("OCTAVE_EXECUTABLE", "no-such-octave")
    exit_code, stdout, _ = command("doctor")
    assert exit_code == 2
    assert "brew install octave" in stdout


def normalize_with_population_std(X):
    _, mu, sigma = octave_port.featureNormalize(X)
    count = max(X.shape) if len(X) == 1 else len(X)
    sigma = sigma * np.sqrt((count - 1) / count)
    return (X - mu) / sigma, mu, sigma


def create_descent_port(bug):
    def port(X, y, theta, alpha, num_iters):
        history = np.zeros(num_iters)
        for step in range(num_iters):
            previous_theta = theta
            theta = theta.copy()
            for j in range(len(theta)):
                source = theta if bug == "one at a time" else previous_theta
                update = alpha / len(y) * X[:, j] @ (X @ source - y)
                theta[j] -= np.float32(update) if bug == "float32" else update
            cost_theta = previous_theta if bug == "cost first" else theta
            history[step] = octave_port.computeCostMulti(X, y, cost_theta)
        return theta, history

    return port


@pytest.mark.parametrize(
    ("name", "port", "expected_verdict"),
    [
        ("featureNormalize", normalize_with_population_std, "differs"),
        ("computeCostMulti", lambda *args: 2 * octave_port.computeCostMulti(*args), "differs"),
        ("gradientDescentMulti", create_descent_port("cost first"), "differs"),
        ("gradientDescentMulti", create_descent_port("one at a time"), "differs"),
        ("gradientDescentMulti", create_descent_port("float32"), "differs"),
        ("gradientDescentMulti", create_descent_port(None), "equal"),
    ],
)
@pytest.mark.parametrize("live", [True, False])
def test_verify_detects_injected_mirror_bugs(name, port, expected_verdict, live, octave):
    recording = (
        None if live else octave_port.resources.PACKAGE_DIRECTORY / "recordings" / f"{name}.rec"
    )
    result = verify(
        REFERENCE_DIRECTORY / f"{name}.m", port, replay=recording, counterexamples=False
    )
    assert result.verdict == expected_verdict
