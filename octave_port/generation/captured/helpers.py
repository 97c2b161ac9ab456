"""Give a reference the functions that the handles in its captured calls name."""

import re
from collections.abc import Iterable
from dataclasses import replace

from octave_port.generation.snippets.program import include_helpers
from octave_port.handles.compiler import compile_handle
from octave_port.handles.traversal import iterate_handles
from octave_port.runtime.generic.operands import UnsupportedError
from octave_port.syntax.analysis.definitions import list_definitions
from octave_port.syntax.analysis.fragments import list_words
from octave_port.syntax.analysis.source_file import parse_content
from octave_port.syntax.functions import OctaveFunction
from octave_port.syntax.source import encode_source
from octave_port.values.arguments import Case

_LINE_ENDING = re.compile(r"\r\n?")


def include_handle_helpers(
    function: OctaveFunction, script: OctaveFunction, cases: Iterable[Case]
) -> OctaveFunction:
    """Return `function` with the helpers of the handles in `cases`, which `script` made.

    A helper that is not on the path of `function` is a file of `script`, or is defined inside one.
    """
    handles = [handle for case in cases for handle in iterate_handles(case)]
    if not handles:
        return function
    linked = include_helpers(function, (handle.text for handle in handles))
    pending = {w for h in handles for w in list_words(h.text) if w not in h.captured_variables}
    definitions, files = _collect_definitions(script), {**function.files, **linked.files}
    while pending:
        name = pending.pop()
        if name in definitions and f"{name}.m" not in files:
            files[f"{name}.m"] = definitions[name]
            pending |= parse_content(definitions[name]).names
    if files == linked.files:
        return linked
    return replace(linked, files=files, base=function.base or function)


def _collect_definitions(script: OctaveFunction) -> dict[str, bytes]:
    """Return by name the text of each function file of `script`, and of each local function."""
    definitions = {}
    for name, source in reversed(script.sources.items()):
        for definition in list_definitions(_LINE_ENDING.sub("\n", source.module.text)):
            if definition.is_main:
                definitions[name] = script.files[f"{name}.m"]
            elif name == script.name:
                definitions[definition.name] = encode_source(definition.text)
            else:
                definitions.setdefault(definition.name, encode_source(definition.text))
    return definitions


def has_only_builtin_handles(case: Case) -> bool:
    """Return whether Python can evaluate each handle in `case` without a function of the port."""
    try:
        return not any(
            compile_handle(handle.text, frozenset(handle.captured_variables), None).external_names
            for handle in iterate_handles(case)
        )
    except UnsupportedError:
        return False
