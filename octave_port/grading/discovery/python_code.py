"""Find a function in Python modules and notebooks, with only the statements that it needs."""

import ast
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from pathlib import PurePosixPath

from octave_port.execution.drivers.python_driver import normalize_name
from octave_port.grading import limits
from octave_port.grading.discovery.candidates import (
    Candidate,
    build_listing,
    find_nearest_path,
    is_notebook,
)
from octave_port.grading.discovery.python_modules import PythonModule
from octave_port.grading.discovery.python_statements import (
    MAIN_MODULE,
    Statement,
    read_statements,
)
from octave_port.grading.loader.plot_stubs import PANDAS_PLOT_METHODS, PLOTTING_PACKAGES

# An empty cell also has a cost, so each counts as at least this much toward the parsing limit.
_MIN_CELL_BYTES = 100
# Names through which code can change the interpreter for later calls.
_STATE_CHANGING_NAMES = {
    *("__builtins__", "__dict__", "__import__", "builtins", "ctypes", "delattr", "eval", "exec"),
    *("gc", "importlib", "open", "os", "resource", "setattr", "seterr", "signal", "subprocess"),
    *("sys", "threading", "warnings"),
}


@dataclass(frozen=True, kw_only=True)
class PythonCandidate(Candidate):
    """A candidate in Python, with the statements that define it."""

    # By file: the statements to run, and the submitted file to which each import resolves.
    modules: Mapping[str, list[Statement]]
    imports: Mapping[str, Mapping[str, str]]
    # The names that these files set in a main block, which `import` does not run.
    main_block_names: frozenset[str]


def get_module_name(path: PurePosixPath) -> str:
    """Return the value of `__name__`: a notebook is run, and any other file is imported."""
    return MAIN_MODULE if is_notebook(path) else "submission"


class PythonIndex:
    """The Python files and notebooks of one submission."""

    def __init__(self, cells: Mapping[PurePosixPath, list[str]]) -> None:
        self._modules = {
            path: PythonModule(get_module_name(path), texts, self._parse_cell)
            for path, texts in cells.items()
        }
        self._parsed_bytes = 0

    def _parse_cell(self, cell: str, module_name: str) -> list[Statement]:
        """Return the statements of `cell`, within a limit on all parsed text.

        A syntax tree takes hundreds of times the memory of its text.
        """
        self._parsed_bytes += max(len(cell), _MIN_CELL_BYTES)
        if self._parsed_bytes > (max_bytes := limits.MAX_PARSED_PYTHON_BYTES):
            raise limits.SubmissionLimitError(
                f"the functions lie in over {max_bytes // 1024} kB of Python"
            )
        return read_statements(cell, module_name)

    @property
    def defined_names(self) -> set[str]:
        """The names of the functions, including methods and nested functions."""
        return {name for module in self._modules.values() for name in module.function_names}

    def iterate_candidates(self, function_name: str) -> Iterator[PythonCandidate]:
        """Yield each definition of `function_name`, the last one of each module first.

        If its helpers are redefined after it, it is also yielded with their earlier versions.
        """
        for path, module in self._modules.items():
            if normalize_name(function_name) not in module.normalized_words:
                continue
            for name, bindings in module.bindings.items():
                if normalize_name(name) == normalize_name(function_name):
                    definitions = [s for s in bindings if _defines_function(s)]
                    for index, statement in reversed(list(enumerate(definitions))):
                        superseding = definitions[index + 1 :]
                        yield self._build_candidate(path, name, statement, superseding)
                        if redefinitions := module.list_redefinitions_after(statement):
                            yield self._build_candidate(
                                path, name, statement, [*superseding, *redefinitions]
                            )

    def _slice_modules(
        self, path: PurePosixPath, definition: Statement, superseding: list[Statement]
    ) -> tuple[dict[str, list[Statement]], dict[str, dict[str, str]]]:
        """Return by file the statements that `definition` needs, and the imports between files.

        The statements in `superseding` are left out.
        """
        selected: set[Statement] = set(superseding)
        imports: dict[str, dict[str, str]] = defaultdict(dict)
        imported_paths: set[PurePosixPath] = set()
        visited_names: set[tuple[PurePosixPath, str]] = set()
        reachable_names: set[str] = set()
        pending = [(path, definition)]
        while pending:
            defining_path, statement = pending.pop()
            if statement in selected:
                continue
            selected.add(statement)
            requested_names = {(defining_path, name) for name in [*statement.read_names, "*"]}
            new_names = _list_imported_reads(statement) - reachable_names
            reachable_names |= new_names
            requested_names.update(product(imported_paths, new_names))
            for name, file in self._iterate_submitted_imports(defining_path, statement):
                imports[str(defining_path)][name] = str(file)
                if file not in imported_paths:
                    imported_paths.add(file)
                    requested_names.update(product([file], reachable_names))
            for file, name in requested_names - visited_names:
                pending += [
                    (file, required)
                    for required in self._modules[file].list_required_statements(name)
                ]
            visited_names |= requested_names
        selected -= set(superseding)
        files = {str(file): self._modules[file] for file in [path, *sorted(imported_paths)]}
        return {f: [s for s in m.statements if s in selected] for f, m in files.items()}, imports

    def _build_candidate(
        self, path: PurePosixPath, name: str, definition: Statement, superseding: list[Statement]
    ) -> PythonCandidate:
        modules, imports = self._slice_modules(path, definition, superseding)
        selected = [statement for statements in modules.values() for statement in statements]
        identifiers = {
            identifier for statement in selected for identifier in _collect_identifiers(statement)
        }
        return PythonCandidate(
            path=path,
            name=name,
            parameters=_get_parameters(definition.node),
            normalized_code="\n".join(statement.text for statement in selected),
            identifiers=frozenset(identifiers),
            listings=tuple(
                build_listing(PurePosixPath(file), "python", text)
                for file, statements in modules.items()
                if (text := _join_statements(statements, definition))
            ),
            is_superseded=bool(superseding),
            may_change_interpreter=bool(identifiers & _STATE_CHANGING_NAMES)
            or any(map(_assigns_attribute, selected)),
            uses_plotting=not (PLOTTING_PACKAGES | PANDAS_PLOT_METHODS).isdisjoint(
                part for identifier in identifiers for part in identifier.split(".")
            ),
            main_block_names=frozenset().union(
                *(self._modules[PurePosixPath(file)].main_block_names for file in modules)
            ),
            modules=modules,
            imports=imports,
        )

    def _iterate_submitted_imports(
        self, defining_path: PurePosixPath, statement: Statement
    ) -> Iterator[tuple[str, PurePosixPath]]:
        """Yield each module name that `statement` imports from the submission, with its file.

        Only the last part of the name has to match, so the directory layout may differ.
        """
        for node in statement.nodes:
            names = []
            if isinstance(node, ast.Import):
                names = [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom):
                package = node.module or ""
                names = [package, *(f"{package}.{alias.name}" for alias in node.names)]
            for name in names:
                if name.partition(".")[0] in {*sys.stdlib_module_names, "numpy", "scipy"}:
                    continue
                if files := self._paths_by_module_name.get(normalize_name(name.rpartition(".")[2])):
                    yield name, find_nearest_path(files, defining_path)

    @cached_property
    def _paths_by_module_name(self) -> dict[str, list[PurePosixPath]]:
        """The `.py` files by normalised module name."""
        files = defaultdict(list)
        for path in self._modules:
            if path.suffix.lower() == ".py":
                name = path.parent.name if path.stem == "__init__" else path.stem
                files[normalize_name(name)].append(path)
        return files


def _list_imported_reads(statement: Statement) -> set[str]:
    """Return each `f` that it may read through `from m import f`, `m.f` or `from m import *`."""
    names = set(statement.read_names)
    for node in statement.nodes:
        if isinstance(node, ast.Attribute):
            names.add(node.attr)
        elif isinstance(node, ast.ImportFrom):
            names.update(alias.name for alias in node.names)
    return names


def _defines_function(statement: Statement) -> bool:
    """Return whether `statement` may bind a function. One that does not parse may."""
    match statement.node:
        case None | ast.FunctionDef() | ast.Assign(value=ast.Lambda() | ast.Name()):
            return True
        case ast.ImportFrom(names=[ast.alias(name=name, asname=str(alias))]):
            return normalize_name(name) != normalize_name(alias)
        case ast.If() | ast.Try() | ast.With():
            return any(isinstance(node, ast.FunctionDef) for node in statement.nodes)
    return False


def _get_parameters(node: ast.stmt | None) -> tuple[str, ...] | None:
    """Return the positional parameters of `node`, or None unless it is a `def` without `*args`."""
    if not isinstance(node, ast.FunctionDef) or node.args.vararg:
        return None
    return tuple(argument.arg for argument in [*node.args.posonlyargs, *node.args.args])


def _collect_identifiers(statement: Statement) -> set[str]:
    fields = ("id", "attr", "name", "module")
    names = (getattr(node, field, None) for node in statement.nodes for field in fields)
    return {name for name in names if isinstance(name, str)}


def _assigns_attribute(statement: Statement) -> bool:
    return any(
        isinstance(node, ast.Attribute) and not isinstance(node.ctx, ast.Load)
        for node in statement.nodes
    )


def _join_statements(statements: list[Statement], first: Statement) -> str:
    """Return the text of `statements` without imports, starting with `first`."""
    ordered = sorted((s for s in statements if not s.is_import), key=lambda s: s is not first)
    return "\n\n".join(statement.text.rstrip() for statement in ordered)
