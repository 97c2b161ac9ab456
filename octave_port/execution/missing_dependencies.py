"""Recognize the errors of a reference that lacks a package or a member, which are no outcomes."""

import re

_MISSING_PACKAGE = re.compile(r"package (\S+) is not installed")
_MISSING_MEMBER = re.compile(r"member '(\w+)' in package '([\w.]+)' does not exist")
_UNDEFINED_NAME = re.compile(r"'(\w+)' undefined")


def describe_missing_dependency(message: str) -> str | None:
    """Return why a reference cannot be checked, if its error `message` shows that, or else None."""
    if match := _MISSING_PACKAGE.match(message):
        return (
            f"The reference loads the Octave package {match[1]}, which is not installed. "
            f"Install it, for example with `pkg install -forge {match[1]}`."
        )
    if match := _MISSING_MEMBER.search(message):
        return f"The reference calls {match[2]}.{match[1]}, which is not on its path."
    match = _UNDEFINED_NAME.search(message)
    if "import function is not yet implemented" in message or (match and match[1] == "import"):
        return (
            "The reference uses MATLAB's `import`, which Octave lacks. "
            "Call each function by its qualified name, as in package.name(x)."
        )
    return None
