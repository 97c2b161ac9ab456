"""Measure which statements of a translation the cases reach, and annotate the others."""

import ast
import importlib
import inspect
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from types import FrameType
from typing import Any

UNREACHED_MARKER = "# Not verified: no case reached the next statement."


def has_branches(text: str) -> bool:
    """Return whether the module `text` has control flow; if not, a call runs every line."""
    return re.search(r"^ +(if|for|while) ", text, re.MULTILINE) is not None


def has_loops(text: str) -> bool:
    """Return whether the module `text` has a `for` or `while` loop."""
    return re.search(r"^ +(for|while) ", text, re.MULTILINE) is not None


def annotate_unreached(text: str, reached_lines: set[int]) -> tuple[str, dict[int, str]]:
    """Return `text` with `UNREACHED_MARKER` above each statement outside `reached_lines`.

    Also return the first line of each such statement, by its line number in the new text.
    """
    statements = sorted(
        _find_unreached(text, reached_lines), key=lambda statement: statement.lineno
    )
    lines = text.split("\n")
    for statement in reversed(statements):
        lines.insert(statement.lineno - 1, " " * statement.col_offset + UNREACHED_MARKER)
    line_numbers = [statement.lineno + shift for shift, statement in enumerate(statements, start=1)]
    return "\n".join(lines), {
        line_number: lines[line_number - 1].strip() for line_number in line_numbers
    }


def _find_unreached(text: str, reached_lines: set[int]) -> Iterator[ast.stmt]:
    """Yield the outermost statements of `text` that have no line in `reached_lines`."""
    lines = text.split("\n")

    def search_block(block: Sequence[ast.stmt]) -> Iterator[ast.stmt]:
        for statement in block:
            span = range(statement.lineno, (statement.end_lineno or 0) + 1)
            is_elif = lines[statement.lineno - 1].lstrip().startswith("elif ")
            if is_elif or not reached_lines.isdisjoint(span):
                yield from search_block(
                    getattr(statement, "body", []) + getattr(statement, "orelse", [])
                )
            elif not isinstance(statement, ast.Pass):
                yield statement

    for function in ast.parse(text).body:
        if isinstance(function, ast.FunctionDef):
            yield from search_block(function.body[ast.get_docstring(function) is not None :])


def create_tracer(paths: Sequence[str], name: str) -> Callable[..., list[list[int]]]:
    """Return a function that calls `name` from `paths[0]`, for use in the worker process.

    It returns `[file_index, line]` for each line of `paths` that no earlier call reached.
    """
    sys.path.insert(0, str(Path(paths[0]).parent))
    sys.dont_write_bytecode = True
    function = getattr(importlib.import_module(Path(paths[0]).stem), name)
    # A function without parameters still receives one placeholder argument.
    parameters = inspect.signature(function).parameters
    texts = [Path(path).read_text(encoding="utf-8-sig", errors="replace") for path in paths]
    file_indices = {path: index for index, path in enumerate(paths)}
    reached_lines: list[set[int]] = [set() for _ in paths]
    is_fully_covered = False

    def trace_call(frame: FrameType, event: str, argument: Any) -> Any:
        if (file_index := file_indices.get(frame.f_code.co_filename)) is None:
            return None
        record_line = reached_lines[file_index].add

        def trace_line(frame: FrameType, event: str, argument: Any) -> Any:
            if event == "line":
                record_line(frame.f_lineno)
            return trace_line

        return trace_line

    def run_case(*arguments: Any) -> list[list[int]]:
        nonlocal is_fully_covered
        if is_fully_covered:
            return []
        previous_lines = [set(lines) for lines in reached_lines]
        sys.settrace(trace_call)
        try:
            function(*arguments[: len(parameters)])
        except Exception:  # The check has already compared errors; only the lines matter here.
            pass
        finally:
            sys.settrace(None)
        new_lines = [
            [index, line]
            for index, lines in enumerate(reached_lines)
            for line in lines - previous_lines[index]
        ]
        if new_lines:
            is_fully_covered = not any(
                any(_find_unreached(*pair)) for pair in zip(texts, reached_lines, strict=True)
            )
        return new_lines

    return run_case
