"""Build the zip of a Gradescope autograder for an assignment."""

import io
import os
import posixpath
import stat
import zipfile
from collections.abc import Iterable, Iterator
from importlib.metadata import requires
from pathlib import Path

import tomli_w

from octave_port.errors import InputError
from octave_port.execution.data_files import DataFile
from octave_port.execution.sandbox.limits import GRADESCOPE_MEMORY_MB
from octave_port.grading import limits
from octave_port.grading.assignment import Assignment, Task
from octave_port.grading.integrations.key_file import encode_key_file
from octave_port.grading.references.recorder import record_functions
from octave_port.grading.references.reference_runner import open_references
from octave_port.resources import PACKAGE_DIRECTORY, REFERENCE_DIRECTORY
from octave_port.syntax.functions import OctaveFunction

ASSIGNMENT_FILE_NAME = "assignment.toml"
KEY_FILE_NAME = "answers.key"
_SCRIPT_DIRECTORY = Path(__file__).parent / "autograder"
_SCRIPT_NAMES = ("setup.sh", "run_autograder")


def build_autograder_zip(
    assignment: Assignment,
    timeout: float,
    time_limit: float = limits.GRADESCOPE_TIME_LIMIT_SECONDS,
    memory_limit_mb: int = GRADESCOPE_MEMORY_MB,
) -> bytes:
    """Return a zip with this package and the recorded cases, so that it grades as `grade` does.

    `timeout` is in seconds per call. `time_limit` and `memory_limit_mb` are the container's.
    """
    options = f"--timeout {timeout:g} --time-limit {time_limit:g} --memory-limit {memory_limit_mb}"
    options += f" --only {' '.join(assignment.scored_names)}"
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in _generate_members(assignment, options):
            member = zipfile.ZipInfo(name)
            mode = 0o755 if name in _SCRIPT_NAMES else 0o644
            member.external_attr = (stat.S_IFREG | mode) << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _generate_members(assignment: Assignment, options: str) -> Iterator[tuple[str, str | bytes]]:
    """Yield the name and content of each member. `options` is the autograder's command line."""
    with open_references(assignment) as references:
        # Every function, scored or not, so that an invalid reference is rejected on export.
        expected_outputs = record_functions(
            assignment, list(assignment.tasks), assignment.seed, references
        )
    yield KEY_FILE_NAME, encode_key_file(expected_outputs)
    for name in _SCRIPT_NAMES:
        yield name, (_SCRIPT_DIRECTORY / name).read_text().replace("OPTIONS", options)
    requirements = [line for line in requires("octave-port") or () if "extra ==" not in line]
    yield "requirements.txt", "\n".join([*requirements, ""])
    tables = []
    for name, task in assignment.tasks.items():
        reference_files = _collect_reference_files(task.reference, references.data_files[name])
        yield from reference_files.items()
        tables.append(_build_function_table(task, reference_name=next(iter(reference_files))))
    settings = {"title": assignment.title, "cases": assignment.case_count, "seed": assignment.seed}
    yield ASSIGNMENT_FILE_NAME, tomli_w.dumps({**settings, "function": tables})
    yield from _read_package_files()


def _build_function_table(task: Task, reference_name: str) -> dict[str, object]:
    """Return the `[[function]]` table for `task`, whose reference is member `reference_name`."""
    main_group, *other_groups = task.case_groups
    table: dict[str, object] = {
        "reference": reference_name,
        "inputs": main_group.input_spec.text,
        "case_group": [
            {"count": group.count, "inputs": group.input_spec.text} for group in other_groups
        ],
        "points": task.rubric.points,
        "hint": task.rubric.hint,
        "curve": task.rubric.curve,
    }
    return {key: value for key, value in table.items() if value is not None}


def _collect_reference_files(
    reference: OctaveFunction, data_files: Iterable[DataFile]
) -> dict[str, bytes]:
    """Return the file of `reference`, then its helpers and `data_files`, by member name."""
    assert reference.directory
    names = sorted({data_file.name for data_file in data_files if data_file.is_regular_file})
    absolute_name = next(filter(os.path.isabs, names), None)
    if absolute_name or "addpath" in reference.identifiers:
        raise InputError(
            f"the reference {reference.name}.m uses {absolute_name or 'addpath'}, which cannot be "
            "exported. Put its helpers beside it, and name its data files by relative paths."
        )
    if reference.linkage and (class_paths := reference.linkage.class_paths):
        raise InputError(
            f"the reference {reference.name}.m uses the class file {min(class_paths.values())}, "
            "which cannot be exported. Replace the class with functions."
        )
    # Enough parent directories that a name such as ../data/table.txt stays in references/NAME.
    depth = max((Path(name).parts.count("..") for name in names), default=0)
    parents = reference.directory.parts[len(reference.directory.parts) - depth :]
    directory = posixpath.join("references", reference.name, *parents)
    data_contents = {name: (reference.directory / name).read_bytes() for name in names}
    return {
        posixpath.normpath(f"{directory}/{name}"): content
        for name, content in {**reference.files, **data_contents}.items()
    }


def _read_package_files() -> Iterator[tuple[str, bytes]]:
    """Yield the member name and content of each file of this package, except its references."""
    for path in sorted(PACKAGE_DIRECTORY.rglob("*")):
        if (
            path.is_file()
            and "__pycache__" not in path.parts
            and not path.is_relative_to(REFERENCE_DIRECTORY)
        ):
            yield path.relative_to(PACKAGE_DIRECTORY.parent).as_posix(), path.read_bytes()
