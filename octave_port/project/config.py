"""The pairs of a project, and the `octave-port.toml` that lists them."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

import tomli_w
from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    NonNegativeInt,
    PositiveInt,
    ValidationError,
)

from octave_port.api import (
    ProgressCallback,
    format_verify_command,
    join_compare_clauses,
    record,
    verify,
)
from octave_port.defaults import DEFAULT_CASE_COUNT, DEFAULT_SEED, DEFAULT_TIMEOUT
from octave_port.errors import InputError
from octave_port.files import write_atomic
from octave_port.project.limits import MAX_CONFIG_BYTES
from octave_port.project.toml_files import format_key_path, load_toml_file
from octave_port.recording.effects.model import EffectRecording
from octave_port.recording.model import Recording
from octave_port.spec.compare import parse_compare_spec
from octave_port.spec.parser import parse_input_spec
from octave_port.syntax.functions import filter_function_files
from octave_port.verification.verdict import Verdict

CONFIG_FORMAT = 1
# `init` starts an inputs line with this when the user has to write it.
INPUTS_PLACEHOLDER = "TODO"

# An array of strings, or one string by itself.
TextList = Annotated[
    list[str], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)
]


class Settings(BaseModel):
    """Options that the top of the file sets for all pairs, and that one pair can override."""

    model_config = ConfigDict(extra="forbid", strict=True)

    cases: PositiveInt = DEFAULT_CASE_COUNT
    seed: NonNegativeInt = DEFAULT_SEED
    timeout: Annotated[float, Field(gt=0)] = DEFAULT_TIMEOUT
    vectors: Literal["2d", "flat"] = "2d"
    path: TextList = []


class Pair(Settings):
    """One `[[pair]]` table. Its paths are relative to the directory of the file."""

    reference: str
    port: str
    # Blank for a line that is inferred, or for no cases but those of `calls` and `calls_from`.
    inputs: str = ""
    compare: TextList = []
    calls: TextList = []
    # The scripts whose calls of the reference are checked.
    calls_from: TextList = []
    # The file of answers to `input` and `menu`.
    stdin: str | None = None
    # By default recordings/NAME.rec.
    recording: str | None = None

    @property
    def name(self) -> str:
        return Path(self.reference).stem

    @property
    def is_unfinished(self) -> bool:
        """Return whether `inputs` still starts with the placeholder."""
        return self.inputs.lstrip().startswith(INPUTS_PLACEHOLDER)


class _ConfigSchema(Settings):
    format: int = CONFIG_FORMAT
    # Searched recursively for functions that have no port yet.
    reference_dir: str | None = None
    pair: list[Pair] = []


@dataclass(frozen=True)
class Project:
    """The `pairs` of the `octave-port.toml` at `path`."""

    path: Path
    pairs: Sequence[Pair]
    reference_dir: str | None = None
    # Whether these are the package's mirrors, for which no file exists at `path`.
    is_mirror_project: bool = False

    def get_recording_path(self, pair: Pair) -> Path:
        """Return the path of the recording of `pair`."""
        return self.path.parent / (pair.recording or f"recordings/{pair.name}.rec")

    def select_pairs(self, names: Sequence[str]) -> Sequence[Pair]:
        """Return the pairs with these `names`, or all pairs if `names` is empty."""
        pair_names = dict.fromkeys(pair.name for pair in self.pairs)
        if unknown_names := [name for name in names if name not in pair_names]:
            raise InputError(
                f"there is no {unknown_names[0]} to check; there are {', '.join(pair_names)}"
            )
        requested_names = set(names)
        return [pair for pair in self.pairs if not names or pair.name in requested_names]

    def verify_pair(self, pair: Pair, *, replay: bool, **options: Any) -> Verdict:
        """Return the verdict on `pair`. `options` override its settings.

        An InputError gives the verdict `unchecked`, so that the other pairs still run.
        """
        directory, recording_path = self.path.parent, self.get_recording_path(pair)
        defaults: dict[str, Any] = self._get_options(pair) | {"vectors": pair.vectors}
        defaults["counterexamples"] = not self.is_mirror_project and recording_path.with_suffix(
            ".failed"
        )
        try:
            verdict = verify(
                directory / pair.reference,
                directory / pair.port,
                pair.inputs,
                replay=recording_path if replay else None,
                **(defaults | options),
            )
        except InputError as error:
            return Verdict.from_error(pair.name, error, is_live=not replay)
        # Through the project, since the pair alone would not try its saved counterexamples.
        argv = [pair.name, *(["--mirrors"] if self.is_mirror_project else ["--config", self.path])]
        if replay:
            argv.append("--replay")
        verdict.command = format_verify_command(argv, options)
        return verdict

    def record_pair(
        self, pair: Pair, progress: ProgressCallback, **options: Any
    ) -> Recording | EffectRecording:
        """Record the reference of `pair`, and save it. `options` override its settings."""
        options = self._get_options(pair) | {"port": self.path.parent / pair.port} | options
        reference = self.path.parent / pair.reference
        return record(
            reference, pair.inputs, out=self.get_recording_path(pair), progress=progress, **options
        )

    def _get_options(self, pair: Pair) -> dict[str, Any]:
        """Return the keys of `pair` that both `verify` and `record` take, as their arguments."""
        options = pair.model_dump(include={"cases", "seed", "compare", "calls"})
        return options | {
            # The default is longer for a script.
            "timeout": pair.timeout if "timeout" in pair.model_fields_set else None,
            "path": [self.path.parent / directory for directory in pair.path],
            "calls_from": [self.path.parent / script for script in pair.calls_from],
            "stdin": pair.stdin and self.path.parent / pair.stdin,
        }

    def find_unported_functions(self) -> list[Path]:
        """Return the function files in `reference_dir`, or beside a reference, with no pair."""
        references = {self.path.parent / pair.reference for pair in self.pairs}
        directories = {reference.parent for reference in references}
        files = {file for directory in directories for file in directory.glob("*.m")}
        if self.reference_dir:
            files.update((self.path.parent / self.reference_dir).rglob("*.m"))
        return filter_function_files(files - references)


def read_project(path: Path) -> Project:
    """Return the project in the file at `path`, even if it has no pairs or unfinished ones."""
    if not path.is_file():
        raise InputError(f"{path}: no such file; `octave-port init REF_DIR PORT_DIR` writes one")
    config = load_toml_file(path, _validate_config, _describe_validation_error)
    defaults = config.model_dump(include=set(Settings.model_fields), exclude_unset=True)
    pairs = [Pair(**defaults | pair.model_dump(exclude_unset=True)) for pair in config.pair]
    return Project(path, pairs, config.reference_dir)


def load_project(path: Path) -> Project:
    """Return the project in the file at `path`. Raises InputError unless it can be checked."""
    project = read_project(path)
    if not project.pairs:
        raise InputError(f"{path} has no [[pair]], so there is nothing to check")
    _validate_pairs(project)
    return project


def _validate_config(table: dict[str, Any]) -> _ConfigSchema:
    """Return the content of the top-level `table`. Raises ValueError for another format."""
    if table.get("format", CONFIG_FORMAT) != CONFIG_FORMAT:
        raise ValueError(
            f"its format is {table['format']!r}, and this release reads {CONFIG_FORMAT}"
        )
    return _ConfigSchema.model_validate(table)


def _describe_validation_error(error: ValidationError) -> str:
    """Return the location and the problem of the first of Pydantic's errors, counting from 1."""
    details = error.errors()[0]
    problem = {"extra_forbidden": "no such key", "missing": "is missing"}.get(details["type"])
    return f"{format_key_path(details['loc'])}: {problem or details['msg']}"


def _validate_pairs(project: Project) -> None:
    """Raise InputError for an unfinished or invalid line, or for conflicting recordings."""
    unfinished = [pair.name for pair in project.pairs if pair.is_unfinished]
    if unfinished:
        raise InputError(
            f"{project.path} is unfinished: write the inputs of {', '.join(unfinished)}, "
            "or delete the key to have them inferred"
        )
    contents_by_path: dict[Path, tuple[object, ...]] = {}
    for pair in project.pairs:
        try:
            inputs = parse_input_spec(pair.inputs).text
            content = pair.reference, inputs, pair.calls, pair.calls_from, pair.path, pair.stdin
            parse_compare_spec(join_compare_clauses(pair.compare))
        except InputError as error:
            raise InputError(f"{project.path}, {pair.name}: {error}") from None
        if contents_by_path.setdefault(project.get_recording_path(pair), content) != content:
            raise InputError(
                f"{project.path}: give each pair named {pair.name} its own `recording`"
            )


def format_project(pairs: Sequence[Pair], reference_dir: str | None = None) -> str:
    """Return the text of an `octave-port.toml` that lists `pairs`."""
    header = {"format": CONFIG_FORMAT} | ({"reference_dir": reference_dir} if reference_dir else {})
    return tomli_w.dumps(header) + _format_pairs(pairs)


def write_project(path: Path, content: bytes) -> None:
    """Write `content`, unless `read_project` would reject it for its size."""
    if len(content) > MAX_CONFIG_BYTES:
        raise InputError(f"{path} would be larger than the limit of {MAX_CONFIG_BYTES:,} bytes")
    write_atomic(path, content)


def append_pairs(path: Path, pairs: Sequence[Pair]) -> None:
    """Add `pairs` after the file's current bytes. The caller holds its directory's lock."""
    if not pairs:
        return
    content = path.read_bytes() + _format_pairs(pairs).encode()
    try:
        tomllib.loads(content.decode("utf-8-sig"))
    except ValueError as error:
        raise InputError(
            f"{path}: no [[pair]] can be added ({error}); write its pairs as [[pair]] tables"
        ) from None
    write_project(path, content)


def _format_pairs(pairs: Sequence[Pair]) -> str:
    """Return a `[[pair]]` table for each of `pairs`, without settings that have their default."""
    tables = []
    for pair in pairs:
        leading_keys = {"reference": pair.reference, "port": pair.port}
        tables.append(
            "\n[[pair]]\n" + tomli_w.dumps(leading_keys | pair.model_dump(exclude_defaults=True))
        )
    return "".join(tables)
