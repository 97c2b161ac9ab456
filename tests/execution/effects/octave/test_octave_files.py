"""The files that a script writes, and the user's files that it must leave alone."""

import numpy as np

from octave_port.execution.effects.locations import Location
from octave_port.execution.effects.octave.limits import EffectLimits


def read_tree(directory):
    return {path: path.is_file() and path.read_bytes() for path in directory.rglob("*")}


def test_written_files_have_their_content_statement_and_variables(run_script):
    effects = run_script(
        """
        x = load('input.txt');
        save text.dat x
        save('-v7', 'results/binary.mat', 'x')
        save -ascii plain.txt x
        file = fopen('log.txt', 'a'); fprintf(file, 'new');
        dlmwrite('same.txt', x); copyfile('input.txt', 'results');
        dlmwrite('scratch.txt', x); delete scratch.txt
        """,
        {"input.txt": "1 2", "log.txt": "old ", "same.txt": "1,2\n", "results/earlier.txt": ""},
    )
    files = effects.files
    assert files.keys() == {
        *("text.dat", "results/binary.mat", "plain.txt", "log.txt", "same.txt"),
        "results/input.txt",
    }
    for name in ("text.dat", "results/binary.mat"):
        np.testing.assert_array_equal(files[name].variables["x"], [[1, 2]])
    assert files["plain.txt"].variables is None
    assert files["log.txt"][:2] == (b"old new", Location("lesson.m", 5, 5))
    assert files["results/input.txt"].location.line == 6
    assert not effects.notes


def test_no_name_reaches_the_users_files(create_runner, tmp_path):
    names = ["a.txt", "b.txt", "c.txt", "d.txt", "old/e.txt", "moved/f.txt", "../outside.txt"]
    code = f"""
        base = '{tmp_path}/course/'; x = 7;
        save([base 'a.txt'], 'x'); disp(load([base 'a.txt']).x)
        delete([base 'b.txt']); disp([exist('b.txt'), isfile([base 'b.txt'])])
        movefile([base 'c.txt'], [base 'renamed.txt']); disp(fileread('renamed.txt'))
        rmdir([base 'old'], 's'); disp(isfile('old/e.txt'))
        rename('moved', 'target'); disp(fileread('target/f.txt'))
        mkdir([base 'new']); imwrite(uint8(1), [base 'new/image.pgm']);
        dlmwrite('../outside.txt', x); dlmwrite([repmat('../', 1, 40) base 'd.txt'], x);
        later = {{onCleanup(@() delete([base 'a.txt']))}};
        cd(base); delete('d*.txt'); cd('{tmp_path}'); unlink('course/lesson.m');
    """
    with create_runner(code, dict.fromkeys(names, "1")) as runner:
        before = read_tree(tmp_path)
        (effects,) = runner.run_cases([()])
    assert read_tree(tmp_path) == before
    assert effects.outcome.status == "returned", effects.outcome
    assert "".join(piece.text for piece in effects.printed).split() == list("700101")
    assert effects.files.keys() == {
        *("a.txt", "renamed.txt", "target/f.txt", "new/image.pgm", "../outside.txt")
    }


def test_only_inputs_are_data_files(create_runner):
    code = "x = load('input.txt'); save out.txt x; load ./out.txt"
    with create_runner(code, {"input.txt": "1", "out.txt": "stale"}) as runner:
        runner.run_cases([()])
        names = {file.name for file in runner.runner.data_files if file.digest}
    assert names == {"input.txt"}


def test_a_shell_command_runs_in_the_copy_with_a_note(run_script, tmp_path):
    code = "disp(system('test -t 0'))\nsystem('cat; cat data.txt | tee copy.txt');\nls -1"
    effects = run_script(code, {"data.txt": "5\n"})
    assert [piece.text for piece in effects.printed] == [
        "1\n",
        "5\n",
        "copy.txt\ndata.txt\nlesson.m\n",
    ]
    assert effects.files.keys() == {"copy.txt"}
    assert "lesson.m line 1 runs the shell command 'test -t 0'" in effects.notes[0]
    assert not (tmp_path / "course" / "copy.txt").exists()


def test_a_file_past_the_limit_has_no_content(run_script):
    effects = run_script("dlmwrite('a.txt', 1:100)", limits=EffectLimits(file_bytes=50))
    assert effects.files["a.txt"].content is None
