"""Load a user's TOML file within a size limit, and report its errors as `InputError`."""

import tomllib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError

from octave_port.errors import InputError
from octave_port.project.limits import MAX_CONFIG_BYTES

_Model = TypeVar("_Model")


def load_toml_file(
    path: Path,
    validate_table: Callable[[dict[str, Any]], _Model],
    format_validation_error: Callable[[ValidationError], str],
    parse_error_template: str = "{path}: {error}",
) -> _Model:
    """Return the result of `validate_table` for the top-level table of the file at `path`.

    A `ValidationError` is reported through `format_validation_error`. Any other `ValueError`,
    from decoding, parsing or `validate_table`, is reported through `parse_error_template`.
    """
    if path.stat().st_size > MAX_CONFIG_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_CONFIG_BYTES:,} bytes")
    try:
        return validate_table(tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except ValidationError as error:
        raise InputError(f"{path}: {format_validation_error(error)}") from None
    except (ValueError, RecursionError) as error:
        raise InputError(parse_error_template.format(path=path, error=error)) from None


def format_key_path(location: Sequence[str | int]) -> str:
    """Return a Pydantic error `location` with 1-based table indices, as in `pair 2 inputs`."""
    return " ".join(str(part + 1 if isinstance(part, int) else part) for part in location)
