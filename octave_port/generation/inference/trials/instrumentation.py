"""Insert a counter before each statement, which measures progress and ends a long loop."""

from collections.abc import Iterable

from octave_port.syntax import nodes
from octave_port.syntax.analysis.source_file import parse_content
from octave_port.syntax.instrumentation.work import weigh_statement
from octave_port.syntax.source import encode_source
from octave_port.syntax.traversal import walk

COUNTER_NAME = "count_step__"


def instrument_files(contents: Iterable[bytes]) -> tuple[dict[bytes, bytes], int]:
    """Return the instrumented copy of each of `contents`, and the number of statements in all."""
    copies, statement_count = {}, 0
    for content in contents:
        module = parse_content(content).module
        if module.errors or not module.main_function:
            continue
        fragments, offset = [], 0
        for node in walk(module, lambda node: isinstance(node, nodes.KeywordBlock)):
            if weight := weigh_statement(node):
                statement_count += 1
                call = f"{COUNTER_NAME}({statement_count}, {weight}); "
                fragments += [module.text[offset : node.start], call]
                offset = node.start
        copies[content] = encode_source("".join([*fragments, module.text[offset:]]))
    return copies, statement_count
