"""Shadows for the functions that use the terminal, end Octave, or change its session."""

from collections.abc import Set

from octave_port.execution.interception.shadows import Scope, Shadow, Shadows

# The error with which `exit` ends a run. Its message is the exit status.
EXIT_ERROR_KIND = "octave_port:exit"

_NO_OPERATION = Shadow.stub_each_output("0")
_IGNORED_FUNCTIONS = """atexit beep clc commandwindow dbclear dbstop debug_on_error
debug_on_interrupt debug_on_warning edit history home more restoredefaultpath savepath"""

_INPUT = """if ~nargin || ~ischar(varargin{1}), error('input: unrecognized argument'); end
is_pause = ~nargout && ~$READS_ANS;
answer = octave_port_ask(varargin{1}, is_pause);
if is_pause
    varargout = {};
elseif nargin > 1
    varargout = {answer};
elseif all(isspace(answer))
    varargout = {[]};
else
    varargout = {evalin('caller', answer)};
end"""
_MENU = """options = [{}, varargin{2:end}];
rows = [num2cell(1:numel(options)); options(:)'];
title = merge(isempty(varargin{1}), '', [varargin{1} "\\n"]);
prompt = [title sprintf('  [%2d] %s\\n', rows{:}) "\\nSelect a number: "];
choice = sscanf(octave_port_ask(prompt), '%d');
varargout = {merge(isscalar(choice) && any(choice == 1:numel(options)), choice, 0)};"""
_YES_OR_NO = """do
    answer = octave_port_ask([varargin{:} '(yes or no) ']);
until any(strcmp(answer, {'yes', 'no'}))
varargout = {strcmp(answer, 'yes')};"""
_KEYBOARD = """prompt = [varargin, {'keyboard> '}]{1};
while ~any(strcmp(code = strtrim(octave_port_ask(prompt)), {'dbcont', 'return'}))
    if strcmp(code, 'dbquit'), exit(); end
    evalin('caller', code, '');
end"""
# The session's own commands arrive on the real standard input.
_STDIN_READERS = {
    name: Shadow(code).only_if("nargin && isequal(varargin{1}, 0)", Shadow.forward())
    for name, code in {
        "fgetl": "varargout = {octave_port_ask('')};",
        "fgets": "varargout = {[octave_port_ask(''), newline()]};",
        "fscanf": "[varargout{1:nargout}] = sscanf(octave_port_ask(''), varargin{2:end});",
        **dict.fromkeys(
            ["fread", "fskipl", "textscan"],
            "error('$NAME: a check gives stdin only to input, fgetl, fgets and fscanf');",
        ),
    }.items()
}
_EXIT = f"""status = [varargin(cellfun('isnumeric', varargin)), {{0}}]{{1}};
octave_port_halt('{EXIT_ERROR_KIND}', sprintf('%d', status));"""

# The drivers' variables are restored afterwards. Reloading every function is slow, so `clear all`
# leaves them unless the user's code has persistent variables.
_CLEAR = """if all(cellfun(@isvarname, varargin)) && nargin ...
        && ~any(strcmp(varargin{1}, {'all', 'classes', 'functions', 'global', 'variables'}))
    $FORWARD
    return
end
globals = octave_port_swap_globals();
names = evalin('caller', 'builtin("who", "octave_port_*")');
values = cell(size(names));
for index = 1:numel(names), values{index} = evalin('caller', names{index}); end
if ~$HAS_PERSISTENT && nargin == 1 && any(strcmp(varargin, {'all', '-all', '-a'}))
    evalin('caller', 'builtin("clear", "-global"); builtin("clear", "-variables");');
else
    $FORWARD
end
octave_port_swap_globals(globals);
for index = 1:numel(names), assignin('caller', names{index}, values{index}); end"""

# The drivers' global variables are removed while the call lists them.
_LIST_VARIABLES = Shadow(
    f"""globals = octave_port_swap_globals();
    builtin('clear', '-global', 'octave_port_*');
    unwind_protect
        {Shadow.forward_in_caller().body}
    unwind_protect_cleanup
        octave_port_swap_globals(globals);
    end_unwind_protect"""
)

# Only the files that the user's code opened may be closed.
_FCLOSE = """global octave_port_run
if nargin ~= 1 || isempty(octave_port_run)
    [varargout{1:nargout}] = builtin('fclose', varargin{:});
elseif strcmp(varargin{1}, 'all')
    for file = setdiff(builtin('fopen', 'all'), octave_port_run.own_files)(:)'
        builtin('fclose', file);
    end
    varargout = {0};
elseif isequal(size(varargin{1}), [1, 1]) && any(varargin{1} == octave_port_run.own_files)
    error('fclose: invalid stream number = %d', varargin{1});
else
    varargout = {builtin('fclose', varargin{1})};
end"""

_RESTORE_OPTION = Shadow.forward().prepend_code(
    """if nargin == 2
        octave_port_defer('$NAME', varargin{1}, builtin('$NAME', varargin{1}));
    end"""
)
_RESTORE_VARIABLE = Shadow.forward().prepend_code(
    """value = getenv(varargin{1});
    undo = merge(isempty(value), {'unsetenv', varargin{1}}, {'setenv', varargin{1}, value});
    octave_port_defer(undo{:});"""
)
_IGNORE_WITH_NOTE = Shadow("octave_port_log_event('ignored_command', '$NAME');")


def build_session_shadows(words: Set[str]) -> Shadows:
    """Return the shadows for code whose identifiers and strings are `words`."""
    clear = _CLEAR.replace("$FORWARD", Shadow.forward_in_caller().body).replace(
        "$HAS_PERSISTENT", str(int("persistent" in words))
    )
    return {
        **dict.fromkeys(_IGNORED_FUNCTIONS.split(), _NO_OPERATION),
        **dict.fromkeys(["who", "whos"] if "global" in words else [], _LIST_VARIABLES),
        **dict.fromkeys(["diary", "echo"], _IGNORE_WITH_NOTE),
        **dict.fromkeys(["exit", "quit"], Shadow(_EXIT, Scope.GLOBAL)),
        **dict.fromkeys(["lsode_options", "quad_options"], _RESTORE_OPTION),
        **dict.fromkeys(["putenv", "setenv", "unsetenv"], _RESTORE_VARIABLE),
        "input": Shadow(_INPUT.replace("$READS_ANS", str(int("ans" in words)))),
        "scanf": Shadow("[varargout{1:nargout}] = sscanf(octave_port_ask(''), varargin{:});"),
        **(_STDIN_READERS if "stdin" in words else {}),
        "keyboard": Shadow(_KEYBOARD),
        "kbhit": Shadow.stub("[octave_port_ask('') \"\\n\"](1)").only_if("nargout"),
        "menu": Shadow(_MENU),
        "yes_or_no": Shadow(_YES_OR_NO),
        "onCleanup": Shadow.stub(
            "builtin('onCleanup', @() octave_port_call_during_run(varargin{1}))"
        ),
        # `clearvars` evaluates a call of `clear` in the user's code.
        "clear": Shadow(clear, Scope.UNLESS_DEFINED),
        "fclose": Shadow(_FCLOSE),
    }
