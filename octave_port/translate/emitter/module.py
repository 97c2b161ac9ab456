"""One translated file as the text of a Python module."""

import ast
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from ruff.__main__ import find_ruff_bin  # type: ignore[import-untyped]

from octave_port.errors import OctavePortError
from octave_port.translate import ir
from octave_port.translate.emitter.comments import comment, docstring, split_help
from octave_port.translate.emitter.program import Program
from octave_port.translate.emitter.statements import indented
from octave_port.translate.specializers.code import python_name

_IMPORTS = {
    "warnings": "import warnings\n",
    "np": "import numpy as np",
    "rt": "from octave_port import runtime as rt\n",
}
_INSTALLED = "numpy scipy matplotlib pandas hypothesis pytest conftest octave_port"
_PACKAGES = {*sys.stdlib_module_names, *_INSTALLED.split()}


def get_module_name(name: str) -> str:
    """A `random.py` beside the port would hide Python's own."""
    return f"{name}_" if name in _PACKAGES else python_name(name)


def emit_module(program: Program, name: str) -> str:
    written = program.directory.files[name].functions
    functions = [each for each in written if each in program.translations]
    definitions = "\n\n\n".join("\n".join(_definition(program, each)) for each in functions)
    used = {node.id for node in ast.walk(ast.parse(definitions)) if isinstance(node, ast.Name)}
    imports = [line for alias, line in _IMPORTS.items() if alias in used]
    callees = {each for function in functions for each in program.translations[function].callees}
    helpers = sorted(each.name for each in callees if each not in functions)
    imports += _helper_imports(helpers)
    if name.startswith("test_"):
        imports += ["", "__test__ = False  # pytest would take this file for a test"]
    unused = [each.name for each in written if each not in functions]
    remarks = [f"# Left out, because nothing calls it: {each}" for each in unused]
    return "\n".join([*imports, "", "", definitions, "", *remarks, ""])


def _helper_imports(helpers: list[str]) -> list[str]:
    """Both ways, since folders of a course reuse names and can share a program only as packages."""
    lines = [f"from .{get_module_name(each)} import {python_name(each)}" for each in helpers]
    beside = [line.replace("from .", "from ") for line in lines]
    return ["if __package__:", *indented(lines), "else:", *indented(beside)] if lines else []


def _definition(program: Program, function: ir.Function) -> list[str]:
    translation = program.translations[function]
    above, help_text, _ = split_help(function)
    names = [python_name(each) for each in function.parameters]
    lines = [comment(each) for each in above]
    if program.is_public(function):
        entries = program.signatures[function].format_guard_entries(names)
        lines += [f"@rt.inputs({', '.join(map(json.dumps, entries))})"] if entries else []
    default = "=None" if translation.optional else ""
    lines.append(f"def {python_name(function.name)}({', '.join(n + default for n in names)}):")
    return lines + indented([*docstring(help_text), *translation.lines])


def format_modules(modules: list[str]) -> list[str]:
    """All of them through one run of ruff, with its default settings."""
    if not modules:
        return []
    with tempfile.TemporaryDirectory(prefix="octave-port-") as scratch:
        paths = [Path(scratch, f"module{n}.py") for n in range(len(modules))]
        for path, text in zip(paths, modules, strict=True):
            path.write_text(text, encoding="utf-8")
        command = [find_ruff_bin(), "format", "--isolated", "--no-cache", "--quiet", scratch]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode:
            raise OctavePortError(f"ruff could not format the translation: {done.stderr}")
        return [path.read_text(encoding="utf-8") for path in paths]
