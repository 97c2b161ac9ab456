"""Check one reference and port that no `octave-port.toml` lists."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from octave_port.api import verify
from octave_port.errors import InputError
from octave_port.execution.progress import ProgressCallback
from octave_port.verification.verdict import Summary, Verdict


def check_single_pair(
    reference: str,
    port: str,
    progress: ProgressCallback,
    options: Mapping[str, Any],
    *,
    catch_input_errors: bool,
) -> Summary:
    """Return the summary of `verify` with the keyword arguments in `options`.

    With `catch_input_errors`, an `InputError` becomes the reason of an unchecked verdict.
    """
    try:
        verdict = verify(reference, port, progress=progress, **options)
    except InputError as error:
        if not catch_input_errors:
            raise
        verdict = Verdict.from_error(Path(reference).stem, error, is_live=not options.get("replay"))
    return Summary("pair", f"{port} against {reference}", [verdict])
