"""Find the Python function that ports a reference, by its name."""

import ast
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import NamedTuple

from octave_port.execution.drivers.python_driver import normalize_name

# A digit continues a word, so `dens0` is not `dens` with a suffix.
_WORD_BOUNDARY = re.compile(r"_+|(?<=[a-z0-9])(?=[A-Z])")
# With one of these, a name is that of a function's test or demonstration, not of its port.
_NON_PORT_AFFIXES = {"benchmark", "check", "demo", "example", "plot", "test", "tests"}


class PortFunction(NamedTuple):
    path: Path
    name: str


class _Affix(NamedTuple):
    """The first or last word of a name."""

    word: str
    is_prefix: bool
    has_underscore: bool


class PortIndex:
    """Python files, by file name and by the functions they define.

    Files are parsed, never run. One with a syntax error is still indexed by its file name.
    """

    def __init__(self, paths: Iterable[Path]) -> None:
        self._functions: list[PortFunction] = []
        # By normalised name, directory or package (None for any), and whether it is the file name.
        self._paths: dict[tuple[str, str | None, bool], list[Path]] = defaultdict(list)
        for path in paths:
            try:
                body = ast.parse(path.read_bytes()).body
            except (SyntaxError, ValueError, RecursionError):
                body = []
            names = dict.fromkeys(node.name for node in body if isinstance(node, ast.FunctionDef))
            self._functions += [PortFunction(path, name) for name in names if name[0] != "_"]
            parent_names = {path.parent.name, f"+{path.parent.name}", f"+{path.stem}", None}
            for name, parent_name in product(
                set(map(normalize_name, [path.stem, *names])), parent_names
            ):
                self._paths[name, parent_name, name == normalize_name(path.stem)].append(path)

    def find_exact_matches(self, reference: Path) -> list[Path]:
        """Return the best matches for `reference`: by directory name first, then by file name."""
        keys = product(
            [normalize_name(reference.stem)], [reference.parent.name, None], [True, False]
        )
        return next((self._paths[key] for key in keys if key in self._paths), [])

    def find_affix_matches(
        self, references: Sequence[Path], paired_functions: Collection[PortFunction]
    ) -> dict[Path, list[PortFunction]]:
        """Return the functions whose name differs from a reference's by a prefix or a suffix.

        Names with an exact match, and `paired_functions`, take no part. The affix has to be a
        convention: it pairs several names, or has an underscore and is on several names of its
        side, or on all of them.
        """
        reference_names = {normalize_name(reference.stem) for reference in references}
        free_references: dict[str, list[Path]] = defaultdict(list)
        for reference in references:
            if not self.find_exact_matches(reference):
                free_references[normalize_name(reference.stem)].append(reference)
        free_functions: dict[str, list[PortFunction]] = defaultdict(list)
        for function in self._functions:
            name = normalize_name(function.name)
            if name not in reference_names and function not in paired_functions:
                free_functions[name].append(function)

        matches: dict[Path, list[PortFunction]] = defaultdict(list)
        name_pairs = _match_names({reference.stem for reference in references}, free_functions)
        reversed_pairs = _match_names({f.name for f in self._functions}, free_references)
        for reference_name, port_name in sorted(name_pairs | {(b, a) for a, b in reversed_pairs}):
            for reference in free_references.get(reference_name, []):
                matches[reference] += free_functions.get(port_name, [])
        return matches


def find_script_ports(script: Path, ports: Sequence[Path]) -> list[Path]:
    """Return those of `ports` that have the name of `script`, by directory name first."""
    matches = [path for path in ports if normalize_name(path.stem) == normalize_name(script.stem)]
    return [path for path in matches if path.parent.name == script.parent.name] or matches


def _match_names(names: set[str], other_names: Collection[str]) -> set[tuple[str, str]]:
    """Return each of `names`, normalised, with what it is in `other_names` without an affix."""
    splits = [(name, affix, stem) for name in names for affix, stem in _split_affixes(name)]
    name_counts = Counter(affix for _, affix, _ in splits)
    match_counts = Counter(affix for _, affix, stem in splits if stem in other_names)
    return {
        (normalize_name(name), stem)
        for name, affix, stem in splits
        if stem in other_names
        and (
            match_counts[affix] > 1
            or (affix.has_underscore and name_counts[affix] >= min(2, len(names)))
        )
    }


def _split_affixes(name: str) -> Iterator[tuple[_Affix, str]]:
    """Yield the first and the last word of `name`, each with the normalised remainder."""
    if boundaries := list(_WORD_BOUNDARY.finditer(name)):
        first, last = boundaries[0], boundaries[-1]
        splits = [
            (_Affix(name[: first.start()].lower(), True, bool(first[0])), name[first.end() :]),
            (_Affix(name[last.end() :].lower(), False, bool(last[0])), name[: last.start()]),
        ]
        for affix, stem in splits:
            if affix.word not in _NON_PORT_AFFIXES:
                yield affix, normalize_name(stem)
