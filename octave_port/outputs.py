"""Output files that contain their checksum, so that only unmodified ones are replaced.

The checksum is in a comment of the file's format. It needs no side file, and survives a copy or
a commit.
"""

import hashlib
import re
import struct
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from octave_port.errors import InputError
from octave_port.files import validate_writable, write_atomic

CHECKSUM_PREFIX = b"octave-port sha256:"
_CHECKSUM = re.compile(CHECKSUM_PREFIX + rb"[0-9a-f]{64}")
_PNG_END_CHUNK_SIZE = 12


@dataclass(frozen=True)
class OutputFile:
    """A file that a command writes."""

    path: Path
    # html, svg, json, pdf, png, jpeg or zip
    file_format: str
    # Hashed with the content, so that an output with another label is not mistaken for this one.
    label: str = ""
    # Whether content with no checksum, as format 1 wrote it, may be replaced.
    accepts_format_1: Callable[[bytes], bool] = lambda content: False

    def is_unmodified(self) -> bool:
        """Return whether the file exists, and has the checksum of its content and `label`."""
        return self.path.is_file() and self._has_valid_checksum(self.path.read_bytes())

    def is_replaceable(self) -> bool:
        """Return whether writing loses nothing. Raise `OSError` if `path` is not writable."""
        validate_writable(self.path)
        if not self.path.exists() or not (content := self.path.read_bytes()):
            return True
        if _CHECKSUM.search(content):
            return self._has_valid_checksum(content)
        return self.accepts_format_1(content)

    def validate(self) -> None:
        """Raise `InputError` if writing would lose data, or `OSError` if it would fail."""
        if not self.is_replaceable():
            raise InputError(
                f"{self.path} was edited or is not an earlier output of this command, so it is "
                "not overwritten. Move or delete it, or choose another output path"
            )

    def write(self, content: bytes) -> None:
        """Write `content` and its checksum, or raise `InputError` if that would lose data."""
        self.validate()
        if self.file_format == "zip":
            # The archive ends with the length of its comment, which was empty.
            content = content[:-2] + struct.pack("<H", len(self._compute_checksum(b"")))
        offset = self._find_comment_offset(content)
        comment = self._encode_comment(self._compute_checksum(content))
        content = content[:offset] + comment + content[offset:]
        if not self.path.exists() or self.path.read_bytes() != content:
            write_atomic(self.path, content)

    def _has_valid_checksum(self, content: bytes) -> bool:
        """Return whether the last checksum in `content` is that of the remaining bytes."""
        return any(
            checksum == self._compute_checksum(content.replace(self._encode_comment(checksum), b""))
            for checksum in _CHECKSUM.findall(content)[-1:]
        )

    def _compute_checksum(self, content: bytes) -> bytes:
        header = f"{self.file_format}\0{self.label}\0".encode(errors="replace")
        # Git may convert the line endings of a text file.
        digest = hashlib.sha256(header + content.replace(b"\r\n", b"\n"))
        return CHECKSUM_PREFIX + digest.hexdigest().encode()

    def _encode_comment(self, text: bytes) -> bytes:
        """Return `text` as a comment, or its equivalent, in `file_format`."""
        match self.file_format:
            case "html" | "svg":
                return b"<!-- " + text + b" -->"
            case "json":
                return b', "checksum": "' + text + b'"'
            case "pdf":
                return b"\n%" + text
            case "png":
                chunk = b"tEXtComment\0" + text
                size, crc = len(chunk) - len(b"tEXt"), zlib.crc32(chunk)
                return struct.pack(">I", size) + chunk + struct.pack(">I", crc)
            case "jpeg":
                return b"\xff\xfe" + struct.pack(">H", len(text) + 2) + text
            case _:
                return text

    def _find_comment_offset(self, content: bytes) -> int:
        """Return an offset in `content` at which `file_format` allows a comment."""
        match self.file_format:
            case "html" | "svg":
                return content.rindex(b"</")
            case "json":
                return content.rindex(b"}")
            case "pdf":  # after every object, so that their offsets stay valid
                return content.rindex(b"\nstartxref")
            case "png":
                return len(content) - _PNG_END_CHUNK_SIZE
            case "jpeg":  # after the start marker and the JFIF segment
                return 4 + int.from_bytes(content[4:6])
            case _:
                return len(content)
