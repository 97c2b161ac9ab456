"""Parse an inputs line, such as `X[m,n], alpha in 0..1 where m > n`.

line = [entry {"," entry} ["given" entry {"," entry}] ["where" comparison {"," comparison}]]
"""

from dataclasses import replace

from octave_port.errors import InputError
from octave_port.spec.entry_parser import EntryParser
from octave_port.spec.grammar import Token
from octave_port.spec.limits import MAX_ARGUMENTS, MAX_INPUTS_LENGTH
from octave_port.spec.model import (
    COMPARISON_OPERATORS,
    Expression,
    InputSpec,
    Parameter,
    list_names,
)
from octave_port.spec.octave_text import normalize_whitespace

# The kinds that a constraint cannot use, with their descriptions.
_UNORDERED_KINDS = {"expression": "an Octave expression", "text": "text", "complex": "complex"}


def parse_input_spec(text: str) -> InputSpec:
    """Return the spec that `text` describes, or raise an `InputError` that points at the fault.

    Octave expressions are delimited, but not parsed.
    """
    if len(text) > MAX_INPUTS_LENGTH:
        raise InputError(f"the inputs are longer than the limit of {MAX_INPUTS_LENGTH} characters")
    return _InputSpecParser(normalize_whitespace(text)).parse_line()


class _InputSpecParser(EntryParser):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.parameters: dict[str, Parameter] = {}
        self.name_tokens: dict[str, Token] = {}

    def parse_line(self) -> InputSpec:
        """Parse the parameters, then any constraints, up to the end of the text."""
        if not self.text:
            return InputSpec("", (), (), ())
        self.add_parameters()
        argument_count = len(self.parameters)
        if self.accept_token("given"):
            self.add_parameters()
        size_names = tuple(dict.fromkeys(token.text for token in self.references))
        for token in self.references:
            self.mark_as_size(token)
        constraints = self.parse_constraints(size_names)
        entries = tuple(self.parameters.values())
        spec = InputSpec(
            self.text, entries[:argument_count], size_names, constraints, entries[argument_count:]
        )
        self.validate_optional_arguments(spec)
        self.validate_auxiliary_parameters(spec)
        return spec

    def add_parameters(self) -> None:
        """Parse entries into `parameters`, up to a keyword or the end."""
        self.add_parameter()
        while self.accept_token(",") and not (
            self.current.text.lower() in ("", "where") or self.is_at_given_clause()
        ):
            self.add_parameter()

    def add_parameter(self) -> None:
        """Parse one entry into `parameters`."""
        token, parameter = self.current, self.parse_entry()
        if parameter.name in self.parameters:
            self.raise_error(f"{parameter.name} is listed twice", token)
        if len(self.parameters) == MAX_ARGUMENTS:
            self.raise_error(f"there are more arguments than the limit of {MAX_ARGUMENTS}", token)
        self.parameters[parameter.name], self.name_tokens[parameter.name] = parameter, token

    def mark_as_size(self, reference: Token) -> None:
        """Give the kind "size" to the parameter that `reference` names, if there is one."""
        name = reference.text
        if not (parameter := self.parameters.get(name)):
            return
        if parameter.expressions or parameter.class_name != "double":
            problem = f"{name} is used as a size, so it is written as in `{name} in int 1..5`"
            self.raise_error(problem, reference)
        is_bare_name = parameter == Parameter(name, is_optional=parameter.is_optional)
        if parameter.dimensions or not (is_bare_name or parameter.kind in ("int", "size")):
            self.raise_error(f"{name} is used as a size, but is not a whole number", reference)
        self.parameters[name] = replace(parameter, kind="size")

    def validate_optional_arguments(self, spec: InputSpec) -> None:
        """Raise an error if a required argument follows an optional one."""
        for previous, parameter in zip(spec.parameters, spec.parameters[1:], strict=False):
            if previous.is_optional and not parameter.is_optional:
                name = parameter.name
                problem = f"{name} follows the optional {previous.name}, so it has to be {name}?"
                self.raise_error(problem, self.name_tokens[name])

    def validate_auxiliary_parameters(self, spec: InputSpec) -> None:
        """Raise an error if an entry of the `given` clause is optional or unused."""
        used_names = self.expression_names.union(
            spec.size_names, *map(list_names, spec.constraints)
        )
        for parameter in spec.auxiliary_parameters:
            name, token = parameter.name, self.name_tokens[parameter.name]
            if parameter.is_optional:
                self.raise_error(f"{name} is not an argument, so it cannot be optional", token)
            if name not in used_names:
                self.raise_error(f"{name} is not used by an expression, size or constraint", token)

    def parse_constraints(self, size_names: tuple[str, ...]) -> tuple[Expression, ...]:
        """Parse any `where` clause, which must end the text and name only sizes and scalars."""
        self.references.clear()
        constraints: list[Expression] = []
        if self.accept_token("where"):
            constraints += self.parse_comparisons()
            while self.accept_token(",", "and", "&&"):
                constraints += self.parse_comparisons()
        if self.current.kind != "end":
            self.raise_error(
                "expected a comma or the end" if constraints else "expected a comma or `where`"
            )
        for token in self.references:
            parameter = self.parameters.get(token.text)
            if parameter is None and token.text not in size_names:
                self.raise_error(f"{token.text} is neither a size nor an argument", token)
            if parameter and parameter.dimensions:
                problem = f"{token.text} is an array; `where` takes sizes and scalars"
                self.raise_error(problem, token)
            if parameter and (description := _UNORDERED_KINDS.get(parameter.kind)):
                problem = f"{token.text} is {description}; `where` takes sizes and real scalars"
                self.raise_error(problem, token)
        return tuple(constraints)

    def parse_comparisons(self) -> list[Expression]:
        """Parse a chain such as `1 < k <= n`, and return one comparison for each operator."""
        comparisons: list[Expression] = []
        left = self.parse_sum()
        while symbol := self.accept_token(*COMPARISON_OPERATORS):
            right = self.parse_sum()
            comparisons.append((symbol, left, right))
            left = right
        if not comparisons:
            self.raise_error("expected a comparison such as > or ==")
        return comparisons
