"""An invented clock, which advances at each reading and repeats exactly in every run."""

from octave_port.execution.interception.shadows import Scope, Shadow, Shadows

# By variant, in seconds since 1970: 2001-02-03 04:05:06 and 2037-11-24 19:47:51, which differ in
# every field and in their weekday.
_START_TIMES = (981_173_106, 2_142_704_871)
_DAY_NUMBER_OF_1970 = 719_529
_SECONDS = "octave_port_read_clock(true)"

# An identifier of a timer is its start in microseconds.
_TIC = """global octave_port_run
start = octave_port_read_clock(nargout > 0);
if nargout, varargout = {uint64(1e6 * start)}; else, octave_port_run.timer_start = start; end"""
_TOC = f"""global octave_port_run
start = octave_port_run.timer_start;
if nargin
    if ~isa(varargin{{1}}, 'uint64'), error('toc: invalid ID'); end
    start = double(varargin{{1}}) / 1e6;
elseif isempty(start)
    error("toc: function called before timer initialization with 'tic()'");
end
seconds = {_SECONDS} - start;
if nargout, varargout = {{seconds}}; else, printf('Elapsed time is %g seconds\\n', seconds); end"""


def build_clock_shadows(variant: int) -> Shadows:
    """Return a shadow for each function that reads a clock, with the times of `variant`: 0 or 1."""
    time = f"({_START_TIMES[variant]} + {_SECONDS})"
    day = f"({_DAY_NUMBER_OF_1970} + {time} / 86400)"
    shadows = {
        "tic": Shadow(_TIC),
        "toc": Shadow(_TOC),
        "time": Shadow.stub(time),
        "now": Shadow.stub(day),
        "date": Shadow.stub(f"datestr({day}, 1)"),
        "clock": Shadow.stub(
            "[year, month, day, hour, minute, parts.sec + mod(t, 1)]", "0"
        ).prepend_code(
            f"""t = {time}; parts = gmtime(t);
            [year, month, day] = deal(1900 + parts.year, 1 + parts.mon, parts.mday);
            [hour, minute] = deal(parts.hour, parts.min);"""
        ),
        "cputime": Shadow.stub("t", "0.75 * t", "0.25 * t").prepend_code(f"t = {_SECONDS};"),
    }
    # Only MATLAB has it.
    timeit = Shadow.stub(f"{_SECONDS} - start").prepend_code(
        f"start = {_SECONDS}; varargin{{1}}();"
    )
    return {name: s.with_scope(Scope.GLOBAL) for name, s in shadows.items()} | {"timeit": timeit}
