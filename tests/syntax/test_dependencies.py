"""Test which files are read with a reference, and so are covered by its fingerprint."""

import pytest

from octave_port import verify
from octave_port.errors import InputError
from octave_port.recording.format1_fingerprint import compute_format1_fingerprint
from octave_port.syntax.analysis.dependencies import compute_fingerprint
from octave_port.syntax.functions import OctaveFunction
from octave_port.syntax.limits import MAX_HELPER_FILES, MAX_M_FILE_BYTES

SIBLINGS = {
    "gain.m": "function y = gain(x)\ny = 2 * x;\nend",
    "gain2.m": "function y = gain2(x)\ny = 3 * x;\nend",
    "private/offset.m": "function y = offset(x)\npersistent count\ny = x / 7;\nend",
    "demo.m": "disp(1)",
}
ALL_FUNCTIONS = {"gain", "gain2", "offset"}


@pytest.fixture
def write_reference(tmp_path):
    def write(body):
        (tmp_path / "private").mkdir()
        for name, text in {**SIBLINGS, "f.m": f"function y = f(x, g)\n{body}\nend"}.items():
            (tmp_path / name).write_text(text)
        return tmp_path / "f.m"

    return write


def list_helper_names(path):
    return {name.removesuffix(".m") for name in OctaveFunction.from_path(path).files} - {"f"}


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("y = gain(x); % offset", {"gain"}),
        ("disp('the offset'); s.gain = 1;", {"gain", "offset"}),
        ("y = [1, ... gain\n2];\n%{\noffset\n%}", set()),
        ("disp('%'); demo", {"demo"}),
        ("y = gain(x +* ;", {"gain"}),
    ],
)
def test_each_word_outside_comments_names_a_dependency(write_reference, body, expected):
    assert list_helper_names(write_reference(body)) == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("feval(['ga' 'in'], x);", {"gain"}),
        ("h = str2func(strcat('off', 'set'));", {"offset"}),
        ("name = ['ga' g]; cellfun(name, {x});", {"gain", "gain2"}),
        ("eval(sprintf('y = gai%s(%d);', g, x));", {"gain", "gain2"}),
        ("cellfun(@str2func, {['ga' 'in']});", {"gain"}),
        ("call(['ga' 'in']);\nend\nfunction call(name)\nfeval(name);", {"gain"}),
        ("feval(choose());\nend\nfunction name = choose()\nname = ['ga' 'in'];", {"gain"}),
        ("feval(sprintf('gain%d', x));", {"gain", "gain2"}),
        ("feval(sprintf('gai%d', x));", set()),
        ("try, end; a = 'ga'; b = 'in'; feval([a b], x);", ALL_FUNCTIONS),
        ("eval(lower('GAIN(x)'), 'y = x;');", ALL_FUNCTIONS),
        ("text = 'again'; cellfun(text(2:end), x, 'ErrorHandler', g);", ALL_FUNCTIONS),
        ("exist(g); feval(g) +* 1;", ALL_FUNCTIONS),
    ],
)
def test_function_files_that_match_a_computed_name_are_read(write_reference, body, expected):
    assert list_helper_names(write_reference(body)) == expected


@pytest.mark.parametrize(
    "body",
    [
        "y = feval(g, x); disp(['value ' sprintf('%s', y)]);",
        "if ischar(g), g = str2func(g); end; y = arrayfun(g, x);",
        "g = fcnchk(g); s.g = g; s.range = [x 2]; y = fzero(s.g, s.range);",
        "y = feval(lower('SIN'), x);",
        "s = ['feval(g, x']; s = [s, ')']; y = eval(s);",
        "y = cellfun(@(v) ['a' v], x);",
        "eval(['a' num2str(x) ' = ' num2str(x)]); eval('y = 1;');",
    ],
)
def test_handle_argument_or_unmatched_name_adds_no_dependency(write_reference, body):
    assert list_helper_names(write_reference(body)) == set()


def test_possible_callee_has_effects_but_does_not_affect_literals(write_reference):
    function = OctaveFunction.from_path(write_reference("try, y = feval(lower(g), x); end"))
    assert "gain" not in function.identifiers
    assert "persistent" in function.possible_identifiers - function.identifiers
    assert (function.has_persistent_state, function.literals) == (True, ())


def test_computed_name_inside_try_does_not_hide_a_mismatch(write_reference):
    path = write_reference("try, y = feval(['ga' 'in'], x); catch, y = x; end")
    assert verify(path, lambda x, g: x, cases=[(1.5, 0.0)]).verdict == "differs"
    assert verify(path, lambda x, g: 2 * x, cases=[(1.5, 0.0)]).verdict == "identical"


def test_computed_name_ignores_an_oversized_script(write_reference):
    path = write_reference("try, feval(lower(g)); end")
    path.with_name("table.m").write_text("x = 1;\n" * MAX_M_FILE_BYTES)
    assert list_helper_names(path) == ALL_FUNCTIONS


def test_computed_name_that_matches_too_many_files_is_rejected(write_reference):
    path = write_reference("try, feval(lower(g)); end")
    for index in range(MAX_HELPER_FILES):
        path.with_name(f"h{index}.m").write_text("function h()\nend")
    with pytest.raises(InputError, match="limit"):
        OctaveFunction.from_path(path)


@pytest.mark.parametrize(
    ("body", "data_names"),
    [
        ("load('w.txt'); % 'v.mat'", ["w.txt"]),
        ("load v", ["v.mat"]),
        # Format 1 pairs the transpose with the opening quote, and so does not cover the file.
        ("y = x' * load('w.txt');", []),
    ],
)
def test_format1_fingerprint_covers_quoted_file_names(write_reference, body, data_names):
    path = write_reference(body)
    for name in ("w.txt", "v.mat"):
        path.with_name(name).write_text("1")
    files = {name: path.with_name(name).read_bytes() for name in ["f.m", *data_names]}
    assert compute_format1_fingerprint(path) == compute_fingerprint(files)


@pytest.mark.parametrize(
    ("name", "is_unchanged"), [("g", True), ("lower(g)", True), ("['ga' 'in']", False)]
)
def test_format1_fingerprint_changes_only_for_a_specific_name(write_reference, name, is_unchanged):
    path = write_reference(f"y = feval({name}, x);")
    stored_fingerprint = compute_fingerprint({"f.m": path.read_bytes()})
    assert (compute_format1_fingerprint(path) == stored_fingerprint) == is_unchanged
