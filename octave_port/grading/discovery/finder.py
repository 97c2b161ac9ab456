"""Search all files of a submission for the assignment's functions."""

import difflib
import io
import tokenize
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from itertools import chain, islice
from pathlib import PurePosixPath

from octave_port.execution.drivers.python_driver import normalize_name
from octave_port.grading import limits
from octave_port.grading.discovery.candidates import Candidate, Source, is_notebook
from octave_port.grading.discovery.live_scripts import extract_live_script_code
from octave_port.grading.discovery.notebooks import read_notebook
from octave_port.grading.discovery.octave_code import OctaveIndex
from octave_port.grading.discovery.python_code import PythonIndex
from octave_port.grading.results import Language
from octave_port.grading.submissions.contents import SUPERSEDED_DIRECTORY_NAME, SubmissionContents
from octave_port.syntax.source import decode_printable_source

# Bounds the work for one function. It exceeds the limit on candidates, since copies count once.
_MAX_DEFINITION_COUNT = 10 * limits.MAX_CANDIDATES
# The `difflib` ratio from which a name is similar: a longer suffix matches, a shared verb does not.
_MIN_NAME_SIMILARITY = 0.78


class DefinitionFinder:
    """The definitions in one submission. Each file is read on first use, and only once."""

    def __init__(self, contents: SubmissionContents, function_names: Iterable[str]) -> None:
        # One sentence for each file that cannot be read.
        self.read_errors = list(contents.read_errors)
        self._files, self._other_files = contents.files, contents.data_file_names
        self._assignment_names = set(map(normalize_name, function_names))
        # By normalised name, where a notebook's code cell has the signature of a function.
        self._signature_locations: dict[str, str] = {}
        self._cached_candidates: dict[str, list[Candidate]] = {}

    @cached_property
    def _sources(self) -> list[Source]:
        """The code of the readable files; none if it exceeds `MAX_CODE_BYTES`."""
        sources: list[Source] = []
        size = 0
        for path, content in self._files.items():
            try:
                file_sources, signature_names = _read_sources(path, content)
            except ValueError as error:
                self.read_errors.append(f"{path} {error}")
                continue
            for name in signature_names:
                self._signature_locations[normalize_name(name)] = f"{name} in a code cell of {path}"
            cells = [cell for source in file_sources for cell in source.cells]
            size += sum(len(cell) + 1 for cell in cells)
            if size > limits.MAX_CODE_BYTES:
                max_megabytes = limits.MAX_CODE_BYTES // limits.MB
                self.read_errors.append(f"the submission has over {max_megabytes} MB of code")
                return []
            if any("\0" in cell for cell in cells):
                self.read_errors.append(f"{path} is not saved as UTF-8 text")
            else:
                sources += file_sources
        return sources

    @cached_property
    def _indexes(self) -> tuple[OctaveIndex, PythonIndex]:
        def get_cells(language: Language) -> dict[PurePosixPath, list[str]]:
            return {s.path: s.cells for s in self._sources if s.language == language}

        return OctaveIndex(get_cells("octave"), self._assignment_names), PythonIndex(
            get_cells("python")
        )

    def find_candidates(self, function_name: str) -> list[Candidate]:
        """Return the distinct definitions of `function_name`, with superseded ones last."""
        if function_name not in self._cached_candidates:
            self._cached_candidates[function_name] = self._search_indexes(function_name)
        return self._cached_candidates[function_name]

    def _search_indexes(self, function_name: str) -> list[Candidate]:
        iterators = (index.iterate_candidates(function_name) for index in self._indexes)
        candidates = list(islice(chain.from_iterable(iterators), _MAX_DEFINITION_COUNT))
        superseded_paths = {source.path for source in self._sources if source.is_superseded}
        candidates = [
            replace(c, is_superseded=True) if c.path in superseded_paths else c for c in candidates
        ]
        if not all(map(_is_fallback, candidates)):
            candidates = [
                replace(c, is_superseded=True) if _is_fallback(c) else c for c in candidates
            ]
        distinct: dict[str, Candidate] = {}
        for candidate in sorted(candidates, key=lambda c: c.is_superseded):
            distinct.setdefault(candidate.normalized_code, candidate)
        return list(distinct.values())

    def find_similar_name(self, function_name: str) -> str | None:
        """Return what may be the function under a similar name or another suffix, or None."""
        expected_name = normalize_name(function_name)
        names = {normalize_name(file.partition(".")[0]): file for file in sorted(self._other_files)}
        names = {name: file for name, file in names.items() if name == expected_name}
        for index in self._indexes:
            names |= {normalize_name(name): name for name in sorted(index.defined_names)}
        choices = names.keys() - (self._assignment_names - {expected_name})
        matches = difflib.get_close_matches(expected_name, choices, 1, _MIN_NAME_SIMILARITY)
        return names[matches[0]] if matches else self._signature_locations.get(expected_name)


def _is_fallback(candidate: Candidate) -> bool:
    """Return whether any other definition supersedes it: an earlier upload or a live script."""
    return (
        candidate.path.parts[0] == SUPERSEDED_DIRECTORY_NAME
        or candidate.path.suffix.lower() == ".mlx"
    )


def _decode_python(content: bytes) -> str:
    """Return `content` decoded by its coding line. As in `import`, a comment may be invalid."""
    # `detect_encoding` rejects an invalid byte in the first two lines.
    valid_utf8 = content.decode(errors="replace").encode()
    encoding, _ = tokenize.detect_encoding(io.BytesIO(valid_utf8).readline)
    return io.TextIOWrapper(io.BytesIO(content), encoding, errors="replace").read()


def _read_sources(path: PurePosixPath, content: bytes) -> tuple[list[Source], set[str]]:
    """Return the file's code and, for a notebook, the names in the signatures of its code cells.

    Raise ValueError, with a message that completes a sentence about `path`, if it is unreadable.
    """
    suffix = path.suffix.lower()
    if suffix == ".m":
        return [Source(path, "octave", [decode_printable_source(content)])], set()
    if suffix == ".py":
        try:
            return [Source(path, "python", [_decode_python(content)])], set()
        except (LookupError, SyntaxError, UnicodeError) as error:
            raise ValueError(f"declares an encoding that cannot be used ({error})") from None
    try:
        if is_notebook(path):
            return read_notebook(path, content)
        return [Source(path, "octave", [extract_live_script_code(content)])], set()
    except ValueError:
        file_kind = "notebook" if is_notebook(path) else "live script"
        raise ValueError(f"is not a readable {file_kind}") from None
