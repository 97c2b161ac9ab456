"""Find the scripts that code runs by file name, and the directories to which it changes."""

from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from octave_port.errors import InputError
from octave_port.syntax.analysis.source_file import SourceFile
from octave_port.syntax.linking.added_directories import evaluate_path_arguments


def find_run_scripts(file: SourceFile, path: Path, working_directory: Path) -> Iterator[Path]:
    """Yield each existing script that the `file` at `path` runs by its file name.

    A relative name is tried in `working_directory`, and beside `path`, to which `run` changes.
    """
    for directory in dict.fromkeys([working_directory, path.parent]):
        for target in evaluate_path_arguments(file, path, directory, {"run", "source"}):
            script = target if target and target.suffix == ".m" else Path(f"{target}.m")
            if target and script.is_file():
                yield script


def find_visited_directories(
    file: SourceFile, path: Path, working_directory: Path
) -> Iterator[Path | None]:
    """Yield each directory to which the `file` at `path` changes, or None for a computed one."""
    yield from evaluate_path_arguments(file, path, working_directory, {"cd", "chdir"})
    yield from (script.parent for script in find_run_scripts(file, path, working_directory))


def validate_unambiguous_names(paths: Iterable[Path], directories: Collection[Path]) -> None:
    """Raise InputError if another file would replace one of `paths` in one of `directories`."""
    for path in paths:
        for other in (directory / path.name for directory in directories):
            if other.is_file() and other.read_bytes() != path.read_bytes():
                raise InputError(
                    f"The script changes to the directory {other.parent}, where {other.name} hides "
                    f"{path}. Rename one of them"
                )
