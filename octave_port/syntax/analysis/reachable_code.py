"""Find the code that a call of a function can reach, and state facts about it."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import pairwise, takewhile

from octave_port.syntax import nodes
from octave_port.syntax.analysis.computed_names import matches_any_pattern
from octave_port.syntax.analysis.evaluation import list_executable_tokens
from octave_port.syntax.analysis.source_file import SourceFile
from octave_port.syntax.lexing.tokens import Token
from octave_port.syntax.resolver import list_assigned_names

_IDENTIFIER_KINDS = frozenset({"name", "field", "keyword", "end_index"})
_FILE_FUNCTIONS = {
    *("addpath", "audioinfo", "audioread", "canonicalize_file_name", "cd", "chdir", "copyfile"),
    *("csvread", "csvwrite", "dir", "dlmread", "dlmwrite", "dos", "file_in_loadpath"),
    *("file_in_path", "fileattrib", "fileread", "fopen", "genpath", "glob", "gunzip", "imfinfo"),
    *("importdata", "imread", "isdir", "isfile", "isfolder", "load", "ls", "lstat", "mfilename"),
    *("movefile", "path", "pkg", "popen", "popen2", "pwd", "readdir", "rename", "run", "save"),
    *("source", "stat", "system", "textread", "unix", "unpack", "unzip", "what", "which"),
}


def collect_identifiers(tokens: Iterable[Token]) -> frozenset[str]:
    """Return the names, field names and keywords among `tokens`."""
    return frozenset(token.text for token in tokens if token.kind in _IDENTIFIER_KINDS)


class ReachableCode:
    """The files that `entry_name` may run, of `files` by function name.

    Those are the files that executable code names, recursively, and those that match `patterns`.
    """

    def __init__(
        self, entry_name: str, files: Mapping[str, SourceFile], patterns: set[str]
    ) -> None:
        reached: set[str] = set()
        self.reached_names = reached
        pending = {entry_name, *(name for name in files if matches_any_pattern(name, patterns))}
        while pending:
            # Direct calls are followed first, so the slower analysis of strings rarely repeats.
            while pending:
                reached.add(name := pending.pop())
                pending |= (files.keys() & files[name].names) - reached
            self._files = [file for name, file in files.items() if name in reached]
            self.tokens = list_executable_tokens(self._files)
            self.identifiers = collect_identifiers(self.tokens)
            pending = (files.keys() & self.identifiers) - reached

    @cached_property
    def uses_files(self) -> bool:
        """Whether it names a function of the file system. `exist(name, 'var')` is not one."""
        if not self.identifiers.isdisjoint(_FILE_FUNCTIONS):
            return True
        if "exist" not in self.identifiers:
            return False
        variable_test_count = sum(
            name == "exist" and _is_variable_test(arguments)
            for file in self._files
            for name, arguments in file.calls
        )
        return sum(token.text == "exist" for token in self.tokens) > variable_test_count

    @cached_property
    def assigned_names(self) -> set[str]:
        """The outputs, and the variables that are declared or assigned, also through `eval`."""
        names = {a.text for a, b in pairwise(self.tokens) if a.kind == "name" and b.text == "="}
        for node in (node for file in self._files for node in file.all_nodes):
            names.update(target.name for target in list_assigned_names(node))
            match node:
                case nodes.Function(outputs=variables) | nodes.Declaration(variables=variables):
                    names.update(variable.name for variable in variables)
        return names

    @cached_property
    def error_message_prefixes(self) -> set[str]:
        """The text before any conversion or escape in the literal message of each `error` call."""
        messages = []
        for name, arguments in (call for file in self._files for call in file.calls):
            match name, arguments:
                case "error", [nodes.String(first), nodes.String(message), *_] if _is_error_id(
                    first
                ):
                    messages.append(message)
                case "error", [nodes.String(message), *_]:
                    messages.append(message)
        prefixes = ("".join(takewhile(lambda c: c not in "%\\\n", text)) for text in messages)
        return set(filter(None, prefixes))


def _is_variable_test(arguments: list[nodes.Expression]) -> bool:
    match arguments:
        case [_, nodes.String("var")]:
            return True
    return False


def _is_error_id(text: str) -> bool:
    """Return whether `text` has the form `component:mnemonic`."""
    return ":" in text[1:-1] and all(c.isalnum() or c in "_:-" for c in text)
