"""Give files from several directories distinct names, and rewrite the calls of those renamed.

A job has one directory for all of the user's functions. A package member is always renamed, and a
private function only if another file means something else by its name.
"""

from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from octave_port.errors import InputError
from octave_port.syntax import nodes
from octave_port.syntax.analysis.computed_names import (
    find_computed_name_patterns,
    matches_any_pattern,
)
from octave_port.syntax.analysis.evaluation import is_higher_order_function, list_executable_tokens
from octave_port.syntax.analysis.fragments import list_words
from octave_port.syntax.analysis.source_file import SourceFile, parse_content, parse_text
from octave_port.syntax.linking.load_path import LoadPath, get_qualified_name
from octave_port.syntax.resolver import resolve_names
from octave_port.syntax.source import encode_source

# A name, with the offsets of its start and its end in the text.
_Reference = tuple[str, int, int]


def assign_linked_names(
    contents: Mapping[Path, bytes], load_path: LoadPath, class_files: Collection[Path]
) -> dict[Path, str]:
    """Return a distinct function name for each of `contents`, which depends on no absolute path.

    The name of one of `class_files` only identifies it: no call is rewritten to that name.
    """
    reference = load_path.reference
    home_directories = {reference.parent, reference.parent / "private"}
    if get_qualified_name(reference) == reference.stem and all(
        path.parent in home_directories for path in contents
    ):
        return {path: path.stem for path in contents}
    words = {
        path: set(list_words(parse_content(content).comment_free_text))
        for path, content in contents.items()
    }

    def can_keep_name(path: Path) -> bool:
        if get_qualified_name(path) != path.stem or path in class_files:
            return False
        if path.stem == reference.stem:
            return path == reference
        if not load_path.is_private(path):
            return load_path.find_public_files(path.stem) == [path]
        callers = [other for other in words if path.stem in words[other] or path.stem == other.stem]
        return all(load_path.find_function(path.stem, caller) == path for caller in callers)

    used_names = {path.stem for path in contents}.union(*words.values())
    linked_names = {}
    for path in contents:
        name = path.stem
        if not can_keep_name(path):
            name = prefix = get_qualified_name(path).replace(".", "__")
            index = 0
            while name in used_names:
                index += 1
                name = f"{prefix}__{index}"
            used_names.add(name)
        linked_names[path] = name
    return linked_names


def rewrite_calls(
    path: Path, content: bytes, linked_names: Mapping[Path, str], load_path: LoadPath
) -> bytes:
    """Return the `content` of `path`, with `linked_names` in its signature and its calls."""
    file = parse_content(content)
    main_function = file.module.main_function
    subfunctions = {f.name for f in file.module.functions if f is not main_function}
    replacements = {}
    for name, start, end in _iterate_references(file):
        target = None if name in subfunctions else load_path.find_function(name, path)
        if target and linked_names.get(target, name) != name:
            replacements[start] = end, linked_names[target]
    if main_function and linked_names.get(path, path.stem) != path.stem:
        offset = max([main_function.start, *(output.end for output in main_function.outputs)])
        for token in file.code_tokens:
            if token.start >= offset and token.kind == "name":
                replacements[token.start] = token.end, linked_names[path]
                break
    text = file.module.text
    for start, (end, name) in sorted(replacements.items(), reverse=True):
        text = text[:start] + name + text[end:]
    _validate_evaluated_names(parse_text(text), path, linked_names, load_path)
    return encode_source(text) if replacements else content


def _iterate_references(file: SourceFile) -> Iterator[_Reference]:
    """Yield each name of a function that `file` calls, makes a handle to, or passes as a string."""
    scopes = resolve_names(file.module).values()
    dotted_names: dict[nodes.Node, str] = {
        name: name.name for scope in scopes for name in [*scope.calls, *scope.early_reads]
    }
    # In reverse source order, the base of a field comes before the field.
    for node in reversed(file.all_nodes):
        if isinstance(node, nodes.Field) and node.base in dotted_names:
            dotted_names[node] = f"{dotted_names[node.base]}.{node.name}"
        elif isinstance(node, nodes.FunctionHandle):
            yield node.name, node.start + 1, node.end
    yield from ((name, node.start, node.end) for node, name in dotted_names.items())
    for callee, arguments in file.calls:
        if arguments and (callee == "str2func" or is_higher_order_function(callee)):
            string = arguments[0]
            if isinstance(string, nodes.String) and file.module.text[string.start] in "'\"":
                yield string.value, string.start + 1, string.end - 1


def _validate_evaluated_names(
    file: SourceFile, path: Path, linked_names: Mapping[Path, str], load_path: LoadPath
) -> None:
    """Raise InputError if a string in `file` may call a renamed helper by its original name."""
    code_token_ids = set(map(id, file.code_tokens))
    patterns = find_computed_name_patterns([file]) | {
        token.text
        for token in list_executable_tokens([file])
        if token.kind == "name" and id(token) not in code_token_ids
    }
    for target, linked_name in linked_names.items():
        name = target.stem
        is_renamed = linked_name != name and load_path.find_function(name, path) == target
        if is_renamed and matches_any_pattern(name, patterns):
            raise InputError(
                f"{path} may call {target} through a string, and another file uses the name "
                f"{name} for something else. Call it directly or by a handle, or rename it"
            )
