"""The marked copy of a script or function and of its helpers, ready to be put in a job."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from octave_port.errors import InputError
from octave_port.syntax.analysis.evaluation import may_evaluate_strings
from octave_port.syntax.analysis.fragments import is_word, list_words
from octave_port.syntax.analysis.source_file import SourceFile, parse_text
from octave_port.syntax.functions import OctaveFunction
from octave_port.syntax.linking.collection import Linkage
from octave_port.syntax.scripts.assignments import LastAssignment, find_last_assignments
from octave_port.syntax.scripts.effectful_code import EffectfulCode
from octave_port.syntax.scripts.graphics_properties import rewrite_property_access
from octave_port.syntax.scripts.local_functions import split_script
from octave_port.syntax.scripts.markers import MarkerInserter
from octave_port.syntax.scripts.sites import Site
from octave_port.syntax.source import encode_source

# The linked name of the script itself, whose own name may be no identifier or hide a built-in.
MAIN_SCRIPT_NAME = "octave_port_script"


@dataclass(frozen=True)
class MarkedProgram:
    """The files of a function after `mark_program`."""

    # By linked name with `.m`.
    files: dict[str, bytes]
    # It also covers the functions that scripts define. Its `entry_name` is the code to run.
    linkage: Linkage
    sites: tuple[Site, ...]
    # By variable: the name of the script that assigns it, preferably the main one, and where.
    assignments: dict[str, tuple[str, LastAssignment]]


def mark_program(function: OctaveFunction, intercepted_names: Collection[str]) -> MarkedProgram:
    """Return the marked files of `function`. A call of `intercepted_names` counts as an effect.

    Raise InputError if its scripts define different functions under one name.
    """
    sources, linkage = _link_scripts(function)
    sources = {name: rewrite_property_access(file, sources) for name, file in sources.items()}
    locations, entry_name = dict(linkage.locations), linkage.entry_name
    scripts = {name: file for name, file in sources.items() if file.is_script}
    # Files that only a message or a variable names must not contribute functions or assignments.
    reached_names = {entry_name} | linkage.indirect_names | function.possible_identifiers
    assignments = {}
    local_functions: dict[str, tuple[str, str]] = {}
    for name in sorted(scripts.keys() & reached_names, key=lambda name: name == entry_name):
        text, definitions = split_script(scripts[name])
        sources[name] = parse_text(text)
        for variable, assignment in find_last_assignments(scripts[name].module).items():
            assignments[variable] = locations[name].name, assignment
        for function_name, definition in definitions:
            _validate_definition(function_name, definition, locations[name], local_functions)
            local_functions[function_name] = name, definition
    script_locations = dict(locations)
    for function_name, (name, definition) in local_functions.items():
        sources[function_name] = parse_text(definition)
        locations[function_name] = script_locations[name]
    inserter = MarkerInserter(EffectfulCode(sources, intercepted_names))
    files = {
        f"{name}.m": encode_source(
            inserter.mark_file(file, locations[name].name, is_main=name == entry_name)
        )
        for name, file in sources.items()
    }
    forwarded_names = set(_iterate_names_in_strings(sources)) - linkage.class_paths.keys()
    linkage = replace(
        linkage,
        locations=locations,
        package_members={**{name: name for name in forwarded_names}, **linkage.package_members},
        indirect_names=frozenset(sources.keys() & reached_names | local_functions.keys()),
    )
    return MarkedProgram(files, linkage, tuple(inserter.sites), assignments)


def _link_scripts(function: OctaveFunction) -> tuple[dict[str, SourceFile], Linkage]:
    """Return the sources of `function` by linked name, and their linkage, with callable names."""
    linkage = function.linkage or Linkage(
        function.name, {name: Path(f"{name}.m") for name in function.sources}
    )
    sources = dict(function.sources)
    sources[linkage.entry_name] = sources.pop(function.name)
    numbers = count(1)
    new_names = {
        name: name if is_word(name) else f"{MAIN_SCRIPT_NAME}_{next(numbers)}" for name in sources
    }
    if function.is_script:
        new_names[linkage.entry_name] = MAIN_SCRIPT_NAME
    return {new_names[name]: file for name, file in sources.items()}, replace(
        linkage,
        entry_name=new_names[linkage.entry_name],
        locations={new_names[name]: path for name, path in linkage.locations.items()},
        indirect_names=frozenset(new_names[name] for name in linkage.indirect_names),
    )


def _validate_definition(
    name: str, definition: str, script: Path, definitions: dict[str, tuple[str, str]]
) -> None:
    """Raise InputError if `definitions` has another function with this `name`."""
    if name in definitions and definitions[name][1].split() != definition.split():
        raise InputError(
            f"{script} defines the function {name}, which has another definition in this script "
            "or in one that runs with it. Rename one of them"
        )


def _iterate_names_in_strings(sources: dict[str, SourceFile]) -> Iterator[str]:
    """Yield the functions that a string may name, as in `fzero('f', 1)` or `inline('f(x)')`."""
    if any(may_evaluate_strings(file.names) for file in sources.values()):
        for token in (token for file in sources.values() for token in file.code_tokens):
            if token.kind == "string":
                words = list_words(token.value)
                yield from (w for w in words if w in sources and sources[w].module.main_function)
