"""The static guards, which need no Octave: no function here is ever called."""

import pytest

from octave_port.errors import UncheckedError
from octave_port.generation.inference.candidates.slots import create_slots
from octave_port.generation.inference.evidence.examples import find_example_calls
from octave_port.generation.inference.safety import validate_side_effects
from octave_port.generation.inference.search import infer_inputs
from octave_port.syntax.functions import OctaveFunction


def create_function(body, **helpers):
    files = {"f": f"function y = f(x)\n{body}\nend\n", **helpers}
    return OctaveFunction.from_files("f", {f"{n}.m": text.encode() for n, text in files.items()})


@pytest.mark.parametrize(
    ("body", "name"),
    [
        ("y = system(x);", "system"),
        ("y = feval('system', x);", "system"),
        ("y = cellfun(@unlink, x);", "unlink"),
        ("y = cellfun('unlink', x);", "unlink"),
        ("eval('y = unix(x);');", "unix"),
        ("g = str2func(['del' 'ete']); g(x); y = 1;", "delete"),
        ("y = feval(['url' x], x);", "urlread"),
        ("y = urlread(x);", "urlread"),
        ("y = x; run('cleanup.m');", "run"),
        ("y = x; source('cleanup.m');", "source"),
        ("delete(x); y = 1;", "delete"),
        ("y = movefile('a.txt', x);", "movefile"),
        ("y = fopen([x '.txt'], 'w');", "fopen"),
        ("y = fopen(x, x);", "fopen"),
        ("y = x; dlmwrite('/data/results.txt', y);", "dlmwrite"),
        ("y = x; delete('~/results.txt');", "delete"),
        ("y = x; delete('../results.txt');", "delete"),
        ("y = x; cd('/data'); save('results.txt', 'y');", "save"),
    ],
)
def test_rejects_a_function_with_side_effects(body, name):
    with pytest.raises(UncheckedError, match=f"calls `{name}`.*--inputs"):
        validate_side_effects(create_function(body))


def test_rejects_addpath_only_for_a_computed_directory(write):
    def load_function(statement):
        return OctaveFunction.from_path(write("f.m", f"function y = f(x)\n{statement}\nend\n"))

    assert validate_side_effects(load_function("addpath('lib'); y = x;")) is None
    with pytest.raises(UncheckedError, match=r"calls `addpath`.*--inputs"):
        validate_side_effects(load_function("addpath(getenv('LIB')); y = x;"))


def test_inference_rejects_side_effects_in_a_helper_that_a_variable_does_not_hide():
    helper = "function y = helper(x)\ny = unlink(x);\nend\n"
    with pytest.raises(UncheckedError, match="calls `unlink`"):
        infer_inputs(create_function("unlink = 1; y = helper(x);", helper=helper), 10)


@pytest.mark.parametrize(
    "body",
    [
        "system = x; y = system(1);",
        "y = x.delete;",
        "source = x; for run = 1:3, y = source(run); end",
        "y = fopen(x, 'r');",
        "y = fopen('log.txt', 'w'); fprintf(y, x);",
        "y = x; save('-ascii', 'results.txt', 'y');",
        "y = x; % system(x)",
    ],
)
def test_accepts_a_function_without_side_effects(body):
    assert validate_side_effects(create_function(body)) is None


def test_generates_no_text_for_a_function_that_evaluates_it():
    def list_kinds(body):
        (slot,) = create_slots(create_function(body), [])
        return {alternative.form.kind for alternative in slot.alternatives}

    assert "text" in list_kinds("y = strtrim(x);")
    assert "text" not in list_kinds("y = eval(strtrim(x));")


def test_evaluates_only_pure_arguments_of_an_example():
    lines = ["a = eye(2);", "unrelated = mkdir('d');", "b = mkdir('e');", "y = f(a, b, 3)"]
    assert find_example_calls(lines, "f") == [("a = eye(2);\nvalue__ = a;", "", "value__ = 3;")]


def test_reads_examples_from_test_blocks_but_not_from_signatures():
    lines = ["y = f(x, n)", "!assert (f([1 2], 3), 4)", "!error f(-1, 0)"]
    assert find_example_calls(lines, "f") == [("value__ = [1 2];", "value__ = 3;")]
