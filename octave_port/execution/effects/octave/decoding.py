"""Turn the outcome of the wrapper function into `Effects`."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path

from octave_port.execution.calls import Outcome
from octave_port.execution.data_files import get_relative_name
from octave_port.execution.drivers.protocol import LIMIT_ERROR_KIND, MAX_MESSAGE_CHARACTERS
from octave_port.execution.effects.draws.octave_shadows import decode_octave_draws
from octave_port.execution.effects.figures.octave_model import build_figures
from octave_port.execution.effects.locations import Event, Location
from octave_port.execution.effects.model import Effects, PrintedText, Variable, WrittenFile
from octave_port.execution.effects.octave.limits import (
    EffectLimits,
    describe_excess,
)
from octave_port.execution.effects.octave.locator import Locator
from octave_port.execution.effects.octave.record import RunRecord, Segment, read_record
from octave_port.execution.effects.octave.session_shadows import EXIT_ERROR_KIND
from octave_port.syntax.scripts.program import MarkedProgram
from octave_port.syntax.scripts.sites import OutputKind
from octave_port.values.model import CharArray, Opaque, Value

# By channel: the note on an event with one text.
_NOTES = {
    "shell": "{location} runs the shell command {text!r}, whose inputs are not tracked.",
    "ignored_command": "{location} calls {text}, which has no effect in a check.",
    "unmarked_script": "{location} runs {text}, whose effects are attributed to that line.",
}
# A loop may run another shell command in each iteration.
_MAX_NOTES = 10
_DISPLAY_HEADER = re.compile(r"[A-Za-z_]\w*(\.\w+|\([:,\d]+\))* =[ \n]")
_EXCLUSIONS_BY_SOURCE = {"fopen": "a file identifier", "tic": "a timer"}


class EffectDecoder:
    """Decodes the runs of `program` in `directory`. `graphics_names` return graphics handles."""

    def __init__(
        self,
        program: MarkedProgram,
        directory: Path,
        limits: EffectLimits,
        graphics_names: Collection[str],
    ) -> None:
        self._program, self._directory, self._limits = program, directory, limits
        self._exclusions = (
            dict.fromkeys(graphics_names, "a graphics handle") | _EXCLUSIONS_BY_SOURCE
        )
        self.locator = Locator(program)

    def decode_outcome(self, outcome: Outcome, has_variables: bool) -> Effects:
        """Return the effects in `outcome`. One that has no record gives only its status."""
        if outcome.status != "returned":
            return Effects(replace(outcome, intercepted_calls=()))
        if isinstance(outcome.outputs[0], Opaque):
            message = "its effects are together above the size limit of one reply"
            return Effects(Outcome("error", error_kind=LIMIT_ERROR_KIND, message=message))
        try:
            record = read_record(outcome.outputs[0])
            draws = decode_octave_draws(record.draws, self.locator.locate_draw)
        except ValueError as error:
            return Effects(
                Outcome("crashed", message=f"left effects that cannot be read ({error})")
            )
        locate_site = self.locator.locate_site
        events = [
            Event(channel, locate_site(site), values) for channel, site, values in record.events
        ]
        figures = build_figures(events)
        status, error_location = self._decode_status(record)
        return Effects(
            replace(status, warning=outcome.warning),
            error_location,
            printed=tuple(self._decode_segment(segment, record) for segment in record.segments),
            axes=figures.axes,
            files={
                get_relative_name(name, self._directory): WrittenFile(
                    content, locate_site(site), variables
                )
                for name, site, content, variables in record.files
            },
            variables={
                name: self._decode_variable(name, value, record)
                for name, value in record.variables.items()
                if has_variables
            },
            draws=draws,
            notes=(*list(dict.fromkeys(_describe_events(events)))[:_MAX_NOTES], *figures.notes),
            has_invented_values=record.has_read_clock or figures.has_invented_values,
        )

    def _decode_status(self, record: RunRecord) -> tuple[Outcome, Location | None]:
        failure = record.failure
        if not failure or (failure.identifier, failure.message) == (EXIT_ERROR_KIND, "0"):
            return Outcome("returned"), None
        message = self.locator.clean_message(failure.message, record)[:MAX_MESSAGE_CHARACTERS]
        if failure.identifier == EXIT_ERROR_KIND:
            message = f"it exits with status {message}"
        elif failure.identifier == LIMIT_ERROR_KIND:
            message = describe_excess(self._limits, message)
        location = self.locator.locate_failure(failure, record.job_directory)
        return Outcome("error", error_kind=failure.identifier, message=message), location

    def _decode_segment(self, segment: Segment, record: RunRecord) -> PrintedText:
        text, site = (
            self.locator.clean_text(segment.text, record),
            self.locator.get_site(segment.site),
        )
        if not site:
            return PrintedText(text, None, is_prompt=segment.is_prompt)
        is_display = site.output_kind is OutputKind.DISPLAYED or (
            site.output_kind is OutputKind.UNKNOWN and bool(_DISPLAY_HEADER.match(text))
        )
        return PrintedText(
            text,
            self.locator.locate_site(segment.site),
            (text,) if site.output_kind is OutputKind.DOCUMENTATION else site.literals,
            is_display=is_display and not segment.is_prompt,
            is_prompt=segment.is_prompt,
            alternatives=site.alternatives,
        )

    def _decode_variable(self, name: str, value: Value, record: RunRecord) -> Variable:
        location, exclusion = None, None
        if name in self._program.assignments:
            file_name, (line, is_loop_variable, source_name) = self._program.assignments[name]
            linkage = self._program.linkage
            is_in_main_script = file_name == linkage.locations[linkage.entry_name].name
            location = Location(file_name, line, line if is_in_main_script else 0)
            if is_loop_variable:
                exclusion = "a loop variable"
            elif source_name not in self._program.assignments.keys() | linkage.locations.keys():
                exclusion = self._exclusions.get(source_name)
        if name == "ans":
            exclusion = "the result of the latest expression"
        elif isinstance(value, CharArray) and record.job_directory in value.text:
            exclusion = "a path in the temporary directory"
        return Variable(value, location, exclusion)


def _describe_events(events: list[Event]) -> Iterator[str]:
    for channel, location, values in events:
        match values:
            case [CharArray(text=text)] if channel in _NOTES:
                yield _NOTES[channel].format(location=location or "The reference", text=text)
