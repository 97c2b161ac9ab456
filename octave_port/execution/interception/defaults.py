"""The shadows of every job: for calls that need a screen or a user, or would break the driver."""

from octave_port.execution.interception.plot_stubs import BASIC_PLOT_FUNCTIONS
from octave_port.execution.interception.shadows import Shadow, Shadows

_NO_OPERATION = Shadow.stub_each_output("0")
_NO_KEYBOARD = Shadow.raise_error("octave_port:input", "it waits for input from the keyboard")

DEFAULT_SHADOWS: Shadows = {
    **dict.fromkeys([*BASIC_PLOT_FUNCTIONS, "more", "restoredefaultpath"], _NO_OPERATION),
    **dict.fromkeys(["input", "keyboard", "kbhit"], _NO_KEYBOARD),
    # Without a duration, it would wait for a key.
    "pause": Shadow("builtin('pause', varargin{1});").only_if("nargin && isnumeric(varargin{1})"),
    # `fclose all` would close the driver's files.
    "fclose": Shadow.stub("0").only_if(
        "ischar(varargin{1})", Shadow.stub("builtin('fclose', varargin{:})")
    ),
}
