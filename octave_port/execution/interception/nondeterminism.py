"""Shadows that expose an Octave function's use of random number generators and clocks."""

from octave_port.execution.interception.shadows import Shadow, Shadows

# The identifier of the error that a draw raises. Its message is the name of the generator.
RANDOM_DRAW_ERROR = "octave_port:random"
_GENERATOR_NAMES = """rand rande randg randi randn randp randperm sprand sprandn sprandsym
binornd datasample exprnd mvnrnd normrnd poissrnd random randsample unidrnd unifrnd"""
_IS_DRAW = "nargin == 0 || ~any(strcmp(varargin{1}, {'seed', 'state', 'twister'}))"
# Seeding does nothing, so it cannot hide a draw inside a function of Octave's library.
_IGNORE_SEED = Shadow.stub("0")
_REJECT_DRAW = Shadow.raise_error(RANDOM_DRAW_ERROR, "$NAME").only_if(_IS_DRAW, _IGNORE_SEED)
_RANDOM_FRACTION = "builtin('rand')"
_RANDOM_DAY = f"datenum(1970, 1, 1) + 50000 * {_RANDOM_FRACTION}"

# A draw raises RANDOM_DRAW_ERROR, and a clock returns an unrelated time at each call.
NONDETERMINISM_SHADOWS: Shadows = {
    **dict.fromkeys(_GENERATOR_NAMES.split(), _REJECT_DRAW),
    "rng": _IGNORE_SEED,
    "clock": Shadow.stub(f"datevec({_RANDOM_DAY})", "0"),
    "cputime": Shadow.stub(_RANDOM_FRACTION, _RANDOM_FRACTION, _RANDOM_FRACTION),
    "date": Shadow.stub(f"datestr({_RANDOM_DAY}, 1)"),
    "now": Shadow.stub(_RANDOM_DAY),
    "time": Shadow.stub(f"4e9 * {_RANDOM_FRACTION}"),
    "toc": Shadow.stub(_RANDOM_FRACTION),
}
