"""Find the files of a class, which keep their names in a job because Octave dispatches on them."""

from collections.abc import Mapping
from pathlib import Path

from octave_port.errors import InputError
from octave_port.syntax import nodes
from octave_port.syntax.analysis.source_file import SourceFile, parse_content
from octave_port.syntax.linking.load_path import LoadPath, is_in_class_directory, split_package


def find_class_paths(contents: Mapping[Path, bytes], load_path: LoadPath) -> dict[Path, str]:
    """Return a path such as `+geometry/@Shape/area.m` for each class file among `contents`.

    A `classdef` file outside a class directory gets one, which Octave treats alike.
    """
    class_paths = {}
    for path, content in contents.items():
        if is_in_class_directory(path) and path.parent != load_path.reference.parent:
            parent, class_name = path.parent.parent, path.parent.name[1:]
        elif b"classdef" in content and _is_class_definition(parse_content(content)):
            parent, class_name = path.parent, path.stem
        else:
            continue
        packages = [f"+{name}" for name in split_package(parent)[1]]
        class_paths[path] = "/".join([*packages, f"@{class_name}", path.name])
    return class_paths


def validate_method_names(
    contents: Mapping[Path, bytes], class_paths: Mapping[Path, str], load_path: LoadPath
) -> None:
    """Raise InputError if a public function would hide a method, since a job makes it private."""
    functions = {
        path.stem: path
        for path in contents
        if path not in class_paths and load_path.find_public_files(path.stem) == [path]
    }
    for path in class_paths:
        file = parse_content(contents[path])
        names = {f.name for f in file.module.functions} if _is_class_definition(file) else set()
        if shared_names := sorted({path.stem, *names} & functions.keys()):
            raise InputError(
                f"{path} defines the method {shared_names[0]}, and {functions[shared_names[0]]} "
                "is a function of that name. Rename one of them"
            )


def _is_class_definition(file: SourceFile) -> bool:
    return any(isinstance(node, nodes.ClassDefinition) for node in file.module.body)
