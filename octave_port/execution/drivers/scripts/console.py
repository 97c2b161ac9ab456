"""Capture standard output by statement, and answer questions from a given text."""

import ast
import builtins
import ctypes
import io
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any

from ..protocol import INPUT_ERROR_KIND, LIMIT_ERROR_KIND
from .locator import Locator, Origin, iterate_frames
from .messages import HaltError, PrintingStatement
from .precision import count_printed_decimals
from .source_index import list_literals

# Either limit ends a case. They are above Octave's, since a port prints more digits.
MAX_PRINTED_BYTES = 30_000_000
MAX_PRINTED_TEXTS = 1_000_000
_EXCESS_MESSAGE = (
    f"it prints more than the limit of {MAX_PRINTED_BYTES:,} bytes or {MAX_PRINTED_TEXTS:,} times"
)
_STANDARD_OUTPUT = 1
_builtin_print = print


class _OutputBuffer(io.RawIOBase):
    """The binary stream under `sys.stdout`."""

    name, mode = "<stdout>", "wb"

    def __init__(self, console: "Console") -> None:
        self._console = console

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return _STANDARD_OUTPUT

    def close(self) -> None:
        """Stay open: a wrapper that the port has put around this stream closes it when freed."""

    def write(self, data: Any) -> int:
        data = bytes(data)
        self._console.write_output(data)
        return len(data)


class Console:
    """Replaces the standard streams of this process. File descriptor 1 writes to `spool_path`."""

    def __init__(self, locator: Locator, stdin: str | None, spool_path: Path) -> None:
        self._locator, self._stdin_text, self._pid = locator, stdin or "", os.getpid()
        self._spool = spool_path.open("a+b", buffering=0)
        os.dup2(self._spool.fileno(), _STANDARD_OUTPUT)
        self._stdout = io.TextIOWrapper(
            _OutputBuffer(self), "utf-8", "replace", newline="\n", write_through=True
        )
        self._stderr = sys.stderr
        self._flush_c_streams = ctypes.CDLL(None).fflush if os.name == "posix" else None
        self._entries: list[tuple[bytearray, Origin, bool]] = []
        self._byte_count = 0
        # What has ended the case, even if the port has caught it.
        self.halt_error: HaltError | None = None
        # Called by each `input`.
        self.on_question: Callable[[], None] = lambda: None
        self.begin_case()

    def begin_case(self) -> None:
        """Discard the output so far, and rewind standard input."""
        self._flush_streams()
        self._entries, self._byte_count, self.halt_error = [], 0, None
        self._process_origin: Origin = "", None
        sys.stdout = sys.__stdout__ = self._stdout  # type: ignore[misc]
        sys.stderr = self._stderr
        sys.stdin = io.TextIOWrapper(io.BytesIO(self._stdin_text.encode(errors="replace")), "utf-8")
        vars(builtins).update(print=self._print_values, input=self._read_answer)

    def write_output(self, data: bytes) -> None:
        """Record `data`. The writes of one library call, such as `pprint`, make one entry."""
        if os.getpid() != self._pid:
            self._spool.write(data)
            return
        entry_count = len(self._entries)
        self._read_spool()
        callee = None
        for frame in iterate_frames(sys._getframe(1)):
            if self._locator.is_user_frame(frame):
                break
            callee = frame
        origin = self._locator.locate_frame(sys._getframe(1))
        # The flag marks a call that has written. A reference to its frame would keep the
        # caller's variables alive, and with them any file that is closed by being freed.
        is_continuation = bool(
            callee
            and not callee.f_trace_lines
            and len(self._entries) == entry_count > 0
            and self._entries[-1][1] == origin
        )
        if callee:
            callee.f_trace_lines = False
        self._append_entry(data, origin, is_continuation=is_continuation)
        self._raise_halt_error()

    def note_process_start(self) -> None:
        """Attribute what file descriptor 1 receives next to the running statement."""
        self._read_spool()
        self._process_origin = self._locator.locate_frame(sys._getframe(1))

    def collect_printed(self) -> tuple[list[PrintingStatement], list[tuple[str, int, bool]]]:
        """Return the fields `statements` and `printed` of an `EffectIndex`."""
        self._flush_streams()
        indices: dict[Origin, int] = {}
        printed = [
            (data.decode(errors="replace"), indices.setdefault(origin, len(indices)), is_prompt)
            for data, origin, is_prompt in self._entries
        ]
        return list(map(self._describe_statement, indices)), printed

    def _describe_statement(self, origin: Origin) -> PrintingStatement:
        file, site = origin
        if not site:
            return None, (), 0
        statements = self._get_statements(origin)
        literals = chain.from_iterable(map(list_literals, statements))
        formats = self._locator.read_source(file).precision.list_implied_formats(statements)
        decimals = min(self._locator.count_min_decimals(file), count_printed_decimals(statements))
        return site, (*literals, *formats), decimals

    def _print_values(self, /, *values: Any, file: Any = None, **options: Any) -> None:
        """`print`, with one entry for each call."""
        if (sys.stdout if file is None else file) is self._stdout and os.getpid() == self._pid:
            text = io.StringIO()
            _builtin_print(*values, file=text, **options)
            self._read_spool()
            origin = self._locator.locate_frame(sys._getframe(1))
            self._append_entry(text.getvalue().encode(errors="replace"), origin)
            self._raise_halt_error()
        else:
            _builtin_print(*values, file=file, **options)

    def _read_answer(self, prompt: object = "", /) -> str:
        """`input`. A call whose result is discarded is a pause, which takes only a blank answer."""
        self.on_question()
        origin = self._locator.locate_frame(sys._getframe(1))
        is_pause = any(map(_is_pause, self._get_statements(origin)))
        line = _read_blank_line() if is_pause else sys.stdin.readline()
        answer = line.removesuffix("\n")
        self._read_spool()
        self._append_entry(f"{prompt}{answer}\n".encode(errors="replace"), origin, is_prompt=True)
        if not (line or is_pause):
            message = "it waits for input from the keyboard"
            self.halt_error = self.halt_error or HaltError(INPUT_ERROR_KIND, message)
        self._raise_halt_error()
        return answer

    def _raise_halt_error(self) -> None:
        if self.halt_error:
            raise self.halt_error.with_traceback(None)

    def _get_statements(self, origin: Origin) -> list[ast.stmt]:
        file, site = origin
        return self._locator.read_source(file).get_statements(site[1]) if site else []

    def _append_entry(
        self, data: bytes, origin: Origin, is_prompt: bool = False, is_continuation: bool = False
    ) -> None:
        self._byte_count += len(data)
        if self._byte_count > MAX_PRINTED_BYTES or len(self._entries) >= MAX_PRINTED_TEXTS:
            self.halt_error = self.halt_error or HaltError(LIMIT_ERROR_KIND, _EXCESS_MESSAGE)
        elif is_continuation:
            self._entries[-1][0].extend(data)
        elif data:
            self._entries.append((bytearray(data), origin, is_prompt))

    def _read_spool(self) -> None:
        """Record what subprocesses and C code have written since the last call."""
        if self._spool.seek(0, os.SEEK_END):
            self._spool.seek(0)
            self._append_entry(self._spool.read(MAX_PRINTED_BYTES + 1), self._process_origin)
            self._spool.truncate(0)

    def _flush_streams(self) -> None:
        if hasattr(sys.stdout, "flush") and not getattr(sys.stdout, "closed", False):
            with suppress(HaltError):
                sys.stdout.flush()
        if self._flush_c_streams:
            self._flush_c_streams(None)
        self._read_spool()


def _read_blank_line() -> str:
    """Return the next line of standard input if it is blank, and otherwise leave it unread."""
    with suppress(OSError):  # iteration over a text stream disables `tell`
        offset = sys.stdin.tell()
        if (line := sys.stdin.readline()).isspace():
            return line
        sys.stdin.seek(offset)
    return ""


def _is_pause(statement: ast.stmt) -> bool:
    match statement:
        case ast.Expr(ast.Call(ast.Name("input"))):
            return True
    return False
