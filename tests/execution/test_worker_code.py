"""What a sandbox sees of the package, and what invalidates cached grades."""

from octave_port.execution.sandbox.worker_factory import compute_directory_digest
from octave_port.execution.workers.worker_code import copy_worker_code


def test_worker_code_has_only_drivers_and_values(tmp_path):
    copy_worker_code(tmp_path)
    directories = {path.parent.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*.py")}
    packages = {"/".join(directory.split("/")[:2]) for directory in directories}
    assert packages == {"execution/drivers", "values"}


def test_digest_covers_data_files_and_names_but_not_bytecode(write, tmp_path):
    course_path = write("courses/exercise.toml", "cases = 50")
    digests = [compute_directory_digest(tmp_path)]
    write("__pycache__/module.pyc", "bytecode")
    assert compute_directory_digest(tmp_path) == digests[0]

    course_path.write_text("cases = 60")
    digests.append(compute_directory_digest(tmp_path))
    course_path.rename(course_path.with_stem("other"))
    digests.append(compute_directory_digest(tmp_path))
    assert len(set(digests)) == 3
