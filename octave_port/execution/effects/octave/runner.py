"""Run an Octave script, or a function with no outputs, and return its effects."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from types import MappingProxyType
from typing import Self

from octave_port.execution.calls import Outcome
from octave_port.execution.effects.draws.octave_shadows import (
    COLLECT_CODE,
    DRAW_SHADOWS,
    build_setup_code,
)
from octave_port.execution.effects.figures.octave_shadows import (
    COMPUTING_NAMES,
    FIGURE_SETUP_CODE,
    build_figure_shadows,
)
from octave_port.execution.effects.locations import Location
from octave_port.execution.effects.model import Effects, RunOptions
from octave_port.execution.effects.octave.clock_shadows import build_clock_shadows
from octave_port.execution.effects.octave.decoding import EffectDecoder
from octave_port.execution.effects.octave.file_shadows import ISOLATING_SHADOWS
from octave_port.execution.effects.octave.limits import EffectLimits
from octave_port.execution.effects.octave.session_shadows import build_session_shadows
from octave_port.execution.effects.octave.wrapper import (
    ABSENT_DIRECTORY,
    WrapperSettings,
    build_wrapper,
)
from octave_port.execution.effects.progress_file import ProgressFile
from octave_port.execution.interception.files import FileInterception
from octave_port.execution.interception.shadows import Scope, Shadows
from octave_port.execution.octave_runner import OctaveRunner
from octave_port.execution.workers.worker import Worker
from octave_port.syntax.analysis.evaluation import EVALUATING_FUNCTIONS
from octave_port.syntax.functions import OctaveFunction
from octave_port.syntax.scripts.program import mark_program
from octave_port.values.arguments import Case

# With one of these, code may call a function that its text does not name.
_DYNAMIC_CALLERS = EVALUATING_FUNCTIONS | {"feval", "input", "keyboard", "run", "source"}
_COMPUTED_PATH_NOTE = (
    "The reference computes a directory for addpath. Plots and prompts of the functions there are "
    "not captured unless that directory is on the path."
)
_NO_SHADOWS: Shadows = MappingProxyType({})


class _WrapperRunner(OctaveRunner):
    """Runs `wrapper` in a copy of its directory. Messages call it `label`."""

    def __init__(
        self,
        wrapper: OctaveFunction,
        label: str,
        timeout: float,
        shadows: Shadows,
        worker: Worker | None,
        progress_file: ProgressFile,
    ) -> None:
        super().__init__(wrapper, timeout=timeout, shadows=shadows, worker=worker)
        assert wrapper.directory
        self._label, self._read_current_line = label, progress_file.read_line
        self._file_interception = FileInterception(wrapper, wrapper.directory, label)
        self.samples_functions, self.sends_seeds = False, True


class OctaveEffectRunner:
    """Runs the script or function `function`. A script has one case, with no arguments.

    `variant` 1 has another clock and other invented properties of figures. `shadows` override the
    runner's own. `runner` runs a wrapper function, whose outcomes `decode_outcome` reads.
    """

    language_name = OctaveRunner.language_name

    def __init__(
        self,
        function: OctaveFunction,
        options: RunOptions,
        *,
        variant: int = 0,
        shadows: Shadows = _NO_SHADOWS,
        worker: Worker | None = None,
        limits: EffectLimits | None = None,
    ) -> None:
        self.function, self.options = function, options
        self._shadows, self._worker, self._limits = shadows, worker, limits or EffectLimits()
        figure_shadows = build_figure_shadows(variant)
        all_shadows = _combine_shadows(
            function, variant, {**figure_shadows, **DRAW_SHADOWS, **shadows}
        )
        program = mark_program(function, all_shadows.keys() - {"exist"})
        directory = function.directory or ABSENT_DIRECTORY
        graphics_names = figure_shadows.keys() - set(COMPUTING_NAMES)
        self._decoder = EffectDecoder(program, directory, self._limits, graphics_names)
        self._notes = [_COMPUTED_PATH_NOTE] if function.adds_computed_directory else []
        self._progress_file = ProgressFile(self._decoder.locator.locate_site)
        answers = (options.stdin or "").splitlines()
        settings = WrapperSettings(
            variant,
            answers,
            self._limits,
            self._progress_file.name,
            f"{build_setup_code(options.seed, 'case_seed')}\n{FIGURE_SETUP_CODE}",
            COLLECT_CODE,
        )
        self.runner: OctaveRunner = _WrapperRunner(
            build_wrapper(function, program, settings),
            f"{function.name}.m",
            options.timeout,
            all_shadows,
            worker,
            self._progress_file,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.runner.__exit__(*error)

    def create_variant(self, variant: int) -> "OctaveEffectRunner":
        """Return a runner that differs only in its `variant`."""
        return OctaveEffectRunner(
            self.function,
            self.options,
            variant=variant,
            shadows=self._shadows,
            worker=self._worker,
            limits=self._limits,
        )

    def start_cases(self, cases: Sequence[Case]) -> Callable[[], list[Effects]]:
        """Submit `cases`, and return a function that waits for their effects."""
        self._progress_file.clear()
        wait_for_outcomes = self.runner.start_cases(cases)
        return lambda: list(map(self.decode_outcome, wait_for_outcomes()))

    def run_cases(self, cases: Sequence[Case]) -> list[Effects]:
        """Run each of `cases`, and return their effects."""
        return self.start_cases(cases)()

    def decode_outcome(self, outcome: Outcome) -> Effects:
        """Return the effects in an `outcome` of `runner`, or of a traced copy of it."""
        effects = self._decoder.decode_outcome(outcome, self.function.is_script)
        effects = replace(effects, notes=(*self._notes, *effects.notes))
        if outcome.status in ("timeout", "crashed"):
            return replace(effects, error_location=self._progress_file.read_location())
        return effects

    def locate_site(self, number: int) -> Location | None:
        """Return the statement of a `number` from `octave_port_get_site`."""
        return self._decoder.locator.locate_site(number)


def _combine_shadows(function: OctaveFunction, variant: int, shadows: Shadows) -> Shadows:
    """Return the shadows of files, clocks and the session, overridden by `shadows`."""
    identifiers = function.possible_identifiers
    combined = {
        **ISOLATING_SHADOWS,
        **build_clock_shadows(variant),
        **build_session_shadows(identifiers.union(function.string_literals)),
        **shadows,
    }
    if identifiers.isdisjoint(_DYNAMIC_CALLERS):
        return combined
    return {
        name: shadow.with_scope(Scope.UNLESS_DEFINED)
        if shadow.scope is Scope.REFERENCED
        else shadow
        for name, shadow in combined.items()
    }
