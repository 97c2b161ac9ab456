"""Translate the site numbers, file names and messages of a job to the user's code."""

import re
from pathlib import PurePath

from octave_port.execution.effects.locations import Location
from octave_port.execution.effects.octave.record import Failure, RunRecord
from octave_port.execution.effects.octave.wrapper import WRAPPER_NAME
from octave_port.syntax.scripts.markers import remove_markers
from octave_port.syntax.scripts.program import MarkedProgram
from octave_port.syntax.scripts.sites import Site

# octave_port_mark_site.m repeats it. It is above the number of statements that can be linked.
_SITE_RADIX = 2**26
_PARSE_ERROR = re.compile(r"error near line (\d+)(?:, column \d+ in| of) file (.+\.m)")
# The markers have moved the column, and the line is part of the location.
_POSITION = re.compile(r" near line \d+, column \d+")


class Locator:
    def __init__(self, program: MarkedProgram) -> None:
        self._program = program
        self._locations = program.linkage.locations

    def get_site(self, number: int) -> Site | None:
        """Return the statement of a `number` from `octave_port_get_site`, or None."""
        sites, index = self._program.sites, number % _SITE_RADIX - 1
        return sites[index] if 0 <= index < len(sites) else None

    def locate_site(self, number: int) -> Location | None:
        """Return the location of a `number` from `octave_port_get_site`, or None."""
        site, script_site = self.get_site(number), self.get_site(number // _SITE_RADIX)
        return site and Location(site.file_name, site.line, script_site.line if script_site else 0)

    def locate_draw(self, number: int) -> Location | None:
        """Return `locate_site(number)`, with the first script line that may run after it."""
        location, script_site = self.locate_site(number), self.get_site(number // _SITE_RADIX)
        if location and script_site:
            return location._replace(script_line=script_site.loop_line)
        return location

    def locate_failure(self, failure: Failure, job_directory: str) -> Location | None:
        """Return the innermost line of the user's code in `failure`, or else its latest site."""
        stack = failure.stack
        if match := _PARSE_ERROR.search(failure.message):
            stack = [(match[2], int(match[1])), *stack]
        frames = [
            (path.stem, line)
            for path, line in ((PurePath(file), line) for file, line in stack)
            if path.is_relative_to(job_directory) and path.stem in self._locations and line > 0
        ]
        latest = self.locate_site(failure.site)
        if not frames:
            return latest
        script_lines = [line for name, line in frames if name == self._program.linkage.entry_name]
        script_line = script_lines[-1] if script_lines else latest.script_line if latest else 0
        return Location(self._locations[frames[0][0]].name, frames[0][1], script_line)

    def clean_text(self, text: str, record: RunRecord) -> str:
        """Return `text` with the user's paths in place of those of their copies in the job."""
        if record.job_directory not in text and record.root not in text:
            return text
        private_file = re.escape(record.job_directory) + r"/private/(\w+)"
        text = re.sub(private_file, lambda match: self._get_original_stem(match[1]), text)
        return text.replace(record.root, "").replace(record.job_directory, "")

    def clean_message(self, message: str, record: RunRecord) -> str:
        """Return the error `message` without the job's paths, names and markers."""
        message = remove_markers(_POSITION.sub("", self.clean_text(message, record)))
        entry_name = self._program.linkage.entry_name
        for name in (entry_name, WRAPPER_NAME):
            message = message.replace(name, self._locations[entry_name].stem)
        return message.strip()

    def _get_original_stem(self, linked_name: str) -> str:
        path = self._locations.get(linked_name)
        return path.stem if path else linked_name
