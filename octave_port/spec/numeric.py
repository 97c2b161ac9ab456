"""The part of the inputs line that the translator and the grader take."""

from octave_port.errors import InputError
from octave_port.spec.model import InputSpec
from octave_port.spec.printer import format_parameter


def validate_numeric_spec(spec: InputSpec, command: str) -> None:
    """Raise InputError unless each entry is a required, real, dense double or a logical."""
    for parameter in spec.all_parameters:
        if (
            parameter.kind not in ("real", "int", "bool", "size")
            or parameter.class_name != "double"
            or "sparse" in parameter.modifiers
            or parameter.is_optional
        ):
            raise InputError(
                f"`{command}` takes required arguments that are real numbers, logicals or "
                f"dense arrays of them, not `{format_parameter(parameter)}`"
            )
