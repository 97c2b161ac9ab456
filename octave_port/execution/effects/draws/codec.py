"""Convert a log of draws to and from one value, which is JSON text."""

from collections.abc import Sequence

from pydantic import TypeAdapter

from octave_port.execution.effects.draws.model import Draw
from octave_port.values.model import CharArray, Value

_DRAWS = TypeAdapter(tuple[Draw, ...])


def encode_draws(draws: Sequence[Draw]) -> Value:
    return CharArray.from_text(_DRAWS.dump_json(tuple(draws)).decode())


def decode_draws(value: Value) -> tuple[Draw, ...]:
    """Return the draws in the untrusted `value`. Raise ValueError if it is no log."""
    if not isinstance(value, CharArray):
        raise ValueError("the log of draws is not text")
    return _DRAWS.validate_json(value.text)
