"""The function that runs a marked program, and returns the record of its effects."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from octave_port.execution.effects.octave.limits import EffectLimits
from octave_port.syntax.functions import OctaveFunction
from octave_port.syntax.lexing.literals import quote_string
from octave_port.syntax.linking.load_path import split_package
from octave_port.syntax.scripts.program import MarkedProgram
from octave_port.syntax.source import encode_source

WRAPPER_NAME = "octave_port_wrapper"
# The directory of code that was not read from a file. It has no data files.
ABSENT_DIRECTORY = Path("/octave-port")


class WrapperSettings(NamedTuple):
    variant: int
    answers: list[str]
    limits: EffectLimits
    # The file to which the number of each top-level site is appended.
    progress_name: str
    # Statements that precede each case and may read `case_seed`, and an expression that follows it.
    setup_code: str
    collect_code: str


def build_wrapper(
    function: OctaveFunction, program: MarkedProgram, settings: WrapperSettings
) -> OctaveFunction:
    """Return a function with one output that runs `program`, the marked copy of `function`.

    It has the fingerprint and the directory of `function`. A script runs in the base workspace.
    Its last argument is the seed of the case.
    """
    entry_name, directory = program.linkage.entry_name, function.directory or ABSENT_DIRECTORY
    call = f"{entry_name}(varargin{{:}});"
    if function.is_script:
        call = f"builtin('source', octave_port_write_launcher('{entry_name};'), 'base');"
    answers = ", ".join(quote_string(answer, '"') for answer in settings.answers)
    limits = "".join(f"settings.limits.{k} = {v}; " for k, v in settings.limits._asdict().items())
    code = f"""function record = {WRAPPER_NAME}(varargin)
        case_seed = varargin{{end}};
        varargin(end) = [];
        settings.variant = {settings.variant};
        settings.answers = {{{answers}}};
        settings.progress_name = {quote_string(settings.progress_name, '"')};
        {limits}
        octave_port_begin_run(settings);
        {settings.setup_code}
        failure = [];
        try
            {call}
        catch failure
        end
        record = octave_port_end_run(failure, {settings.collect_code});
    end
    """
    locations = program.linkage.locations
    package_parents = [split_package(directory)[0]] if function.package else []
    return OctaveFunction(
        WRAPPER_NAME,
        function.parameters,
        ("record",),
        {f"{WRAPPER_NAME}.m": encode_source(code), **program.files},
        directory=directory,
        search_path=(*package_parents, *function.search_path),
        linkage=replace(
            program.linkage,
            entry_name=WRAPPER_NAME,
            locations={**locations, WRAPPER_NAME: locations[entry_name]},
        ),
        included_names=function.included_names,
        base=function.base or function,
    )
