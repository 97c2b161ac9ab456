"""Printing, errors, and questions about which arguments were given."""

import re

from octave_port.syntax.lexing.literals import decode_escapes
from octave_port.syntax.source import replace_invalid_bytes
from octave_port.translate import ir
from octave_port.translate.analysis.types import BOOL_SCALAR, TEXT, VOID
from octave_port.translate.specializers.builtins.call import Call, builtin
from octave_port.translate.specializers.code import Code, Level, condition, infix, numeric

_IDENTIFIER = re.compile(r"[\w-]+(:[\w-]+)+")


def _template_and_values(call: Call, skip: int = 0) -> list[str]:
    """The printf family reads escapes in single-quoted text too."""
    node, *_ = call.nodes[skip:]
    template, *values = call.arguments[skip:]
    if template.type.form != "text":
        raise call.refuse("without a template")
    if isinstance(node, ir.Text) and not node.double_quoted:
        return [repr(replace_invalid_bytes(decode_escapes(node.value))), *map(str, values)]
    return [str(template), *map(str, values)]


def _message(call: Call, skip: int = 0) -> str:
    skip += len(call.nodes) > skip + 1 and bool(_IDENTIFIER.fullmatch(call.text_at(skip) or ""))
    parts = _template_and_values(call, skip)
    return parts[0] if len(parts) == 1 else f"rt.sprintf({', '.join(parts)})"


@builtin("sprintf", 1, 100)
def sprintf(call: Call) -> Code:
    return Code(f"rt.sprintf({', '.join(_template_and_values(call))})", TEXT)


@builtin("fprintf printf", 1, 100, outputs=0)
def fprintf(call: Call) -> Code:
    to_screen = len(call.nodes) > 1 and call.nodes[0] in (ir.Number("1"), ir.Name("stdout"))
    if to_screen and call.name == "fprintf":
        call = Call(call.name, call.nodes[1:], 0, call.scope)
    return Code(f"rt.fprintf({', '.join(_template_and_values(call))})", VOID)


@builtin("disp display", outputs=0)
def display(call: Call) -> Code:
    return Code(f"print({call.arguments[0]})", VOID)


@builtin("fflush", outputs=0)
def flush(call: Call) -> Code:
    return Code('print(end="", flush=True)', VOID)


@builtin("format more", 0, 2, outputs=0)
def display_setting(call: Call) -> Code:
    return Code("pass", VOID)


@builtin("num2str", 1, 2)
def num2str(call: Call) -> Code:
    return Code(f"rt.num2str({', '.join(map(str, call.arguments))})", TEXT)


@builtin("error", 1, 100, outputs=0)
def error(call: Call) -> Code:
    return Code(f"raise ValueError({_message(call)})", VOID)


@builtin("warning", 1, 100, outputs=0)
def warning(call: Call) -> Code:
    if call.text_at(0) in ("on", "off"):
        return Code("pass", VOID)
    return Code(f"warnings.warn({_message(call)}, stacklevel=2)", VOID)


@builtin("assert", 1, 100, outputs=0)
def assertion(call: Call) -> Code:
    if len(call.nodes) > 1 and call.text_at(1) is None:
        raise call.refuse("of an observed and an expected value")
    message = f", {_message(call, 1)}" if len(call.nodes) > 1 else ""
    return Code(f"assert {condition(numeric(call.arguments[0]))}{message}", VOID)


@builtin("strcmp strcmpi", 2)
def same_text(call: Call) -> Code:
    a, b = call.arguments
    if a.type.form != "text" or b.type.form != "text":
        raise call.refuse("of anything but text")
    if call.name == "strcmpi":
        a, b = a.view(".lower()", TEXT), b.view(".lower()", TEXT)
    return infix(a, "==", b, Level.COMPARISON, BOOL_SCALAR)


@builtin("exist", 2)
def exist(call: Call) -> Code:
    name = call.text_at(0)
    if name is None or call.text_at(1) != "var":
        raise call.refuse("of anything but a parameter, as in exist('x', 'var'),")
    return call.scope.presence(name)
