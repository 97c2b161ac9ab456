"""Insert the statement that captures a function's arguments."""

from octave_port.syntax import nodes
from octave_port.syntax.analysis.source_file import parse_content
from octave_port.syntax.source import encode_source

_DECLARATIVE_TYPES = (nodes.Comment, nodes.BlankLine, nodes.KeywordBlock, nodes.Function)


def insert_capture_statement(content: bytes, function_number: int) -> bytes:
    """Return the function file `content`, which first passes its arguments to the call log.

    Every way of calling the function then reaches the log, and no line number changes.
    """
    module = parse_content(content).module
    if not (function := module.main_function):
        return content
    statements = (node for node in function.body if not isinstance(node, _DECLARATIVE_TYPES))
    if not (first_statement := next(statements, None)):
        return content
    substitutes = {"~": "[]", "varargin": "varargin{:}"}
    names = [substitutes.get(parameter.name, parameter.name) for parameter in function.parameters]
    calls = [
        f"octave_port_capture({function_number}{', '.join(['', *names[:count]])});"
        for count in range(len(names) + 1)
    ]
    clauses = "".join(f"case {count}, {call} " for count, call in enumerate(calls[:-1]))
    code = f"switch nargin(), {clauses}otherwise, {calls[-1]} end; " if clauses else calls[0]
    offset = first_statement.start
    return encode_source(module.text[:offset] + code + module.text[offset:])
