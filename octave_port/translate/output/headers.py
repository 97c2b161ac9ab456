"""Format, parse and invalidate a module's first line, which states whether it is verified."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

from octave_port.translate.emitter.comments import sanitize_comment
from octave_port.translate.line_coverage import UNREACHED_MARKER
from octave_port.translate.output.destination import Destination
from octave_port.translate.output.manifest import compute_source_digest
from octave_port.translate.source_directory import SourceFile

# The header is a stored format: later runs parse these prefixes in existing modules.
CALLERS_PREFIX = "only as called by "
_VERIFIED_PREFIX = "# Translated from "
_CALLERS = re.compile(rf"{CALLERS_PREFIX}([\w, ]+)")
_HELPER_IMPORT = re.compile(r"^ +from \.(\w+) import ", re.MULTILINE)


def format_header(name: str, detail: str, *, is_verified: bool) -> str:
    """Return the header for the translation of `name`, without the comment marker."""
    if is_verified:
        return f"Translated from {name}.m and verified: {detail}."
    return f"NOT VERIFIED. Translated from {name}.m; {detail}."


def add_header(header: str, body: str) -> str:
    """Return `body` under the comment `header`.

    Python reads `coding: NAME` in a comment on line 1 or 2 as the file's encoding, so a space is
    inserted after `coding`.
    """
    return f"# {re.sub(r'(?<=coding)(?=[:=])', ' ', sanitize_comment(header))}\n\n{body}"


def get_body(text: str) -> str:
    """Return the module `text` without its header."""
    return text.partition("\n\n")[2]


def read_module(path: Path) -> str:
    """Return the text of the module at `path`, which an editor may have re-encoded."""
    return path.read_text(encoding="utf-8-sig", errors="replace")


def has_verified_header(text: str) -> bool:
    """Return whether the header of the module `text` states that it is verified."""
    return text.startswith(_VERIFIED_PREFIX)


def invalidate_headers(
    destination: Destination, new_bodies: Mapping[str, str], rejected_files: Iterable[str]
) -> dict[str, str]:
    """Mark as not verified each module whose verdict will not hold once `new_bodies` are written.

    The `.m` files of `rejected_files` can no longer be translated. Return the reason for each
    module that was marked and is not in `new_bodies`. All keys are file names.
    """
    sources = destination.manifest.sources
    texts = {
        path.name: read_module(path)
        for path in sorted(destination.path.glob("*.py"))
        if path.name in sources and path.is_file()
    }
    names = {file: Path(sources[file]).stem for file in texts}
    reasons = dict.fromkeys(rejected_files, "that file can no longer be translated")
    reasons |= dict.fromkeys(new_bodies.keys() - texts.keys(), "it is missing")
    for file, text in texts.items():
        if _has_source_changed(destination, file):
            reasons[file] = "that file has changed since"
        elif file in new_bodies and _remove_markers(get_body(text)) != new_bodies[file]:
            reasons[file] = "its translation has changed since the check"
    _add_callers(reasons, texts)
    _add_helpers(reasons, texts, {names[file] for file in reasons if file in names})
    invalid_reasons = {
        file: reasons[file]
        for file, text in texts.items()
        if file in reasons and has_verified_header(text)
    }
    skipped_files = destination.write_files(
        {
            file: add_header(
                format_header(names[file], reason, is_verified=False), get_body(texts[file])
            )
            for file, reason in invalid_reasons.items()
        }
    )
    return {
        file: reason
        for file, reason in invalid_reasons.items()
        if file not in new_bodies and file not in skipped_files
    }


def _has_source_changed(destination: Destination, file: str) -> bool:
    """Return whether the source of `file` has changed. A deleted source counts as unchanged."""
    source_path = destination.path / destination.manifest.sources[file]
    listed_digest = destination.manifest.source_digests.get(file)
    return bool(
        listed_digest
        and source_path.is_file()
        and compute_source_digest(SourceFile(source_path)) != listed_digest
    )


def _remove_markers(body: str) -> str:
    return "\n".join(line for line in body.split("\n") if line.strip() != UNREACHED_MARKER)


def _add_callers(reasons: dict[str, str], texts: Mapping[str, str]) -> None:
    """Add each module that imports one in `reasons`, directly or not."""
    callers = defaultdict(list)
    for file, text in texts.items():
        for module in _HELPER_IMPORT.findall(text):
            callers[f"{module}.py"].append(file)
    queue = list(reasons)
    for file in queue:
        for caller in callers[file]:
            if caller not in reasons:
                reasons[caller] = f"its helper {file} is no longer as it was checked"
                queue.append(caller)


def _add_helpers(
    reasons: dict[str, str], texts: Mapping[str, str], invalid_names: set[str]
) -> None:
    """Add each module that was verified only through a function in `invalid_names`."""
    for file, text in texts.items():
        match = _CALLERS.search(text.partition("\n")[0])
        if match and (callers := invalid_names.intersection(match[1].split(", "))):
            reasons.setdefault(file, f"it was checked through {min(callers)}, which has changed")
