"""Lower comments, which the IR holds as one statement per line."""

from bisect import bisect_left

from octave_port.syntax import nodes
from octave_port.translate import ir

_BLOCK_MARKERS = ("%{", "#{", "%}", "#}")


def add_comment(
    module: nodes.Module, block: ir.Block, comment: nodes.Comment, statement_index: int
) -> None:
    """Add `comment`, a node of `module`, to `block`.

    A comment inside a statement is inserted at `statement_index`, before that statement. One that
    ends the line of a simple statement is attached to it.
    """
    texts = _split_comment(comment)
    statements = [ir.Comment(text, line=module.get_line(comment)) for text in texts]
    next_index = bisect_left(module.tokens, comment.end, key=lambda token: token.start)
    next_token = module.tokens[next_index]
    # A `...` can extend a statement past a comment, to its terminator or to another statement.
    if comment.position == "inner" or next_token.symbol in (",", ";"):
        block[statement_index:statement_index] = statements
    elif (
        comment.position == "trailing"
        and len(texts) == 1
        and block
        and isinstance(block[-1], ir.Assign | ir.Evaluate | ir.Jump)
        and next_token.kind in ("newline", "end_of_file")
    ):
        block[-1].trailing_comment = texts[0]
    else:
        block += statements


def _split_comment(comment: nodes.Comment) -> list[str]:
    """Return the text of each line of `comment`, to follow a `#`."""
    if comment.kind == "line":
        return [comment.text]
    if comment.kind == "block":
        lines = comment.text.split("\n")[:-1]
        return [f" {line}" for line in lines if line.strip() not in _BLOCK_MARKERS]
    text = comment.text.strip().lstrip("%#")
    return [f" {text.strip()}"] if text else []
