"""The shadows that give Octave code the shared random numbers, and the decoding of their log."""

from collections.abc import Callable
from typing import Any

from octave_port.execution.drivers.draws.streams import SEED_COUNT, STREAM_NAMES
from octave_port.execution.effects.draws.model import Draw
from octave_port.execution.effects.locations import Location
from octave_port.execution.interception.shadows import Scope, Shadow, Shadows
from octave_port.values.model import CellArray, Value

_CALL_GENERATOR = "octave_port_call_generator('$NAME', varargin{:})"
# A loop repeats one call, whose results the shadow holds as a lease from `octave_port_draw`.
_LEASING_BODY = f"""
persistent lease used_count = 0 lease_size = 0 argument_count first last;
if used_count < lease_size && nargin == argument_count && (~argument_count || ...
    (size_equal(varargin{{1}}, first) && varargin{{1}} == first && varargin{{end}} == last))
  varargout = lease(++used_count);
elseif nargin == 1 && strcmp(varargin{{1}}, 'octave_port:end-lease')
  varargout = {{used_count}};
  used_count = lease_size = 0;
else
  [varargout, new_lease] = {_CALL_GENERATOR};
  if ~isempty(new_lease)
    mlock();
    lease = new_lease;
    lease_size = numel(lease);
    argument_count = nargin;
    if nargin
      first = varargin{{1}};
      last = varargin{{end}};
    end
  end
end"""
_BODIES = {
    **dict.fromkeys(["rand", "randn"], _LEASING_BODY),
    **dict.fromkeys(
        ["randi", "randperm", "rande", "randg", "randp"], f"varargout = {_CALL_GENERATOR};"
    ),
    "rng": "varargout = octave_port_call_rng(nargout, varargin{:});",
}
_LOG_COLUMN_COUNT = 6

DRAW_SHADOWS: Shadows = {name: Shadow(body, Scope.GLOBAL) for name, body in _BODIES.items()}
# An Octave expression, for `decode_octave_draws`.
COLLECT_CODE = "octave_port_draw('collect')"


def build_setup_code(seed: int, offset: str = "0", get_site: str = "@octave_port_get_site") -> str:
    """Return the statement that starts a case, with `seed` plus the Octave expression `offset`.

    The handle `get_site` numbers a statement.
    """
    seed_code = f"mod({seed % SEED_COUNT} + {offset}, {SEED_COUNT})"
    return f"octave_port_draw('begin', {seed_code}, {get_site});"


def decode_octave_draws(
    value: Value, locate_site: Callable[[int], Location | None]
) -> tuple[Draw, ...]:
    """Return the draws in the `value` of COLLECT_CODE. Raise ValueError if it is no log."""
    if not (isinstance(value, CellArray) and value.shape[1:] == (_LOG_COLUMN_COUNT,)):
        raise ValueError("the log of draws is not a table")
    row_count = value.shape[0]
    try:
        return tuple(_decode_row(value.items[i::row_count], locate_site) for i in range(row_count))
    except (AttributeError, IndexError, OverflowError, TypeError) as error:
        raise ValueError(f"the log of draws has a damaged row: {error}") from None


def _decode_row(row: tuple[Any, ...], locate_site: Callable[[int], Location | None]) -> Draw:
    stream_index, name, distribution, shape, call_count, sites = row
    stream: Any = STREAM_NAMES[int(stream_index.item()) - 1]
    return Draw(
        stream,
        name.text,
        distribution.text,
        tuple(map(int, shape.ravel())),
        int(call_count.item()),
        tuple(locate_site(int(site.item())) for site in sites.items),
    )
