"""A Python port reads the user's files, and writes only to its own copy of them."""

import io

import numpy as np
import pytest

from octave_port.execution.drivers.scripts.files.staging import MAX_EAGER_BYTES
from octave_port.execution.effects.python.runner import PythonScript
from octave_port.execution.limits import MAX_DATA_FILE_BYTES


def read_tree(directory):
    return {path: path.is_file() and path.read_bytes() for path in directory.rglob("*")}


def list_lines(effects):
    assert effects.outcome.status == "returned", effects.outcome.message
    return "".join(entry.text for entry in effects.printed).splitlines()


def test_script_reads_own_files_before_those_of_reference(run_script, write, tmp_path):
    write("course/a.txt", "1")
    write("data/b.txt", "2")
    write("octave/a.txt", "0")
    write("octave/c.txt", "3")
    write("octave/tables/d.txt", "4")
    write("octave/colorsys.py", "raise RuntimeError")
    write("octave/results/old.txt", "")
    effects = run_script(
        """
        import colorsys, glob, os, pathlib, subprocess
        import numpy as np
        print(np.loadtxt("a" + ".txt"), np.fromfile("../data/b" + ".txt", sep=" "))
        print((pathlib.Path(__file__).resolve().parent / ("c" + ".txt")).read_text())
        print(sorted(glob.glob("*.txt")), glob.glob("tables/*"))
        subprocess.run(["cat", "tables/d" + ".txt"])
        """,
        data_directory=tmp_path / "octave",
    )
    assert list_lines(effects) == ["1.0 [2.]", "3", "['a.txt', 'c.txt'] ['tables/d.txt']", "4"]
    assert effects.files == {}


@pytest.mark.parametrize("base", ["relative", "absolute", "past_root"])
def test_writes_never_reach_originals(write, run_port, tmp_path, base):
    for name in ("log.txt", "old.txt", "moved.txt", "same.txt", "stale.txt", "tree/deep/leaf.txt"):
        write(f"data/{name}", "1\n")
    prefix = {
        "relative": "../data",
        "absolute": f"{tmp_path}/data",
        "past_root": "../" * 40 + f"{tmp_path}/data",
    }[base]
    path = write(
        "course/lesson.py",
        f"""import os, pathlib, shutil, tempfile
import numpy as np
base = pathlib.Path({prefix!r})
unclosed = open(base / "log.txt", "a"); unclosed.write("2")
np.savetxt(base / "same.txt", [1], "%d")
np.save(base / "array", [1.5])
os.remove(base / "old.txt")
(base / "moved.txt").rename(base / "new.txt")
shutil.rmtree(base / "tree")
os.makedirs(base / "tree/deep")
shutil.copy(base / "stale.txt", tempfile.mkdtemp())
print(sorted(os.listdir(base)), os.listdir(base / "tree/deep"), (base / "old.txt").exists())
print(np.load(base / "array.npy"))
os.chdir(base)
os.system("echo 3 > shell.txt")
""",
    )
    original_tree = read_tree(tmp_path)
    (effects,) = run_port(PythonScript(path))
    assert read_tree(tmp_path) == original_tree
    assert list_lines(effects) == [
        "['array.npy', 'log.txt', 'new.txt', 'same.txt', 'stale.txt', 'tree'] [] False",
        "[1.5]",
    ]
    files = {name.removeprefix("../data/"): file for name, file in effects.files.items()}
    assert np.load(io.BytesIO(files.pop("array.npy").content)) == [1.5]
    assert files.pop("shell.txt").content == b"3\n"
    assert {name: (file.content, file.location.line) for name, file in files.items()} == {
        "log.txt": (b"1\n2", 4),
        "same.txt": (b"1\n", 5),
        "new.txt": (b"1\n", 8),
    }


def test_write_that_cannot_be_redirected_is_rejected(run_script, write):
    path = write("data.txt", "1")
    effects = run_script(f"import io\nio.FileIO({str(path)!r}, 'w')")
    assert (effects.outcome.error_kind, path.read_text()) == ("PermissionError", "1")


def test_directory_of_reference_does_not_block_mkdir(run_script, write, tmp_path):
    write("octave/results/old.txt", "")
    source = "import os\nos.mkdir('results')\nopen('results/old.txt', 'w').write('1')"
    effects = run_script(source, data_directory=tmp_path / "octave")
    assert effects.files["results/old.txt"].content == b"1"


def test_large_files_are_copied_only_when_opened(run_script, write):
    for name, size in {"large": MAX_EAGER_BYTES + 1, "huge": MAX_DATA_FILE_BYTES + 1}.items():
        with write(f"course/{name}", "7").open("r+b") as file:
            file.truncate(size)
    effects = run_script(
        """
        import os
        print(sorted(os.listdir()), os.stat("large").st_blocks, open("large").read(1))
        open("huge")
        """
    )
    assert effects.printed[0].text == "['huge', 'large', 'lesson.py'] 0 7\n"
    assert "past the limit of 1,000,000,000 bytes" in effects.outcome.message
