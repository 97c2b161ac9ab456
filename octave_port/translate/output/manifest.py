"""Read and write the manifest, which lists the files that `translate` generated."""

import hashlib
import json
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict

from octave_port.errors import InputError
from octave_port.files import write_atomic
from octave_port.translate.source_directory import SourceFile

MANIFEST_NAME = ".octave-port-translated.json"
FORMAT = 1


class Manifest(BaseModel):
    """Every mapping is keyed by a file's path relative to the output directory."""

    model_config = ConfigDict(extra="allow")

    format: Literal[1]
    # The digest of each file as it was written.
    digests: dict[str, str]
    # The digest of a file's next content. It is saved before the file is replaced, so that the
    # file counts as generated wherever the run stops.
    pending_digests: dict[str, str] = {}
    # Each module's `.m` file, and its digest when it was translated. The digest may be absent.
    sources: dict[str, str]
    source_digests: dict[str, str] = {}

    def save(self, directory: Path) -> None:
        """Write the manifest atomically into `directory`."""
        fields = self.model_dump(exclude_defaults=True)
        write_atomic(directory / MANIFEST_NAME, json.dumps(fields, indent=1))


def compute_digest(content: bytes) -> str:
    """Return the SHA-256 of `content`, ignoring line endings, which version control converts."""
    return hashlib.sha256(b"\n".join(content.splitlines())).hexdigest()


def compute_source_digest(source: SourceFile) -> str:
    """Return the digest of the text of `source` as it was first read."""
    return compute_digest(source.text.encode())


def load_manifest(directory: Path) -> Manifest:
    """Return the manifest of `directory`, empty if absent. Raise `InputError` if it is invalid."""
    path = directory / MANIFEST_NAME
    try:
        fields = json.loads(path.read_bytes())
        if not (isinstance(fields["format"], int) and fields["format"] > FORMAT):
            return Manifest.model_validate(fields)
    except FileNotFoundError:
        return Manifest(format=1, digests={}, sources={})
    except (ValueError, KeyError, TypeError, RecursionError):
        raise InputError(
            f"{path} is damaged, or is not a manifest. Restore it or delete it; "
            f"without it, every file in {directory} counts as edited and is never replaced"
        ) from None
    raise InputError(f"{path} has format {fields['format']}; upgrade octave-port to read it")
