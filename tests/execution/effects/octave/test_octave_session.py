"""The clock, the keyboard, and the isolation of one case from the next."""

import numpy as np

from octave_port.execution.drivers.protocol import INPUT_ERROR_KIND
from octave_port.verification.rounding.perturbed_runs import FIRST_RUNS, PerturbedRunner

CLOCK_SCRIPT = """
tic; count = 0;
while toc < 1, count++; end
first = tic; a = toc(first); second = tic; b = toc(second);
ratio = a / b; stamp = clock; day = now; processor = cputime; seconds = time; text = double(date);
elapsed = etime(clock, stamp); measured = timeit(@() 1);
pause(1000)
"""


def test_the_clock_repeats_and_differs_between_variants(run_script):
    first, repeat, other = (run_script(CLOCK_SCRIPT, variant=variant) for variant in (0, 0, 1))
    assert first.has_invented_values
    for name, variable in first.variables.items():
        np.testing.assert_array_equal(variable.value, repeat.variables[name].value)
        assert not np.array_equal(variable.value, other.variables[name].value), name
    assert (first.variables["stamp"].value != other.variables["stamp"].value).all()
    assert other.variables["count"].value >= 1
    assert not run_script("tic; x = 1;").has_invented_values


def test_questions_are_answered_in_order(run_script):
    effects = run_script(
        """
        n = 2; a = input('a? '); b = input('b? ', 's'); c = input('c? ');
        d = menu('Method', 'Euler', 'Verlet'); keyboard
        """,
        stdin='n * [1 2]\r\nit\'s "text"\\n\n\n2\nn = 7;\ndbcont\n',
    )
    values = {name: variable.value for name, variable in effects.variables.items()}
    np.testing.assert_array_equal(values["a"], [[2, 4]])
    assert values["b"].text == 'it\'s "text"\\n'
    assert (values["c"].size, values["d"], values["n"]) == (0, 2, 7)
    assert all(piece.is_prompt for piece in effects.printed)
    assert effects.printed[0].text == "a? n * [1 2]\n"


def test_a_question_without_an_answer_cannot_be_caught(run_script):
    code = "a = input('');\ntry\n b = input('');\ncatch\n b = 1;\nend\ndisp(b)"
    effects = run_script(code, stdin="1", status="error")
    assert (effects.outcome.error_kind, effects.error_location.line) == (INPUT_ERROR_KIND, 3)
    assert "b" not in effects.variables


def test_no_state_reaches_the_next_case_or_job(create_runner, run_script):
    probe = """
        global g
        pi, g, disp(numel(fopen('all'))), disp(exist('out.txt')), disp(getenv('LESSON'))
        disp(exist('stranger')), disp(numel(dir(tempdir))), disp(isfolder('made'))
        disp(warning('query', 'my:id').state), disp(lsode_options('relative tolerance'))
        disp(rand), disp(load('data.txt')), disp(any(strcmp(strsplit(path, pathsep), OCTAVE_HOME)))
    """
    change = """
        format long; format compact; warning off; g = 1; setenv('LESSON', 'x'); rand('seed', 3);
        lsode_options('relative tolerance', 0.5); assignin('base', 'stranger', 1);
        fopen('out.txt', 'w'); fopen(tempname, 'w'); delete('data.txt');
        if exist('moves', 'var'), mkdir made; addpath(OCTAVE_HOME); cd made; end
    """
    with create_runner(f"{probe}\n{change}\nmoves = 1;\n", {"data.txt": "4"}) as runner:
        runs = runner.run_cases([(), ()])
    with create_runner(f"{probe}\nmoves = 1;\n{change}") as runner:
        runs += runner.run_cases([(), ()])
    runs.append(run_script(probe))
    assert {run.outcome.status for run in runs} == {"returned"}
    assert len({"".join(piece.text for piece in run.printed) for run in runs}) == 1


def test_fclose_all_closes_only_the_scripts_files(run_script):
    effects = run_script("f = fopen('a', 'w'); fclose all; disp(any(fopen('all') == f))")
    assert effects.printed[0].text == "0\n"


def test_each_case_of_a_function_has_its_own_effects(create_runner):
    code = """
        function report(x)
          if x < 0, error('report:sign', 'negative'); end
          fprintf('%d\\n', x);
          if x == 1, dlmwrite('one.txt', x); end
        end
    """
    with create_runner(code, name="report.m") as runner:
        first, second, third = runner.run_cases([(np.array([[x]], float),) for x in (1, -1, 2)])
    assert [piece.text for piece in first.printed + third.printed] == ["1\n", "2\n"]
    assert first.printed[0].location == ("report.m", 3, 3)
    assert (first.files["one.txt"].content, third.files, first.variables) == (b"1\n", {}, {})
    assert (second.outcome.error_kind, second.error_location.line) == ("report:sign", 2)


def test_the_wrapper_has_the_users_fingerprint_and_can_be_perturbed(create_runner):
    code = "clear all\nx = sqrt(2) * third(1);\nfprintf('%.17g\\n', x)"
    with create_runner(code, {"third.m": "function y = third(x)\ny = x / 3;"}) as runner:
        assert runner.runner.function.fingerprint == runner.function.fingerprint
        (runs,) = PerturbedRunner(runner.runner).run_cases([()], FIRST_RUNS)
        pieces = [runner.decode_outcome(outcome).printed[0] for outcome in runs.outcomes]
    assert {piece.location for piece in pieces} == {("lesson.m", 3, 3)}
    assert len({piece.text for piece in pieces}) > 1
