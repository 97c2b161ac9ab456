"""Parse the expressions of an inputs line, and order them by the names that they read."""

from collections.abc import Iterable, Mapping
from graphlib import CycleError, TopologicalSorter

from octave_port.errors import InputError
from octave_port.generation.snippets.octave_source import Definition
from octave_port.generation.snippets.parsing import Snippet, parse_snippet
from octave_port.generation.snippets.program import list_helper_names
from octave_port.spec.entry_parser import create_inputs_error
from octave_port.spec.model import InputSpec
from octave_port.syntax import nodes
from octave_port.syntax.analysis.fragments import list_words
from octave_port.syntax.functions import OctaveFunction


class SpecDefinitions:
    """The expressions of `spec`. Raises InputError for invalid syntax or a cycle."""

    def __init__(self, function: OctaveFunction, spec: InputSpec) -> None:
        choices_by_name = {
            parameter.name: [
                _parse_expression(spec.text, text, offset)
                for text, offset in zip(
                    parameter.expressions, parameter.expression_offsets, strict=True
                )
            ]
            for parameter in spec.all_parameters
            if parameter.expressions
        }
        declared_names = {*spec.size_names, *(parameter.name for parameter in spec.all_parameters)}
        # As in Octave, `eps = eps / 2` calls the function.
        read_names = {
            snippet: _list_read_names(snippet, declared_names - {name})
            for name, choices in choices_by_name.items()
            for snippet in choices
        }
        all_read_names = dict.fromkeys(name for names in read_names.values() for name in names)
        # The sizes and generated entries that an expression reads.
        self.generated_names = [name for name in all_read_names if name not in choices_by_name]
        ordered_names = _sort_entries(choices_by_name, read_names)
        indices = {name: i for i, name in enumerate([*self.generated_names, *ordered_names])}
        generator_names = _list_random_helpers(function)
        constant_names: set[str] = set()
        # Whether an expression may have several values for the same variables.
        self.is_random = False
        self.definitions: list[Definition] = []
        # By entry, each after those that it reads: the index of the definition of its first choice.
        self.first_indices: dict[str, int] = {}
        for name in ordered_names:
            self.first_indices[name] = len(self.definitions)
            for snippet in choices_by_name[name]:
                words = list_words(snippet.text)
                is_random = _names_generator(words) or not generator_names.isdisjoint(words)
                self.is_random |= is_random
                is_constant = constant_names.issuperset(read_names[snippet]) and not is_random
                variable_indices = {variable: indices[variable] for variable in read_names[snippet]}
                self.definitions.append(
                    Definition(snippet, variable_indices, indices[name], is_constant)
                )
            if len(choices_by_name[name]) == 1 and self.definitions[-1].is_constant:
                constant_names.add(name)


def _parse_expression(line: str, text: str, start: int) -> Snippet:
    """Return the expression `text`, which is at offset `start` of the inputs line `line`."""

    def create_error(offset: int, problem: str) -> InputError:
        return create_inputs_error(line, start + offset, problem)

    return parse_snippet(text, create_error, is_choice=not line[:start].rstrip().endswith("="))


def _list_read_names(snippet: Snippet, variable_names: set[str]) -> list[str]:
    names = (node.name for node in snippet.references if isinstance(node, nodes.Name))
    return [name for name in dict.fromkeys(names) if name in variable_names]


def _sort_entries(
    choices_by_name: Mapping[str, list[Snippet]], read_names: Mapping[Snippet, list[str]]
) -> list[str]:
    """Return the names of the expression entries, each after those that it reads."""
    graph = {
        name: [other for snippet in choices for other in read_names[snippet]]
        for name, choices in choices_by_name.items()
    }
    try:
        return [name for name in TopologicalSorter(graph).static_order() if name in graph]
    except CycleError as error:
        cycle = error.args[1][::-1]
    snippet, offset = next(
        (snippet, reference.start)
        for snippet in choices_by_name[cycle[0]]
        for reference in snippet.references
        if reference.name == cycle[1]
    )
    raise snippet.create_error(offset, f"the expressions form a cycle: {' uses '.join(cycle)}")


def _names_generator(words: Iterable[str]) -> bool:
    """Return whether one of `words` may be a function that draws random numbers."""
    return any("rand" in word or word.endswith(("rnd", "sample")) for word in words)


def _list_random_helpers(function: OctaveFunction) -> set[str]:
    """Return the helpers that may draw random numbers: all, if any file names a generator."""
    is_random = any(_names_generator(source.names) for source in function.sources.values())
    return list_helper_names(function) if is_random else set()
