"""Write files into an output directory, replacing only those that `translate` generated."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from octave_port.defaults import CONFIG_NAME
from octave_port.errors import InputError
from octave_port.files import validate_writable, write_atomic
from octave_port.project.config import Pair, Project, append_pairs, format_project, read_project
from octave_port.recording.storage import load_recording
from octave_port.spec.parser import parse_input_spec
from octave_port.translate.output.manifest import (
    compute_digest,
    compute_source_digest,
    load_manifest,
)
from octave_port.translate.source_directory import SourceFile


class Destination:
    """An output directory. File names are relative to `path`; a writer must hold its lock."""

    def __init__(self, path: Path) -> None:
        if path.exists() and not path.is_dir():
            raise InputError(f"{path} is a file, not a folder to write into")
        self.path = path
        self.config = path / CONFIG_NAME
        self.manifest = load_manifest(path)
        self.pairs = self._read_pairs()
        self._pairs_by_source = {
            (path / pair.reference).resolve(): pair for pair in reversed(self.pairs)
        }

    def _read_pairs(self) -> Sequence[Pair]:
        return read_project(self.config).pairs if self.config.exists() else []

    def get_relative_path(self, source: Path) -> str:
        """Return `source` relative to the output directory, as the manifest stores it."""
        return Path(os.path.relpath(source.resolve(), self.path.resolve())).as_posix()

    def get_pair(self, source: Path) -> Pair | None:
        """Return the first pair in the project whose reference is `source`, or None."""
        return self._pairs_by_source.get(source.resolve())

    def get_recording_name(self, pair: Pair) -> str:
        """Return the path of the recording of `pair`, relative to the output directory."""
        return Project(Path(CONFIG_NAME), []).get_recording_path(pair).as_posix()

    def is_user_modified(self, name: str) -> bool:
        """Return whether the file exists with content that `translate` did not write."""
        digest = self._read_digest(name)
        generated = self.manifest.digests.get(name), self.manifest.pending_digests.get(name)
        return digest is not None and digest not in generated

    def _read_digest(self, name: str) -> str | None:
        try:
            return compute_digest((self.path / name).read_bytes())
        except FileNotFoundError:
            return None

    def has_translation(self, name: str, source: Path) -> bool:
        """Return whether the file `name` exists, as the translation of `source`."""
        listed_source = self.manifest.sources.get(name)
        return listed_source == self.get_relative_path(source) and (self.path / name).is_file()

    def validate_source(self, name: str, source: Path) -> None:
        """Reject `source` if the file `name` translates another function of the same name."""
        listed_source = self.path / self.manifest.sources.get(name, self.get_relative_path(source))
        if (
            listed_source.is_file()
            and listed_source.resolve() != source.resolve()
            and compute_digest(listed_source.read_bytes()) != compute_digest(source.read_bytes())
        ):
            raise InputError(
                f"{self.path / name} is the translation of {listed_source.resolve()}; "
                f"give {source} another --out"
            )

    def save_sources(self, sources: Mapping[str, SourceFile]) -> None:
        """Save the `.m` file that each module is about to be translated from."""
        self.manifest = load_manifest(self.path)
        for name, source in sources.items():
            if name in self.manifest.sources and name not in self.manifest.source_digests:
                self._adopt_recording(self.path / self.manifest.sources[name])
            self.manifest.sources[name] = self.get_relative_path(source.path)
            self.manifest.source_digests[name] = compute_source_digest(source)
        self.manifest.save(self.path)

    def _adopt_recording(self, source: Path) -> None:
        """List the recording of `source` as generated, if its pair would produce it.

        A manifest entry with no source digest comes with no digest of the recording either.
        """
        pair = self.get_pair(source)
        if pair is None:
            return
        name = self.get_recording_name(pair)
        try:
            recording = load_recording(self.path / name)
            input_spec = parse_input_spec(pair.inputs)
        except InputError:
            return
        if (
            (recording.metadata.name, recording.seed) == (pair.name, pair.seed)
            and len(recording.observations) <= pair.cases
            and recording.inputs == input_spec.text
        ):
            self.manifest.digests[name] = compute_digest((self.path / name).read_bytes())

    def write_files(self, contents: Mapping[str, str | Path]) -> set[str]:
        """Write each text, or a copy of each path. Return the names skipped as user-modified."""
        if not contents:
            return set()
        manifest = self.manifest = load_manifest(self.path)
        skipped_names = {name for name in contents if self.is_user_modified(name)}
        names = [name for name in contents if name not in skipped_names]
        for name in names:
            validate_writable(self.path / name)
            # An interrupted run may have left the current content listed only as pending.
            pending_digest = manifest.pending_digests.get(name)
            if pending_digest and pending_digest == self._read_digest(name):
                manifest.digests[name] = pending_digest
            manifest.pending_digests[name] = compute_digest(_load_content(contents[name]))
        manifest.save(self.path)
        for name in names:
            if self.is_user_modified(name):  # edited while the previous files were written
                skipped_names.add(name)
            else:
                write_atomic(self.path / name, _load_content(contents[name]))
                manifest.digests[name] = manifest.pending_digests[name]
            del manifest.pending_digests[name]
        manifest.save(self.path)
        return skipped_names

    def save_pairs(self, pairs: Iterable[Pair]) -> None:
        """Save `pairs` in `octave-port.toml`. If it is user-modified, only append the new ones."""
        pairs_by_port = {pair.port: pair for pair in pairs}
        if not pairs_by_port:
            return
        listed_pairs = {pair.port: pair for pair in self._read_pairs()}
        all_pairs = [pair for _, pair in sorted((listed_pairs | pairs_by_port).items())]
        if self.write_files({CONFIG_NAME: format_project(all_pairs)}):
            append_pairs(self.config, [pair for pair in all_pairs if pair.port not in listed_pairs])


def _load_content(content: str | Path) -> bytes:
    return content.read_bytes() if isinstance(content, Path) else content.encode()
