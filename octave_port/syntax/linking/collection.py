"""Read a function's file and, recursively, the files that it depends on."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from octave_port.errors import InputError
from octave_port.syntax.analysis.computed_names import find_computed_name_patterns
from octave_port.syntax.analysis.source_file import SourceFile, parse_content
from octave_port.syntax.limits import MAX_HELPER_BYTES, MAX_HELPER_FILES, MAX_M_FILE_BYTES
from octave_port.syntax.linking.classes import find_class_paths, validate_method_names
from octave_port.syntax.linking.load_path import LoadPath, get_qualified_name
from octave_port.syntax.linking.renaming import assign_linked_names, rewrite_calls
from octave_port.syntax.linking.run_scripts import find_run_scripts


@dataclass(frozen=True)
class Linkage:
    """Where the files of a function came from. A linked name is a function's name in a job."""

    # The linked name of the function itself.
    entry_name: str
    # By linked name, the original of each file.
    locations: Mapping[str, Path] = field(default_factory=dict)
    # By qualified name, the linked name of each package member.
    package_members: Mapping[str, str] = field(default_factory=dict)
    # The linked names that code may call although it does not contain them.
    indirect_names: frozenset[str] = frozenset()
    # Every directory that was searched.
    directories: tuple[Path, ...] = ()
    # By linked name, the path of each class file relative to a directory of the load path.
    class_paths: Mapping[str, str] = field(default_factory=dict)


def read_m_file(path: Path) -> bytes:
    """Return the content of `path`. Raise InputError if it is missing or too large."""
    if not path.is_file():
        raise InputError(f"{path}: no such file")
    if path.stat().st_size > MAX_M_FILE_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_M_FILE_BYTES:,} bytes")
    return path.read_bytes()


def is_function_file(path: Path) -> bool:
    """Return whether the file at `path` defines a function, and is not a script."""
    return parse_content(read_m_file(path)).module.main_function is not None


def _is_usable_helper(path: Path) -> bool:
    """Return whether `path` is a function file. An oversized one is more likely a data script."""
    return path.stat().st_size <= MAX_M_FILE_BYTES and is_function_file(path)


def collect_files(
    path: Path,
    list_named_files: Callable[[SourceFile, Path], Iterable[Path]],
    list_matching_files: Callable[[set[str], Iterable[Path]], Iterable[Path]],
) -> dict[Path, bytes]:
    """Return the content of `path` and, recursively, of each dependency, in a stable order.

    The dependencies are those of `list_named_files`, then the function files that match the
    patterns of computed names. Raise InputError if they exceed the limits.
    """
    contents = {path: read_m_file(path)}
    sources = {path: parse_content(contents[path])}
    pending_paths, total_bytes = [path], 0
    while True:
        is_computed = not pending_paths
        if is_computed:
            patterns = find_computed_name_patterns(list(sources.values()))
            dependencies = list_matching_files(patterns, sources)
        else:
            caller = pending_paths.pop()
            dependencies = list_named_files(sources[caller], caller)
        for file in sorted(set(dependencies) - contents.keys(), key=lambda p: p.parts[::-1]):
            if is_computed and not _is_usable_helper(file):
                continue
            total_bytes += file.stat().st_size
            if total_bytes > MAX_HELPER_BYTES or len(contents) > MAX_HELPER_FILES:
                raise InputError(
                    f"{path} uses more than the limit of {MAX_HELPER_FILES} files "
                    f"or {MAX_HELPER_BYTES:,} bytes"
                )
            if file.suffix == ".m":
                contents[file] = read_m_file(file)
                sources[file] = parse_content(contents[file])
                pending_paths.append(file)
            else:
                contents[file] = file.read_bytes()
        if is_computed and not pending_paths:
            return contents


def link_files(load_path: LoadPath, names: Iterable[str]) -> tuple[dict[str, bytes], Linkage]:
    """Return the files of `load_path.reference` and of the functions `names`, and their origin.

    The key of the reference is its file name, and that of a helper is its linked name with `.m`.
    """
    reference = load_path.reference
    included_paths = load_path.find_files(names, reference)

    is_script = parse_content(read_m_file(reference)).is_script
    run_paths: set[Path] = set()

    def list_named_files(file: SourceFile, caller: Path) -> set[Path]:
        if is_script:
            run_paths.update(find_run_scripts(file, caller, reference.parent))
        return load_path.list_named_files(file, caller) | included_paths | run_paths

    contents = collect_files(reference, list_named_files, load_path.list_matching_files)
    class_paths = find_class_paths(contents, load_path)
    validate_method_names(contents, class_paths, load_path)
    linked_names = assign_linked_names(contents, load_path, class_paths.keys())
    function_names = {path: name for path, name in linked_names.items() if path not in class_paths}
    renamed = {path: name for path, name in function_names.items() if name != path.stem}
    files = {
        reference.name if path == reference else f"{linked_names[path]}.m": (
            rewrite_calls(path, content, function_names, load_path) if renamed else content
        )
        for path, content in contents.items()
    }
    package_members = {
        qualified_name: name
        for path, name in renamed.items()
        if "." in (qualified_name := get_qualified_name(path))
        and load_path.find_function(qualified_name, reference) == path
    }
    public_paths = {path for path in renamed if not load_path.is_private(path)}
    indirect_paths = included_paths | run_paths | public_paths
    return files, Linkage(
        linked_names[reference],
        {name: path for path, name in linked_names.items()},
        package_members,
        frozenset(linked_names[path] for path in indirect_paths | class_paths.keys()),
        tuple(load_path.directories),
        {linked_names[path]: class_path for path, class_path in class_paths.items()},
    )
