"""Pair `.m` files with their ports by name, to start an `octave-port.toml`."""

import codecs
import os
import tomllib
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import tomli_w

from octave_port.errors import InputError
from octave_port.execution.capture.guards import is_submission_tool
from octave_port.execution.progress import ProgressCallback
from octave_port.files import lock_directory
from octave_port.name_lists import format_names
from octave_port.project.config import (
    INPUTS_PLACEHOLDER,
    Pair,
    append_pairs,
    format_project,
    read_project,
    write_project,
)
from octave_port.project.helper_directories import HelperIndex
from octave_port.project.name_matching import PortFunction, PortIndex, find_script_ports
from octave_port.project.pair_completion import PairCompleter, PairingResult
from octave_port.syntax.analysis.source_file import parse_content
from octave_port.syntax.linking.collection import read_m_file
from octave_port.syntax.linking.load_path import resolve_search_path

# Keeps the message about an ambiguous port to a few lines.
_MAX_LISTED_PORTS = 10

_CONFIG_HEADER_COMMENT = (
    "# Each pair is checked by `octave-port verify` and by pytest. Review the inferred inputs.\n"
    f"# Replace every {INPUTS_PLACEHOLDER} with the function's arguments in order, as in\n"
    '# "X[m,n], y[m,1], alpha in 0..1, k in int 1..5 where m > n".\n'
)


def initialize_project(
    reference_dir: Path,
    port_dir: Path,
    config: Path,
    search_path: Sequence[Path] = (),
    progress: ProgressCallback = lambda _completed, _total: None,
) -> PairingResult:
    """Create the file `config`, or append the pairs that it lacks, and return what was added."""
    for directory in (reference_dir, port_dir):
        if not directory.is_dir():
            raise InputError(f"{directory}: no such folder")
    requested_path = resolve_search_path(search_path)
    pairing = PairingResult()
    references, scripts = _find_references(reference_dir, pairing)
    pairs = _match_ports(references, scripts, port_dir, config, pairing)
    name_counts = Counter(reference.stem for reference in {*references, *scripts})
    for reference, pair in pairs.items():
        if name_counts[reference.stem] > 1:
            relative_path = reference.relative_to(reference_dir).with_suffix(".rec")
            pair.recording = f"recordings/{relative_path.as_posix()}"

    listed_path = resolve_search_path([config.parent / d for d in _read_shared_path(config) or ()])
    shared_path = list(dict.fromkeys([*listed_path, *requested_path]))
    format_paths = partial(_format_search_path, config=config)
    completer = PairCompleter(HelperIndex(references), shared_path, format_paths, pairing)
    completer.complete_pairs(pairs, scripts, reference_dir, progress)

    with lock_directory(config.resolve().parent):
        # Another run may have added pairs during the inference.
        excluded = _list_paired_references(config)
        pairing.added_pairs = [
            pair
            for reference, pair in pairs.items()
            if reference.resolve() not in excluded and reference not in pairing.unpaired_reasons
        ]
        _save_pairs(pairing.added_pairs, reference_dir, shared_path, config)
    return pairing


def _find_references(directory: Path, pairing: PairingResult) -> tuple[list[Path], list[Path]]:
    """Return the functions and the scripts under `directory`, and note any unreadable file."""
    references, scripts = [], []
    for path in sorted(filter(Path.is_file, _walk_source_files(directory, ".m"))):
        try:
            source = parse_content(read_m_file(path))
        except (InputError, OSError) as error:
            pairing.unpaired_reasons[path] = str(error)
            continue
        if source.module.main_function:
            references.append(path)
        elif source.is_script:
            scripts.append(path)
    if not (references or scripts):
        raise InputError(f"{directory} holds no .m file that defines a function or is a script")
    return references, scripts


def _match_ports(
    references: list[Path],
    scripts: list[Path],
    port_dir: Path,
    config: Path,
    pairing: PairingResult,
) -> dict[Path, Pair]:
    """Return a pair for each function or script that `config` lacks and that has one port."""
    listed_pairs = read_project(config).pairs if config.exists() else []
    paired_functions = {
        PortFunction((config.parent / path).resolve(), name)
        for path, _, name in (pair.port.rpartition(":") for pair in listed_pairs)
    }
    port_files = list(_walk_source_files(port_dir.resolve(), (".py", ".ipynb")))
    index = PortIndex(path for path in port_files if path.suffix == ".py")
    script_ports = {script: find_script_ports(script, port_files) for script in scripts}
    affix_matches = index.find_affix_matches(references, paired_functions)
    excluded = _list_paired_references(config)
    # Most scripts of a course are demonstrations that get no port, so those are not reported.
    references = sorted([*references, *filter(script_ports.get, scripts)])
    references = [reference for reference in references if reference.resolve() not in excluded]
    claim_counts = Counter(match for path in references for match in affix_matches.get(path, []))

    def format_port(path: Path) -> str:
        return _get_relative_path(port_dir / path.relative_to(port_dir.resolve()), config)

    pairs = {}
    for reference in references:
        functions = affix_matches.get(reference, [])
        port_paths = script_ports.get(reference) or index.find_exact_matches(reference)
        ports = [format_port(path) for path in port_paths]
        ports += [f"{format_port(function.path)}:{function.name}" for function in functions]
        if not ports:
            pairing.unpaired_reasons[reference] = "no port yet"
        elif is_submission_tool(reference):
            pairing.unpaired_reasons[reference] = "not paired, because it may upload your work"
        elif len(ports) > 1:
            reason = f"several ports ({format_names(ports, _MAX_LISTED_PORTS)})"
            pairing.unpaired_reasons[reference] = reason
        elif functions and claim_counts[functions[0]] > 1:
            pairing.unpaired_reasons[reference] = f"{ports[0]} matches several references"
        else:
            pairs[reference] = Pair(reference=_get_relative_path(reference, config), port=ports[0])
            if functions:
                pairing.affix_references.add(pairs[reference].reference)
    return pairs


def _save_pairs(pairs: list[Pair], reference_dir: Path, path: list[Path], config: Path) -> None:
    """Add `pairs` to `config`, and `path` unless it has that key. The caller holds the lock."""
    listed_path, path_entries = _read_shared_path(config), _format_search_path(path, config)
    path_line = tomli_w.dumps({"path": path_entries}) if path and listed_path is None else ""
    for pair in pairs:
        if pair.path == (path_entries if listed_path is None else listed_path):
            pair.path = []
    if not config.exists():
        text = format_project(pairs, _get_relative_path(reference_dir, config))
        write_project(config, (_CONFIG_HEADER_COMMENT + path_line + text).encode())
        return
    append_pairs(config, pairs)
    if path_line:
        content = config.read_bytes().removeprefix(codecs.BOM_UTF8)
        write_project(config, path_line.encode() + content)


def _read_shared_path(config: Path) -> list[str] | None:
    """Return the top-level `path` of the valid file `config`, or None if there is none."""
    table = tomllib.loads(config.read_text("utf-8-sig")) if config.exists() else {}
    path: list[str] | str | None = table.get("path")
    return [path] if isinstance(path, str) else path


def _list_paired_references(config: Path) -> set[Path]:
    pairs = read_project(config).pairs if config.exists() else []
    return {(config.parent / pair.reference).resolve() for pair in pairs}


def _get_relative_path(path: Path, config: Path) -> str:
    return Path(os.path.relpath(path, config.parent)).as_posix()


def _format_search_path(directories: Sequence[Path], config: Path) -> list[str]:
    resolved_config = config.parent.resolve() / config.name
    return [_get_relative_path(directory, resolved_config) for directory in directories]


def _walk_source_files(directory: Path, suffix: str | tuple[str, ...]) -> Iterator[Path]:
    """Yield files with `suffix`, except in hidden, private/ and virtual environment directories."""
    for parent, subdirectories, names in os.walk(directory):
        subdirectories[:] = sorted(
            name
            for name in subdirectories
            if not (
                name.startswith(".")
                or name == "private"
                or Path(parent, name, "pyvenv.cfg").exists()
            )
        )
        yield from (Path(parent, name) for name in sorted(names) if name.endswith(suffix))
