"""Read labelled pairs from `benchmarks/pairs/SET/SUBJECT.toml`, which has one table per pair."""

import tomllib
from dataclasses import MISSING, dataclass, fields
from pathlib import Path
from typing import Any, Literal

from octave_port.errors import InputError

SETS_DIRECTORY = Path(__file__).parent.parent / "pairs"
# Every port starts with these lines, so that no entry repeats them.
PORT_IMPORTS = "import math\nimport numpy as np\n"


@dataclass(frozen=True)
class LabelledPair:
    """The function `name`: `python` is its faithful port, and `faulty` differs on `witness`."""

    name: str
    inputs: str
    octave: str
    python: str
    faulty: str
    mistake: str
    witness: str
    compare: str = ""
    vectors: Literal["2d", "flat"] = "2d"
    subtle: bool = False

    def write_reference(self, directory: Path) -> Path:
        """Write the Octave source into `directory`, and return its path."""
        path = directory / f"{self.name}.m"
        path.write_text(self.octave)
        return path


def resolve_set_path(name: str) -> Path:
    """Return the directory or file for `name`: `SET`, `SET/SUBJECT`, or a path."""
    for path in (SETS_DIRECTORY / name, SETS_DIRECTORY / f"{name}.toml", Path(name)):
        if path.exists():
            return path
    raise InputError(f"{name} is neither a path nor a set or subject in {SETS_DIRECTORY}")


def read_toml(path: Path) -> dict[str, Any]:
    """Return the document at `path`, or raise an InputError that locates its syntax error."""
    try:
        return tomllib.loads(path.read_text())
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: {error}") from error


def load_pairs(path: Path) -> list[LabelledPair]:
    """Return the pairs of the file `path`, or of every TOML file in the directory `path`."""
    pairs: dict[str, LabelledPair] = {}
    for file in sorted(path.glob("*.toml")) if path.is_dir() else [path]:
        for name, table in read_toml(file).items():
            try:
                if name in pairs:
                    raise InputError("another file of the set has a pair of this name")
                pairs[name] = _parse_pair(name, table)
            except InputError as error:
                raise InputError(f"{file}, [{name}]: {error}") from error
    if not pairs:
        raise InputError(f"{path} has no pairs")
    return list(pairs.values())


def _parse_pair(name: str, table: object) -> LabelledPair:
    if not (name.isidentifier() and isinstance(table, dict)):
        raise InputError("expected a table with the name of the function")
    defaults = {field.name: field.default for field in fields(LabelledPair)[1:]}
    for key, value in table.items():
        if key not in defaults and key != "replace":
            raise InputError(f"unknown key {key}")
        expected_type = {"subtle": bool, "replace": list}.get(key, str)
        if not isinstance(value, expected_type):
            raise InputError(f"{key} must be a {expected_type.__name__}")
    if ("replace" in table) == ("faulty" in table):
        raise InputError("expected exactly one of the keys replace and faulty")
    required_keys = {key for key, default in defaults.items() if default is MISSING} - {"faulty"}
    if missing_keys := required_keys - table.keys():
        raise InputError(f"missing keys: {', '.join(sorted(missing_keys))}")
    if table.get("vectors", "2d") not in ("2d", "flat"):
        raise InputError('vectors must be "2d" or "flat"')
    if "replace" in table:
        table["faulty"] = apply_replacement(table["python"], table.pop("replace"))
    ports = {key: PORT_IMPORTS + table[key] for key in ("python", "faulty")}
    return LabelledPair(name, **table | ports)


def apply_replacement(source: str, replacement: list[Any]) -> str:
    match replacement:
        case [str(old), str(new)]:
            if (count := source.count(old)) != 1:
                raise InputError(f"replace: {old!r} occurs {count} times in python; expected once")
            return source.replace(old, new)
    raise InputError('replace must be ["old text", "new text"]')
