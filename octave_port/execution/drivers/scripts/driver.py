"""Run a port on each case of a job, and reply with its effects."""

import json
import os
import types
from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar

from ....values.model import CellArray, Value
from .. import python_driver
from ..draws.recorder import DrawRecorder
from ..draws.replacement import replace_bound_generators, replace_generators
from ..figures.recorder import FigureRecorder
from ..protocol import SCRATCH_VARIABLE
from .environment import Environment
from .messages import EffectIndex, EffectOptions, HaltError, pack_bytes
from .programs import FunctionProgram, ScriptProgram
from .variables import collect_variables


def serve_jobs(function: Callable[..., Any] | None = None) -> None:
    """Run each job until the parent exits, on `function` or else on the port that the job names."""
    python_driver.serve_jobs(function, _EffectJob)


class _LoadFailure(BaseException):
    """Ends a job whose port has failed to import a module. Its cause is the error to report."""


class _EffectJob(python_driver.PythonJob):
    """A job whose outputs are those that `messages.py` describes."""

    # All jobs of a process have the same port and options.
    _environment: ClassVar[Environment]

    def build_reply(self, function: Callable[..., Any] | None) -> list[Any]:
        self._effect_options = EffectOptions(**self._options["effects"])
        # `_call_port` applies the seeds, in place of the base class.
        self._case_seeds, self._seeds = iter(self._seeds), []
        self._is_first_job = not hasattr(_EffectJob, "_environment")
        if self._is_first_job:
            scratch = Path(os.environ[SCRATCH_VARIABLE])
            _EffectJob._environment = Environment(self._effect_options, scratch)
        try:
            return super().build_reply(function)
        except HaltError as error:  # while the module of a function was loading
            return [*self._describe_error(error)]
        except _LoadFailure as failure:
            assert failure.__cause__
            return [*self._describe_error(failure.__cause__)]

    def _load_port(
        self, function: Callable[..., Any] | None
    ) -> tuple[types.ModuleType | None, Callable[..., Any]]:
        environment, options = self._environment, self._effect_options
        if not function and Path(self._options["path"]).is_absolute():
            self._options["path"] = environment.tree.to_staged(self._options["path"])
        if options.is_script:
            path = Path(self._options["path"])
            return None, ScriptProgram(path, options.cells, environment.locator)
        if function and self._is_first_job:
            replace_bound_generators(function)
        with replace_generators():
            module, function = super()._load_port(function)
        if self._is_first_job:
            environment.keep_changes()
        return module, FunctionProgram(function, environment.locator)

    def _call_port(
        self, function: Callable[..., Any], case: list[Value], arguments: list[Any]
    ) -> tuple[list[Value], BaseException | None]:
        assert isinstance(function, ScriptProgram | FunctionProgram)
        environment, get_location = self._environment, self._environment.locator.get_location
        seed = self._effect_options.seed + next(self._case_seeds)
        with environment.isolate_case(function.sources):
            with (
                DrawRecorder(seed, get_location) as draw_recorder,
                FigureRecorder(get_location) as figure_recorder,
            ):
                environment.console.on_question = figure_recorder.show_figures
                error = _run_program(function, arguments)
                recordings = [figure_recorder.collect_figures(), draw_recorder.collect_draws()]
            variables, values = collect_variables(function.list_scopes())
            function.release_variables()
            statements, printed = environment.console.collect_printed()
            error = environment.console.halt_error or error
            try:
                files = environment.workspace.collect_files()
            except HaltError as limit_error:
                files, error = [], limit_error
        root = environment.tree.root
        index = EffectIndex(
            environment.locator.locate_error(error) if error else None,
            statements,
            [(text.replace(root, ""), number, is_prompt) for text, number, is_prompt in printed],
            [(name, site, content is not None) for name, site, content in files],
            variables,
        )
        contents = [pack_bytes(content or b"") for *_, content in files]
        packed_index = pack_bytes(json.dumps(index, ensure_ascii=False).encode(errors="replace"))
        return [packed_index, _build_cell(contents), _build_cell(values), *recordings], error

    def _describe_error(self, error: BaseException) -> tuple[str, str]:
        kind, message = super()._describe_error(error)
        if isinstance(error, HaltError):
            kind = error.kind
        return kind, message.replace(self._environment.tree.root, "")


def _run_program(program: Callable[..., None], arguments: list[Any]) -> BaseException | None:
    """Return the error of `program`, or None if it returned or exited with status 0."""
    try:
        program(*arguments)
    except SystemExit as error:
        return (
            None
            if error.code is None or (isinstance(error.code, int) and not error.code)
            else error
        )
    except ModuleNotFoundError as error:
        raise _LoadFailure from error
    except SyntaxError as error:
        if (error.filename or "").endswith(".py"):  # not the text of an `eval`
            raise _LoadFailure from error
        return error
    except BaseException as error:
        return error
    return None


def _build_cell(values: list[Any]) -> CellArray:
    return CellArray((1, len(values)), tuple(values))
