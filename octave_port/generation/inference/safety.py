"""Decide whether it is safe to call a function with guessed arguments."""

import re

from octave_port.errors import UncheckedError
from octave_port.syntax import nodes
from octave_port.syntax.analysis.computed_names import (
    ANY_NAME,
    find_computed_name_patterns,
    matches_any_pattern,
)
from octave_port.syntax.functions import OctaveFunction
from octave_port.syntax.resolver import resolve_names

_UNREAD_CODE_EFFECT = "run code that was not checked for side effects"
EXTERNAL_EFFECTS = {
    **dict.fromkeys(
        ["dos", "edit", "exec", "fork", "kill", "ls", "mex", "mkoctfile", "open", "perl", "popen"],
        "run another program",
    ),
    **dict.fromkeys(
        ["popen2", "python", "shell_cmd", "system", "unix", "winopen"], "run another program"
    ),
    **dict.fromkeys(
        ["ftp", "sendmail", "tcpclient", "tcpip", "udp", "urlread", "urlwrite", "web", "webread"],
        "use the network",
    ),
    **dict.fromkeys(["websave", "webwrite"], "use the network"),
    **dict.fromkeys(["run", "source"], _UNREAD_CODE_EFFECT),
}
# The functions that change files, with the indices of the arguments that may name those files.
_FILE_NAME_INDICES = {
    **dict.fromkeys(
        [
            *("audiowrite", "csvwrite", "diary", "dlmwrite", "fopen", "mkfifo", "savefig"),
            *("savepath", "unlink", "xlswrite"),
        ],
        slice(1),
    ),
    **dict.fromkeys(
        [
            *("bunzip2", "bzip2", "copyfile", "delete", "gunzip", "gzip", "link", "mkdir"),
            *("movefile", "rename", "rmdir", "save", "symlink", "tar", "unpack", "untar", "unzip"),
            "zip",
        ],
        slice(None),
    ),
    **dict.fromkeys(["hgsave", "imwrite", "writecell", "writematrix", "writetable"], slice(1, 3)),
}
_LOCAL_NAME_PATTERN = re.compile(r"[\w-][\w. -]*")
EVALUATORS = {
    *("builtin", "eval", "evalc", "evalin", "fcnchk", "feval", "inline", "run", "source"),
    *("str2func", "str2num"),
}


def validate_side_effects(function: OctaveFunction) -> None:
    """Raise UncheckedError if guessed arguments could make `function` act outside Octave."""
    called_names = list_called_names(function)
    for name in sorted(called_names & EXTERNAL_EFFECTS.keys()):
        raise _create_error(function, name, EXTERNAL_EFFECTS[name])
    if function.adds_computed_directory:
        raise _create_error(function, "addpath", _UNREAD_CODE_EFFECT)
    changes_directory = not called_names.isdisjoint({"cd", "chdir"})
    for name in sorted(called_names & _FILE_NAME_INDICES.keys()):
        if not changes_only_job_files(function, name, changes_directory):
            raise _create_error(function, name, "write, move or delete one of your files")


def may_evaluate_text(function: OctaveFunction) -> bool:
    """Return whether `function` may run text as code, so that no text may be generated for it."""
    return not EVALUATORS.isdisjoint(function.possible_identifiers)


def list_called_names(function: OctaveFunction) -> set[str]:
    """Return the names of the library functions that `function` may call, also through text."""
    names = {name for name in function.possible_identifiers if not function.has_variable(name)}
    defined_names: set[str] = set()
    field_names: set[str] = set()
    for source in function.sources.values():
        field_names.update(n.name for n in source.all_nodes if isinstance(n, nodes.Field))
        if main_function := source.module.main_function:
            defined_names.add(main_function.name)
    names -= field_names
    for source in function.sources.values():
        local_names = {local.name for local in source.module.functions}
        for scope in resolve_names(source.module).values():
            used_names = {node.name for node in (*scope.calls, *scope.early_reads)}
            used_names |= {handle.name for handle in scope.handles} | scope.unresolved_names
            names |= (used_names & function.possible_identifiers) - local_names
        for call in source.calls:
            if call.name in EVALUATORS | {"arrayfun", "cellfun"}:
                names.update(a.value for a in call.arguments[:1] if isinstance(a, nodes.String))
    patterns = find_computed_name_patterns(list(function.sources.values())) - {ANY_NAME}
    for name in (*EXTERNAL_EFFECTS, *_FILE_NAME_INDICES):
        if matches_any_pattern(name, patterns):
            names.add(name)
    return names - (defined_names & function.sources.keys())


def changes_only_job_files(function: OctaveFunction, name: str, changes_directory: bool) -> bool:
    """Return whether each use of `name` only reads, or names a file in the job's own directory."""
    sources = function.sources.values()
    calls = [call for source in sources for call in source.calls if call.name == name]
    use_count = sum(
        (isinstance(node, nodes.Name | nodes.FunctionHandle) and node.name == name)
        or (isinstance(node, nodes.String) and name in node.value.replace("(", " ").split()[:1])
        for source in sources
        for node in source.all_nodes
    )
    return 0 < len(calls) == use_count and all(
        (name == "fopen" and _is_read_mode(call.arguments[1:2]))
        or (
            not changes_directory
            and all(map(is_local_name, call.arguments[_FILE_NAME_INDICES[name]]))
        )
        for call in calls
    )


def is_local_name(node: nodes.Expression) -> bool:
    """Return whether `node` is a literal name with no directory, drive, pattern or expansion."""
    return isinstance(node, nodes.String) and bool(_LOCAL_NAME_PATTERN.fullmatch(node.value))


def _is_read_mode(mode: list[nodes.Expression]) -> bool:
    return all(isinstance(node, nodes.String) and node.value in ("r", "rt", "rb") for node in mode)


def _create_error(function: OctaveFunction, name: str, effect: str) -> UncheckedError:
    return UncheckedError(
        f"No inputs were inferred, because {function.name} calls `{name}` and so may {effect}. "
        "Give arguments that are safe with --inputs or --call."
    )
