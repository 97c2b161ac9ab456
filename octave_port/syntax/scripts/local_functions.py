"""Move each function that a script defines to a file of its own.

Octave defines such a function only when execution reaches it, and keeps it for the whole session.
In its own file it is visible from the first line, as in MATLAB, and is deleted with the job.
"""

from octave_port.syntax import nodes
from octave_port.syntax.analysis.source_file import SourceFile
from octave_port.syntax.scripts.edits import Edit, apply_edits, extract_line_endings
from octave_port.syntax.traversal import walk


def split_script(script: SourceFile) -> tuple[str, list[tuple[str, str]]]:
    """Return the text of `script` without its functions, and the name and text of each of them.

    Every statement keeps its line number. A script with a syntax error is returned as it is.
    """
    module = script.module
    if module.errors:
        return module.text, []
    outer_nodes = walk(module, lambda node: isinstance(node, nodes.Function))
    edits, functions = [], []
    for function in (node for node in outer_nodes if isinstance(node, nodes.Function)):
        text = module.get_text(function)
        edits.append(Edit(function.start, function.end, extract_line_endings(text)))
        functions.append((function.name, "\n" * (module.get_line(function) - 1) + text + "\n"))
    return apply_edits(module.text, edits), functions
