"""Define a submission's source files, and the definitions of functions that are found in them."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import PurePosixPath

from octave_port.grading import limits
from octave_port.grading.results import CodeListing, Language


@dataclass(frozen=True)
class Source:
    """The code of one file in one language. Only a notebook has several cells."""

    path: PurePosixPath
    language: Language
    cells: list[str]
    # Whether a later notebook cell overwrites this file.
    is_superseded: bool = False


@dataclass(frozen=True, kw_only=True)
class Candidate:
    """A submission's definition of one of the assignment's functions."""

    path: PurePosixPath
    # In the student's spelling. The parameters are None if the source does not determine them.
    name: str
    parameters: tuple[str, ...] | None
    # Equal for two copies that differ only in comments.
    normalized_code: str
    # Every name in its code and in the helpers that it uses.
    identifiers: frozenset[str]
    # The listing of the definition, then those of its helpers.
    listings: tuple[CodeListing, ...]
    # Whether another definition takes precedence, as over an earlier cell or `name_old.m`.
    is_superseded: bool = False
    # Whether it may change the interpreter for the functions that run after it.
    may_change_interpreter: bool = False
    # Whether it may call a plotting stub, so its outputs may depend on what the stub returns.
    uses_plotting: bool = False


def is_notebook(path: PurePosixPath) -> bool:
    """Return whether `path` names a Jupyter notebook."""
    return path.suffix.lower() == ".ipynb"


def build_listing(path: PurePosixPath, language: Language, text: str) -> CodeListing:
    """Return `text` for display, truncated to `MAX_DISPLAYED_CODE_CHARACTERS`."""
    text = "\n".join(text.splitlines()).strip("\n")
    if len(text) > limits.MAX_DISPLAYED_CODE_CHARACTERS:
        text = text[: limits.MAX_DISPLAYED_CODE_CHARACTERS] + "\n[the rest is not shown]"
    return CodeListing(path=str(path), language=language, text=text)


def find_nearest_path(paths: Iterable[PurePosixPath], origin: PurePosixPath) -> PurePosixPath:
    """Return `origin` if it is in `paths`, else the path that shares most directories with it."""

    def compute_distance(path: PurePosixPath) -> tuple[bool, int, int, str]:
        shared_count = len(set(path.parents) & set(origin.parents))
        return path != origin, -shared_count, len(path.parts), str(path)

    return min(paths, key=compute_distance)
