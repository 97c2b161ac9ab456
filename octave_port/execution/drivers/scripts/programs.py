"""Run a script, a notebook or a function, and keep its final variables."""

import ast
import builtins
import inspect
import os
import runpy
import sys
from collections.abc import Callable
from pathlib import Path
from types import CodeType, FrameType, ModuleType
from typing import Any

from ..python_loader import extend_import_path
from .locator import Locator, call_user_code
from .messages import HELPER_NAME
from .printing import display_values, is_plotting_object
from .source_index import Bindings, SourceFile, find_main_function
from .variables import Scope


def _build_function_scope(locator: Locator, frame: FrameType) -> Scope:
    """Return the local variables of `frame`, which keeps them after its function has returned."""
    code, bindings = frame.f_code, Bindings()
    source = locator.read_source(code.co_filename)
    for node in ast.walk(source.tree):
        if isinstance(node, ast.FunctionDef):
            first_line = node.decorator_list[0].lineno if node.decorator_list else node.lineno
            if (node.name, first_line) == (code.co_name, code.co_firstlineno):
                bindings.add_scope(source, node)
    return Scope(frame.f_locals, bindings)


class FunctionProgram:
    """Calls `function`. Only a call with no arguments, which stands for a script, has variables."""

    def __init__(self, function: Callable[..., Any], locator: Locator) -> None:
        self._function, self._locator = function, locator
        self._code = getattr(inspect.unwrap(getattr(function, "func", function)), "__code__", None)
        self._frame: FrameType | None = None
        self.sources: list[SourceFile] = []
        if self._code:
            locator.port_files.add(self._code.co_filename)
            self.sources.append(locator.read_source(self._code.co_filename))

    def __call__(self, *arguments: Any) -> None:
        if not arguments:
            sys.setprofile(self._capture_frame)
        try:
            call_user_code(self._function, *arguments)
        finally:
            sys.setprofile(None)

    def _capture_frame(self, frame: FrameType, event: str, argument: object) -> None:
        """Keep the frame of the function, and stop profiling before its body runs."""
        is_port = frame.f_code is self._code if self._code else self._locator.is_user_frame(frame)
        if event == "call" and is_port:
            self._frame = frame
            sys.setprofile(None)

    def list_scopes(self) -> list[Scope]:
        return [_build_function_scope(self._locator, self._frame)] if self._frame else []

    def release_variables(self) -> None:
        """Free the variables, which closes the files that they hold."""
        self._frame = None


class ScriptProgram:
    """Runs the file at `path` as `__main__`, or else the notebook's `cells`.

    Rewritten source calls its public methods through the built-in name HELPER_NAME.
    """

    def __init__(self, path: Path, cells: list[str] | None, locator: Locator) -> None:
        self._path, self._locator, self._is_notebook = path, locator, cells is not None
        self._package = extend_import_path(path)
        self.sources: list[SourceFile] = []
        self._codes: list[CodeType] = []
        self._namespace: dict[str, Any] = {}
        self._main_frame: FrameType | None = None
        if cells is None:
            self._compile_source(str(path), path.read_bytes(), 0)
        line_offset = 0
        for number, cell in enumerate(cells or (), start=1):
            self._compile_source(f"{path}, cell {number}", cell, line_offset)
            line_offset += cell.count("\n") + 1

    def _compile_source(self, file: str, text: str | bytes, line_offset: int) -> None:
        self.sources.append(self._locator.add_source(file, ast.parse(text, file), line_offset))
        tree = ast.parse(text, file)  # a second tree, to rewrite
        if main := find_main_function(tree, self._path.stem):
            index = 0 if ast.get_docstring(main) is None else 1
            main.body.insert(index, _build_helper_call("capture_main_frame", [], main))
        last = tree.body[-1] if tree.body else None
        if isinstance(text, str) and isinstance(last, ast.Expr) and not _has_semicolon(text, last):
            owner = ast.Constant(_find_called_name(last.value))
            tree.body[-1] = _build_helper_call("display_result", [last.value, owner], last)
        self._codes.append(compile(tree, file, "exec", dont_inherit=True))

    def __call__(self) -> None:
        module = sys.modules["__main__"] = ModuleType("__main__")
        module.__file__, module.__package__ = str(self._path), self._package or None
        self._namespace, sys.argv = vars(module), [str(self._path)]
        vars(builtins)[HELPER_NAME] = self
        if self._is_notebook:
            vars(builtins)["display"] = display_values
        for code in self._codes:
            call_user_code(exec, code, self._namespace)
            # Jupyter's inline backend shows and closes the figures at the end of each cell.
            if self._is_notebook and (pyplot := sys.modules.get("matplotlib.pyplot")):
                pyplot.close("all")

    def list_scopes(self) -> list[Scope]:
        bindings = Bindings()
        for source in self.sources:
            bindings.add_scope(source, source.tree)
        scopes = [Scope(self._namespace, bindings)]
        if self._main_frame:
            scopes.append(_build_function_scope(self._locator, self._main_frame))
        return scopes

    def release_variables(self) -> None:
        """Free the variables, which closes the files that they hold."""
        self._main_frame = None
        for name in [name for name in self._namespace if not str(name).startswith("__")][::-1]:
            self._namespace.pop(name, None)

    def capture_main_frame(self) -> None:
        self._main_frame = sys._getframe(1)

    def display_result(self, value: object, called_name: str | None) -> None:
        """Print the `value` of a cell's last expression, unless a plotting call returned it."""
        if not is_plotting_object(self._namespace.get(called_name or "")):
            display_values(value)

    def change_directory(self, name: str) -> None:
        """`%cd`."""
        os.chdir(Path(name).expanduser())

    def run_file(self, name: str, namespace: dict[str, Any]) -> None:
        """`%run`."""
        path = Path(name if name.endswith(".py") else f"{name}.py").absolute()
        variables = runpy.run_path(str(path), dict(namespace), "__main__")
        namespace.update(item for item in variables.items() if not item[0].startswith("__"))

    def write_file(self, name: str, mode: str, text: str) -> None:
        """`%%writefile`."""
        with Path(name).open(mode, encoding="utf-8") as file:
            file.write(text.removesuffix("\n") + "\n")


def _build_helper_call(method: str, arguments: list[ast.expr], origin: ast.stmt) -> ast.stmt:
    """Return a statement, on the line of `origin`, that calls `method` of the `ScriptProgram`."""
    function = ast.Attribute(ast.Name(HELPER_NAME, ast.Load()), method, ast.Load())
    statement = ast.Expr(ast.Call(function, arguments, []))
    statement.lineno = statement.end_lineno = origin.lineno
    return ast.fix_missing_locations(statement)


def _has_semicolon(text: str, statement: ast.stmt) -> bool:
    """Return whether `statement` ends with the semicolon that suppresses a cell's result."""
    line = text.split("\n")[(statement.end_lineno or 1) - 1].encode()
    return line[statement.end_col_offset :].lstrip().startswith(b";")


def _find_called_name(node: ast.expr) -> str | None:
    """Return the variable at the start of a call such as `plt.gca().set_xlim(0, 1)`."""
    if not isinstance(node, ast.Call):
        return None
    while isinstance(node, ast.Call | ast.Attribute | ast.Subscript):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else None
