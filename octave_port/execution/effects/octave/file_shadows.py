"""Extend the staging of files so that no write, by any name, reaches the user's own.

`octave_port_isolate.m` redirects each name to the job's copy, and logs the writes.
"""

from octave_port.execution.interception.files import FILE_SHADOWS
from octave_port.execution.interception.shadows import Scope, Shadow, Shadows

_FORWARD = Shadow.forward()
# The index of the first argument that is no option.
_FIRST_OPERAND = "find(~strncmp(varargin, '-', 1), 1)"
_READERS = """audioread audioinfo __magick_read__ __magick_ping__ __magick_finfo__ dlmread stat
lstat cd chdir canonicalize_file_name glob __wglob__ readdir"""
# The access of `octave_port_isolate` for each leading argument of a built-in.
_BUILT_IN_ACCESSES = {
    "__magick_write__": ["write"],
    "__mkdir__": ["create"],
    "link": ["copy", "write"],
    "symlink": ["copy", "write"],
    "mkfifo": ["create"],
    "mkstemp": ["create"],
    "rename": ["move", "write"],
    "rmdir": ["remove"],
    "unlink": ["remove"],
}
# These are on the path, and reach the disk through a shell command or through compiled code.
_LIBRARY_ACCESSES = {
    "audiowrite": ["write"],
    "copyfile": ["copy", "write"],
    "movefile": ["move", "write"],
    **{name: ["write", "copy"] for name in ("tar", "zip")},
    **{
        name: ["copy", "create"]
        for name in ("bunzip2", "bzip2", "gunzip", "gzip", "unpack", "untar", "unzip")
    },
}

_FOPEN = """mode = lower([varargin(2:min(2, end)), {'r'}]{1});
if ~ischar(mode) || ~any(mode == 'w' | mode == 'a' | mode == '+')
    varargin = octave_port_isolate('read', varargin, 1);
    octave_port_stage('bytes', varargin{1:min(1, end)});
else
    varargin = octave_port_isolate(merge(any(mode == 'w'), 'write', 'append'), varargin, 1);
end"""
# `save - x` prints.
_SAVE = f"""if ~any(strcmp(varargin, '-'))
    if any(strcmp(varargin, '-append'))
        varargin = octave_port_isolate('append', varargin, {_FIRST_OPERAND});
    end
    varargin = octave_port_isolate('save', varargin, {_FIRST_OPERAND});
end"""
_FIND_SCRIPT = """[launcher, directory] = octave_port_find_script(varargin{1});
call = ['builtin("source", "' undo_string_escapes(launcher) '");'];"""
_SOURCE = f"""{_FIND_SCRIPT}
if isempty(launcher), error('source: error sourcing file ''%s''', varargin{{1}}); end
evalin([varargin, {{'caller'}}]{{2}}, call);"""
_RUN = f"""{_FIND_SCRIPT}
if isempty(launcher), error('run: file SCRIPT must exist and be a valid Octave scriptfile'); end
previous_directory = pwd();
if isempty(fileparts(varargin{{1}})), directory = previous_directory; else, cd(directory); end
unwind_protect
    evalin('caller', call);
unwind_protect_cleanup
    if is_same_file(pwd(), directory), cd(previous_directory); end
end_unwind_protect"""


def _build_isolation_code(access: str, indices: int | str) -> str:
    return f"varargin = octave_port_isolate('{access}', varargin, {indices});"


def _forward_isolated(accesses: list[str], scope: Scope) -> Shadow:
    lines = (_build_isolation_code(access, index) for index, access in enumerate(accesses, start=1))
    return _FORWARD.prepend_code("\n".join(lines)).with_scope(scope)


_GLOBAL_SHADOWS = {
    "fopen": _FORWARD.prepend_code(_FOPEN),
    "save": Shadow.forward_in_caller().prepend_code(_SAVE),
    "urlwrite": _FORWARD.prepend_code(_build_isolation_code("write", 2)),
    "get_help_text": _FORWARD.prepend_code(
        "if nargin && ischar(varargin{1}), octave_port_stage('lines', [varargin{1} '.m']); end"
    ),
    **dict.fromkeys(
        ["popen", "popen2"],
        _FORWARD.prepend_code("if nargin, octave_port_prepare_shell(varargin{1}); end"),
    ),
    "system": _FORWARD.prepend_code(
        "if nargin, varargin{1} = octave_port_prepare_shell(varargin{1}); end"
    ),
}
ISOLATING_SHADOWS: Shadows = {
    **FILE_SHADOWS,
    **{
        name: FILE_SHADOWS[name].prepend_code(_build_isolation_code("read", 1))
        for name in _READERS.split()
    },
    "load": FILE_SHADOWS["load"].prepend_code(_build_isolation_code("read", _FIRST_OPERAND)),
    "exist": FILE_SHADOWS["exist"].prepend_code(
        f"if nargin && any(varargin{{1}} == '/'), {_build_isolation_code('read', 1)} end"
    ),
    **{name: shadow.with_scope(Scope.GLOBAL) for name, shadow in _GLOBAL_SHADOWS.items()},
    **{name: _forward_isolated(a, Scope.GLOBAL) for name, a in _BUILT_IN_ACCESSES.items()},
    **{name: _forward_isolated(a, Scope.UNLESS_DEFINED) for name, a in _LIBRARY_ACCESSES.items()},
    "run": Shadow(_RUN),
    "source": Shadow(_SOURCE),
}
