"""Shadows that stop a script when it tries to act outside its copy.

They replace Octave's built-ins, through which its library acts too, so they also see a call from
`eval`, `feval`, a handle or a helper. `octave_port_guard.m` logs an attempt before it raises an
error, so `try` does not hide it.
"""

from dataclasses import dataclass, replace
from pathlib import Path

from octave_port.execution.effects.octave.file_shadows import ISOLATING_SHADOWS
from octave_port.execution.interception.shadows import Scope, Shadow, Shadows
from octave_port.execution.sandbox.backends import Sandbox
from octave_port.syntax.functions import OctaveFunction

_SUBMISSION_PREFIX = "submit"
_NAMES_BY_EFFECT = {
    "run another program": "system popen popen2 exec fork kill edit_history run_history "
    "__open_with_system_app__",
    "use the network": "urlread urlwrite __restful_service__ __ftp__ __ftp_open__",
    "run Java": "javaMethod javaObject __java_get__ __java_init__ __java_set__",
    "link to a file outside its copy": "link symlink",
    "change one of your files": "audiowrite bzip2 gzip history",
    "run code later": "atexit autoload",
}
# By name: what each would do.
FORBIDDEN_FUNCTIONS = {
    name: effect for effect, names in _NAMES_BY_EFFECT.items() for name in names.split()
}
# The built-ins that change files, each with an expression for a cell array of their names.
_WRITTEN_NAMES = {
    **dict.fromkeys(
        ["__magick_write__", "mkfifo", "mkstemp", "rmdir", "unlink"], "varargin(1:min(1, end))"
    ),
    **dict.fromkeys(["rename", "save"], "varargin"),
    # In a sandbox, `delete` finds no file outside the copy, and so does not reach `unlink`.
    **dict.fromkeys(["__wglob__", "glob"], "varargin(any(strcmp({dbstack().name}, 'delete')))"),
    "__mkdir__": "{strjoin(varargin, '/')}",
    "fopen": "varargin(find(nargin > 1 && any(ismember('wWaA+', varargin{2}))))",
}


@dataclass(frozen=True)
class Confinement:
    """How a script that the user did not name is run."""

    # It may write only to its copy of this directory, which contains it.
    root: Path
    sandbox: Sandbox | None
    # Whether to profile the run, which shows a call of `builtin` by a computed name.
    detects_bypass: bool


def is_submission_tool(path: Path) -> bool:
    """Return whether `path` has the name of a course's upload tool, which is never run unasked."""
    return path.name.lower().startswith(_SUBMISSION_PREFIX)


def disable_submission_tools(script: OctaveFunction) -> OctaveFunction:
    """Return `script` with a guard in place of each upload tool, which a computed name may call."""
    locations = script.linkage.locations if script.linkage else {}
    rejection = _build_rejection("it runs an upload tool")
    guards = {
        f"{name}.m": f"function varargout = {name}(varargin)\n{rejection.body}\nend\n".encode()
        for name, path in locations.items()
        if is_submission_tool(path) and name.isidentifier()
    }
    return replace(script, files={**script.files, **guards})


def _build_rejection(reason: str) -> Shadow:
    return Shadow(f"octave_port_guard('reject', '{reason}');", Scope.GLOBAL)


def _prepend_guard(name: str, arguments: str) -> Shadow:
    return ISOLATING_SHADOWS[name].prepend_code(f"octave_port_guard({arguments});")


# These leave files alone, since every run redirects its writes to its copy.
COMMAND_GUARD_SHADOWS: Shadows = {
    **{
        name: _build_rejection(f"it calls `{name}`, and so may {effect}")
        for name, effect in FORBIDDEN_FUNCTIONS.items()
    },
    **{
        name: _prepend_guard(name, f"'source', varargin{{1}}, '{_SUBMISSION_PREFIX}'")
        for name in ("run", "source")
    },
    # Octave formats some of its error messages with the program `makeinfo`.
    "__makeinfo__": Shadow.stub("varargin{1}", "0").with_scope(Scope.GLOBAL),
}
GUARD_SHADOWS: Shadows = {
    **COMMAND_GUARD_SHADOWS,
    **{name: _prepend_guard(name, f"'write', {names}") for name, names in _WRITTEN_NAMES.items()},
    "diary": Shadow("octave_port_guard('write', varargin);", Scope.GLOBAL),
    "profile": Shadow("", Scope.GLOBAL),
}
