"""Collect each pair in `octave-port.toml` as a test. Other modules load only if it exists."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from octave_port.defaults import CONFIG_NAME, find_config
from octave_port.errors import OctavePortError

if TYPE_CHECKING:
    from octave_port.project.config import Pair, Project


_CONFIG_COLLECTED = pytest.StashKey[bool]()


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("octave-port").addoption(
        "--octave-replay",
        action="store_true",
        help=f"check the pairs in {CONFIG_NAME} against their recordings, with no Octave",
    )


def pytest_configure(config: pytest.Config) -> None:
    """Select `octave-port.toml` too: `testpaths` would omit it, and the run would still pass."""
    config_path = find_config(config.rootpath)
    uses_testpaths = config.args_source is pytest.Config.ArgsSource.TESTPATHS
    if not config_path or _is_selected(config_path, config):
        return
    if (uses_testpaths and config_path.parent == config.rootpath) or _is_replay_enabled(config):
        config.args.append(str(config_path))


def _is_replay_enabled(config: pytest.Config) -> bool:
    return bool(config.getoption("octave_replay"))


def _is_selected(path: Path, config: pytest.Config) -> bool:
    """Return whether pytest's arguments include `path` or a directory that contains it."""
    requested_paths = {Path(argument.partition("::")[0]).resolve() for argument in config.args}
    return not requested_paths.isdisjoint([path.resolve(), *path.resolve().parents])


def pytest_collection_modifyitems(config: pytest.Config) -> None:
    """Reject `--octave-replay` if no `octave-port.toml` was collected."""
    if _is_replay_enabled(config) and _CONFIG_COLLECTED not in config.stash:
        raise pytest.UsageError(f"--octave-replay was given, but there is no {CONFIG_NAME}")


def pytest_terminal_summary(terminalreporter: Any, config: pytest.Config) -> None:
    """Print a warning if the project has pairs that the run did not select."""
    config_path = find_config(config.rootpath)
    if config_path and not _is_selected(config_path, config):
        terminalreporter.write_line(
            f"Not checked: the pairs in {config_path}. Add that file to the command to run them.",
            yellow=True,
        )


def pytest_collect_file(parent: pytest.Collector, file_path: Path) -> pytest.File | None:
    if file_path.name == CONFIG_NAME:
        parent.config.stash[_CONFIG_COLLECTED] = True
        return ProjectFile.from_parent(parent, path=file_path)
    return None


class ProjectFile(pytest.File):
    """An `octave-port.toml`, collected as one `PairTest` per pair."""

    def collect(self) -> Iterator[pytest.Item]:
        if not (_is_replay_enabled(self.config) or self.config.getoption("collectonly")):
            from octave_port.execution.octave_runner import start_shared_session

            start_shared_session()  # so that Octave starts while the rest is imported
        from octave_port.project.config import load_project

        try:
            project = load_project(self.path)
        except OctavePortError as error:
            raise self.CollectError(str(error)) from None
        name_counts = Counter(pair.name for pair in project.pairs)
        for number, pair in enumerate(project.pairs, 1):
            name = pair.name if name_counts[pair.name] == 1 else f"{pair.name}[{number}]"
            yield PairTest.from_parent(self, name=name, project=project, pair=pair)


class PairTest(pytest.Item):
    """A test that passes if the verdict of `pair` does."""

    def __init__(self, *, project: "Project", pair: "Pair", **node_options: Any) -> None:
        super().__init__(**node_options)
        self.project, self.pair = project, pair

    def runtest(self) -> None:
        from octave_port.report.verdict_text import format_failure

        verdict = self.project.verify_pair(self.pair, replay=_is_replay_enabled(self.config))
        if not verdict.passed:
            pytest.fail(format_failure(verdict), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"{self.pair.port} against {self.pair.reference}"
