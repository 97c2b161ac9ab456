"""Scripts as courses have them: their printed text, variables and errors."""

import numpy as np
import pytest

from octave_port.errors import InputError
from octave_port.execution.drivers.protocol import LIMIT_ERROR_KIND
from octave_port.execution.effects.locations import Location
from octave_port.execution.effects.octave.limits import EffectLimits
from octave_port.values.model import Opaque


def join_text(effects):
    return "".join(piece.text for piece in effects.printed)


def list_lines(effects):
    return [(piece.text, *piece.location) for piece in effects.printed]


def test_text_is_split_by_statement_execution_also_inside_helpers(run_script):
    helper = """
        function y = twice(x)
          y = 2 * x;
          if x > 1, disp(x), return, end
          fprintf('small\\n');
    """
    effects = run_script(
        """
        for k = 1:2
          fprintf('%d\\n', twice(k));
        end
        fprintf(2, 'standard error'); warning('a warning');
        total = 3
        """,
        {"twice.m": helper},
    )
    assert list_lines(effects) == [
        ("small\n", "twice.m", 4, 2),
        ("2\n", "lesson.m", 2, 2),
        ("2\n", "twice.m", 3, 2),
        ("4\n", "lesson.m", 2, 2),
        ("total = 3\n", "lesson.m", 5, 5),
    ]
    assert [piece.is_display for piece in effects.printed] == [False, False, True, False, True]
    assert effects.printed[1].literals == ("%d\\n",)


def test_the_calling_statement_resumes_after_a_conditional_or_recursive_effect(run_script):
    helper = "function y = count(n)\ny = 0;\nif n, disp(n);y = 1 + count(n - 1); end"
    effects = run_script("for k = 1\n x = count(1);\n disp(count(2))\nend", {"count.m": helper})
    assert list_lines(effects) == [
        ("1\n", "count.m", 3, 2),
        ("2\n", "count.m", 3, 3),
        ("1\n", "count.m", 3, 3),
        ("2\n", "lesson.m", 3, 3),
    ]


def test_a_wide_matrix_is_not_split_and_evalc_keeps_its_output(run_script):
    effects = run_script("x = (1:200) + 0.5\ntext = evalc('show');", {"show.m": "disp(7)"})
    assert "Column" not in join_text(effects)
    assert len(effects.printed) == 1
    assert effects.variables["text"].value.text == "7\n"


def test_a_branch_lists_what_the_others_would_print(run_script):
    effects = run_script("if 1, disp('converged'), else, fprintf('diverged'), end")
    assert effects.printed[0].alternatives == ("diverged",)


@pytest.mark.parametrize("name", ["lesson-1.m", "Ex 2.m", "1_intro.m", "ex1.2.m", "disp.m"])
def test_a_script_may_have_any_name(run_script, name):
    assert list_lines(run_script("disp(mfilename)", name=name)) == [(name[:-2] + "\n", name, 1, 1)]


def test_crlf_and_latin_1(run_script):
    effects = run_script(b"% caf\xe9\r\nx = [1 ...\r\n 2];\r\ndisp(x(2))\r\n")
    assert list_lines(effects) == [("2\n", "lesson.m", 4, 4)]


def test_local_functions_are_defined_anywhere_and_survive_clear(run_script):
    effects = run_script(
        """
        1;
        function y = early(x), y = x - 2; end
        clear all
        library
        disp([fzero('early', [0 3]), late(1), shared(1)])
        function y = late(x)
          y = early(x)
        end
        """,
        {"library.m": "1;\nfunction y = shared(x)\n y = late(x + 1);\nend"},
    )
    assert list_lines(effects)[0] == ("y = -1\n", "lesson.m", 7, 5)
    assert effects.printed[-1].text.split() == ["2", "-1", "0"]
    assert run_script("early(1)", status="error").outcome.message == "'early' undefined"


def test_two_definitions_of_one_function_are_rejected(create_runner):
    with pytest.raises(InputError, match="defines the function f"):
        create_runner("other\nfunction f, 1, end", {"other.m": "1;\nfunction f, 2, end"})


def test_scripts_call_and_run_scripts(run_script):
    files = {
        "setup.m": "a = 1\nreturn\na = 2",
        "part two/step-1.m": "b = add(a, load('b.txt'))",
        "part two/add.m": "function c = add(a, b)\nc = a + b;",
        "part two/b.txt": "5",
        "3.m": "c = b + 1",
        "4.m": "d = c + 1",
    }
    effects = run_script(
        "setup\nrun('part two/step-1.m')\nsource 3.m\nrun(num2str(4))\nreturn\ndisp(0)", files
    )
    assert list_lines(effects) == [
        ("a = 1\n", "setup.m", 1, 1),
        ("b = 6\n", "step-1.m", 1, 2),
        ("c = 7\n", "3.m", 1, 3),
        ("d = 8\n", "lesson.m", 4, 4),
    ]
    assert effects.notes == (
        "lesson.m line 4 runs 4.m, whose effects are attributed to that line.",
    )


def test_helpers_are_found_through_addpath_and_cd(run_script):
    effects = run_script(
        """
        cd(fileparts(mfilename('fullpath')))
        addpath(genpath('lib'))
        show
        """,
        {"lib/deep/show.m": "function show\ndisp(1)"},
    )
    assert list_lines(effects) == [("1\n", "show.m", 2, 3)]
    effects = run_script("cd lib/deep\nshow")
    assert list_lines(effects) == [("1\n", "show.m", 2, 2)]
    effects = run_script("addpath(lower('LIB/DEEP'))\nshow")
    assert list_lines(effects) == [("1\n", "lesson.m", 2, 2)]
    assert "computes a directory for addpath" in effects.notes[0]
    with pytest.raises(InputError, match="hides"):
        run_script("cd lib/deep\nshow", {"show.m": "function show\ndisp(2)"})


def test_the_workspace_is_the_base_workspace_and_has_only_the_scripts_variables(run_script):
    effects = run_script(
        """
        global g
        g = 1; a = 2; b = 3;
        clearvars -except a
        disp(strjoin(who'))
        disp(strjoin(who('global')'))
        clear all; clear -global; clear global; clear -regexp .; clear *
        disp(numel(who))
        define; eval('c = fetched + 1;');
        """,
        {"define.m": "function define\nassignin('base', 'fetched', 4);"},
    )
    assert join_text(effects) == "a\ng\n0\n"
    assert effects.variables["c"].value == 5


def test_clear_all_resets_persistent_variables(run_script):
    counter = "function n = count\npersistent k = 0;\nn = ++k;"
    effects = run_script("count; disp(count), clear all, disp(count)", {"count.m": counter})
    assert join_text(effects) == "2\n1\n"


def test_help_is_wording_and_terminal_commands_print_nothing(run_script, tmp_path):
    effects = run_script("% Lesson 12.\nclc; more off; echo on; diary log.txt\nhelp lesson")
    (piece,) = effects.printed
    assert "Lesson 12." in piece.text
    assert f"{tmp_path}/course/lesson.m" in piece.text.split()
    assert piece.literals == (piece.text,)
    assert not effects.files
    assert len(effects.notes) == 2


def test_variables_have_their_last_assignment_and_exclusion(run_script):
    effects = run_script(
        """
        for k = 1:2, x(k) = k; end
        for n = 1:2, end
        n = 5; timer = tic; h = plot(x); file = fopen('a.txt', 'w'); here = pwd;
        huge = 1:1e9; table = containers.Map();
        x(3) = 3; counts = hist(x); 1 + 1;
        """
    )
    variables = effects.variables
    excluded = {name for name, variable in variables.items() if variable.exclusion}
    assert excluded == {"k", "timer", "h", "file", "here", "ans"}
    assert variables["x"].location == Location("lesson.m", 5, 5)
    np.testing.assert_array_equal(variables["x"].value, [[1, 2, 3]])
    assert variables["huge"].value == Opaque("double above the size limit")
    assert variables["table"].value == Opaque("containers.Map")


def test_an_error_keeps_the_earlier_effects_and_names_the_users_line(run_script):
    helper = "function y = pick(x)\n\ny = x(3);\nend"
    effects = run_script(
        "a = 1\nfor k = 1:2\n b = pick(k);\nend", {"pick.m": helper}, status="error"
    )
    assert effects.error_location == Location("pick.m", 3, 3)
    assert effects.outcome.error_kind == "Octave:index-out-of-bounds"
    assert join_text(effects) == "a = 1\n"
    assert effects.variables.keys() == {"a", "k"}


def test_a_syntax_error_has_no_path_of_the_job(run_script):
    effects = run_script("a = 1;\nb = (2;\n", status="error")
    assert effects.error_location == Location("lesson.m", 2, 2)
    assert "syntax error" in effects.outcome.message
    assert "octave" not in effects.outcome.message


def test_exit_ends_the_script_even_inside_try(run_script):
    effects = run_script("x = 1\nwhile true, try, exit; x = 2; catch, x = 3; end, end")
    assert (join_text(effects), effects.variables["x"].value) == ("x = 1\n", 1)
    effects = run_script("x = 1;\nquit(3)", status="error")
    assert (effects.outcome.message, effects.error_location.line) == ("it exits with status 3", 2)


@pytest.mark.parametrize(
    ("code", "limit"),
    [
        ("while true, try, disp(1); end, end", {"printed_bytes": 100}),
        ("disp(ones(100))", {"printed_bytes": 100}),
        ("while true, disp(1); end", {"printed_segments": 100}),
        ("for k = 1:200, system('true'); end", {"event_count": 3}),
        ("for k = 1:4, save(num2str(k), 'k'); end", {"file_count": 3}),
    ],
)
def test_a_limit_ends_the_run(run_script, code, limit):
    outcome = run_script(code, limits=EffectLimits(**limit), status="error").outcome
    assert outcome.error_kind == LIMIT_ERROR_KIND
    assert f"the limit of {next(iter(limit.values()))}" in outcome.message


def test_a_timeout_names_the_running_line(run_script):
    effects = run_script("x = 1;\nwhile true, end", timeout=2, status="timeout")
    assert effects.error_location == Location("lesson.m", 2, 2)
