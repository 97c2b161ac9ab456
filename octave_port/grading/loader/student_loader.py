"""Run the selected statements of a student's modules, and call one function from them."""

import __future__

import ast
import builtins
import json
import sys
import time
import traceback
import types
from collections.abc import Callable
from pathlib import Path
from typing import Any

# A worker has its code under this package name, and has no `octave_port`.
from octave_port_worker.execution.drivers import defects, replay  # type: ignore[import-not-found]

from .conventions import VectorConvention
from .numpy_compatibility import (
    UNWRAP_NAME,
    insert_unwrap_calls,
    restore_removed_names,
    unwrap_scalar,
)
from .plot_errors import is_plot_error
from .plot_stubs import (
    PLOTTING_PACKAGES,
    PlotStub,
    import_plotting_module,
    select_variant,
    stub_pandas_plotting,
)


class ScriptVariableError(Exception):
    """The function reads a global whose statement failed here, as one that loads data does."""


class ExplicitError(Exception):
    """The student's own `raise` or `assert` stopped the function."""


class PlotError(Exception):
    """A statement that plots, or uses a plotting stub's value, raised an exception."""


class StudentProgram:
    """The student's modules as `plan` describes them, with the job's shadows in each."""

    def __init__(self, plan: dict[str, Any]) -> None:
        self._plan = plan
        self._modules: dict[str, types.ModuleType] = {}
        self._trees: dict[str, list[ast.Module]] = {}
        # By name: the error of the statement that should have assigned it.
        self._assignment_errors: dict[str, BaseException] = {}
        self._adapters = [VectorConvention(*fields) for fields in plan["conventions"]]
        self._adapter = self._adapters[0]
        self._shadows = {
            name: self._adapt_shadow(shadow) for name, shadow in replay.active_shadows.items()
        }
        self._builtins = {**vars(builtins), **self._shadows, UNWRAP_NAME: unwrap_scalar}
        self._builtins["__import__"] = self._import_module

    def load_module(self, path: str) -> types.ModuleType:
        """Return the module for the student's file `path`. A statement that raises is skipped."""
        if path in self._modules:
            return self._modules[path]
        module = types.ModuleType(self._plan["module_names"][path])
        self._modules[path] = sys.modules["submission"] = module
        namespace = vars(module)
        if module.__name__ == "__main__":
            namespace["display"] = PlotStub()  # a built-in of IPython
        namespace.update(self._shadows, __builtins__=self._builtins, __file__=path)
        for source, line, assigned_names in self._plan["modules"][path]:
            try:
                tree = insert_unwrap_calls(ast.parse("\n" * (line - 1) + source, path))
                _drop_failing_defaults(tree, namespace)
                self._trees.setdefault(path, []).append(tree)
                exec(compile(tree, path, "exec", __future__.annotations.compiler_flag), namespace)
            except (Exception, SystemExit) as error:
                cause = self._find_root_cause(error)
                self._assignment_errors.update(dict.fromkeys(assigned_names, cause))
            namespace.update(self._shadows)
        return module

    def _import_module(
        self, name: str, scope: Any = None, _: Any = None, from_list: Any = (), level: int = 0
    ) -> Any:
        """Replace `__import__`: return the student's module, a stub, or else the real module."""
        paths = self._plan["imports"].get((scope or {}).get("__file__"), {})
        if name in paths:
            module: Any = self.load_module(paths[name])
            for part in () if from_list else reversed(name.split(".")[1:]):
                module = types.SimpleNamespace(**{part: module})
            return module
        if submodules := {
            member: self.load_module(paths[f"{name}.{member}"])
            for member in from_list or ()
            if f"{name}.{member}" in paths
        }:
            return types.SimpleNamespace(**submodules)
        package = name.partition(".")[0]
        if package in PLOTTING_PACKAGES:
            return import_plotting_module(name, from_list)
        if name == "time":
            return _build_time_stub()
        module = builtins.__import__(name, {}, {}, from_list)
        if package == "pandas":
            stub_pandas_plotting()
        return module

    def _find_root_cause(self, error: BaseException) -> BaseException:
        """Return the import or syntax error that left the name in `error` unset, else `error`."""
        if isinstance(error, NameError):
            errors = self._assignment_errors
            cause = errors.get(error.name or "") or errors.get("*")
            if isinstance(cause, ImportError | SyntaxError):
                return cause
        return error

    def _adapt_shadow(self, shadow: Callable[..., Any]) -> Callable[..., Any]:
        """Return `shadow` with its outputs converted to the convention of the current call."""

        def call_shadow(*arguments: Any, **keywords: Any) -> Any:
            result = shadow(*arguments, **keywords)
            if isinstance(result, tuple):
                return tuple(map(self._adapter.convert_output, result))
            return self._adapter.convert_output(result)

        return call_shadow

    def call_function(self, arguments: list[Any], convention_index: int) -> Any:
        """Return the result of the planned function for `arguments`, passed in that convention."""
        self._adapter = self._adapters[convention_index]
        arguments = self._adapter.convert_arguments(arguments)
        module, name = self.load_module(self._plan["path"]), self._plan["name"]
        try:
            if not hasattr(module, name):
                undefined = NameError(f"name {name!r} is not defined")
                raise self._assignment_errors.get(name) or undefined
            return getattr(module, name)(*arguments)
        except NameError as error:
            cause = self._find_root_cause(error)
            if cause is error and error.name in self._assignment_errors:
                raise ScriptVariableError(f"{error.name} is not one of its inputs") from None
            raise (self._classify_error(error) if cause is error else cause) from None
        except (ImportError, NotImplementedError, SyntaxError):
            raise
        except Exception as error:
            raise self._classify_error(error) from None

    def _classify_error(self, error: Exception) -> Exception:
        """Return `error`, wrapped if its origin matters more to the grader than its type."""
        message = f"{type(error).__name__}: {error}"
        if is_plot_error(error, self._trees):
            return PlotError(message).with_traceback(error.__traceback__)
        innermost_frame, _ = list(traceback.walk_tb(error.__traceback__))[-1]
        is_in_student_code = innermost_frame.f_code.co_filename in self._trees
        if is_in_student_code and defects.is_from_raise_statement(error):
            return ExplicitError(message).with_traceback(error.__traceback__)
        return error


def _build_time_stub() -> types.ModuleType:
    """Return a copy of `time` whose `sleep` returns at once. Libraries keep the real one."""
    module = types.ModuleType("time")
    vars(module).update(vars(time), sleep=lambda seconds: None)
    return module


def _drop_failing_defaults(tree: ast.Module, namespace: dict[str, Any]) -> None:
    """Replace each parameter default in `tree` that raises in `namespace` with None.

    A default such as `theta=initial_theta` may need the script's data; the cases do not.
    """
    for node in tree.body:
        defaults = node.args.defaults if isinstance(node, ast.FunctionDef) else []
        for index, default in enumerate(defaults):
            try:
                eval(compile(ast.Expression(default), "<default>", "eval"), namespace)
            except Exception:
                defaults[index] = ast.copy_location(ast.Constant(None), default)


def load_student_function(plan_path: Path) -> Callable[..., Any]:
    """Return the function for the driver. Its last argument is the index of a convention."""
    restore_removed_names()
    # Where the sandbox hides the package, its empty directory would still import.
    sys.modules["octave_port"] = None  # type: ignore[assignment]
    plan = json.loads(plan_path.read_bytes())
    select_variant(plan["plot_variant"])
    program = StudentProgram(plan)
    program.load_module(plan["path"])
    return lambda *case: program.call_function(list(case[:-1]), int(case[-1]))
