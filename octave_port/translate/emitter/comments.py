"""The author's comments as Python comments and docstrings. Whatever they hold stays text."""

import re
import textwrap

from octave_port.translate import ir

# Python ends a line at some of these, and refuses others.
_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f\x85\u2028\u2029]")


def sanitize_comment(text: str) -> str:
    return _CONTROL.sub(" ", text).expandtabs(4).rstrip()


def comment(text: str) -> str:
    return "#" + sanitize_comment(re.sub(r"^%+", lambda run: "#" * len(run[0]), text))


def split_help(function: ir.Function) -> tuple[list[str], list[str], ir.Block]:
    """The comments that stay above the function, its help text, and the rest of its body."""
    body = list(function.body)
    while body and isinstance(body[0], ir.Comment) and body[0].text is None:
        body.pop(0)
    lines = []
    while body and isinstance(body[0], ir.Comment) and body[0].text is not None:
        lines.append(body[0].text)
        body.pop(0)
    # A comment set apart from the `function` line, or resting on code, is about that code.
    adjacent = bool(lines) and getattr(function.body[0], "text", None) is not None
    if adjacent or (lines and not function.preamble and body and isinstance(body[0], ir.Comment)):
        return function.preamble, lines, body
    return [], function.preamble, function.body


def docstring(lines: list[str]) -> list[str]:
    first, *rest = [sanitize_comment(line.lstrip("%#")) for line in lines] or [""]
    text = "\n".join([first.strip(), textwrap.dedent("\n".join(rest))]).strip()
    if not text:
        return []
    text = text.replace("\\", "\\\\").replace('"""', r"\"\"\"")
    closing = '\n"""' if "\n" in text or text.endswith('"') else '"""'
    return f'"""{text}{closing}'.split("\n")
