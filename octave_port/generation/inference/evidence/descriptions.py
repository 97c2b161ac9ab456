"""Read the description of each argument in the help text, such as `X: d x n data matrix`."""

import re
from collections.abc import Iterable

from octave_port.generation.inference.evidence.model import Description, SlotPath, Trait
from octave_port.syntax import nodes
from octave_port.syntax.traversal import walk

# Help texts are far shorter. The limits bound the time of the patterns and of parsing examples.
_MAX_LINE_COUNT, _MAX_LINE_LENGTH = 1000, 300
_SIZE = r"(?:\d{1,2}|[A-Za-wyz])"
_TIMES = r"(?: ?[x×] ?| by |-by-)"
_SHAPE_PATTERN = re.compile(
    rf"(?<![\w+*-])({_SIZE}){_TIMES}({_SIZE})(?:{_TIMES}({_SIZE}))?(?![\w+*])"
)
_LENGTH_PATTERN = re.compile(rf"\b({_SIZE})-(?:element )?vector")
# What follows describes another thing, as in "order of the matrix".
_COMPLEMENT_PATTERN = re.compile(r"(?<!number )\b(?:of|for|in|to|from) (?:the|an?|each)\b")
_OUTPUT_HEADING = re.compile(r"\W*(outputs?|returns?)\b", re.IGNORECASE)
_INPUT_HEADING = re.compile(r"\W*(inputs?|arguments|parameters)\b", re.IGNORECASE)
_PHRASES: list[tuple[str, tuple[Trait, ...]]] = [
    (r"\bscalar", (Trait.SCALAR,)),
    (r"\bvector|\blist of", (Trait.VECTOR,)),
    (r"\brow vector", (Trait.ROW,)),
    (r"\bcolumn vector", (Trait.COLUMN,)),
    (r"\bmatrix", (Trait.MATRIX,)),
    (r"\bsquare (\w+ )?matrix", (Trait.SQUARE,)),
    (r"(?<!skew.)\bsymmetric", (Trait.SYMMETRIC,)),
    (r"positive.definite|covariance matrix", (Trait.SPD,)),
    (r"rotation matrix", (Trait.ROTATION,)),
    (r"upper.triangular", (Trait.UPPER_TRIANGULAR,)),
    (r"lower.triangular", (Trait.LOWER_TRIANGULAR,)),
    (r"\bnumber of", (Trait.COUNT,)),
    (r"\binteger", (Trait.INTEGER,)),
    (r"\blabels?\b", (Trait.LABELS,)),
    (r"\b0/1\b|\bbinary|\blogical|\bboolean", (Trait.LOGICAL,)),
    (r"\bpositive\b|\bvariance|standard deviation", (Trait.POSITIVE,)),
    (r"\bprobabilit|significance level", (Trait.PROBABILITY,)),
    (r"\btolerance", (Trait.TOLERANCE,)),
    (r"step.?size|time.?step\b", (Trait.STEP,)),
    (r"\bnodes\b|\bknots\b|increasing|\bsorted", (Trait.SORTED,)),
    (r"\bendpoints", (Trait.INTERVAL,)),
    (r"\bstring\b", (Trait.TEXT,)),
    (r"\bfunction\b|\bhandle\b", (Trait.HANDLE,)),
]


def list_comment_lines(module: nodes.Module) -> list[str]:
    """Return the lines of the comments in `module` that follow no code, without their markers."""
    lines = [
        line.lstrip("%#")[:_MAX_LINE_LENGTH]
        for node in walk(module)
        if isinstance(node, nodes.Comment) and node.position == "own_line"
        for line in node.text.splitlines() or [""]
    ]
    return lines[:_MAX_LINE_COUNT]


def read_descriptions(lines: list[str], paths: Iterable[SlotPath]) -> dict[SlotPath, Description]:
    """Return for each of `paths` what the first of `lines` that starts with its name states."""
    input_lines, is_input = [], True
    for line in lines:
        is_input = bool(_INPUT_HEADING.match(line)) or (
            is_input and not _OUTPUT_HEADING.match(line)
        )
        if is_input:
            input_lines.append(line)
    descriptions = {}
    for path in paths:
        name = re.escape(path[-1])
        pattern = re.compile(
            rf"[\s*-]*(?:(?:Takes|Inputs?:?|@param) +)?(?:\w+\.)?(?:\w+, ?)*{name}(?:, ?\w+)*"
            r"(?: *[:\[(-]|\t|  | is )(.*)"
        )
        match = next(filter(None, map(pattern.match, input_lines)), None)
        descriptions[path] = _parse_description(match[1]) if match else Description()
        if match and "," in match.string[: match.start(1)]:  # as in `a, b: endpoints`
            descriptions[path].traits.discard(Trait.INTERVAL)
    return descriptions


def _parse_description(text: str) -> Description:
    subject = _COMPLEMENT_PATTERN.split(text.lower())[0]
    traits = {t for pattern, found in _PHRASES if re.search(pattern, subject) for t in found}
    if Trait.COUNT in traits and Trait.VECTOR not in traits:
        traits.discard(Trait.MATRIX)
    sizes: list[str] = []
    if shape := _SHAPE_PATTERN.search(text):
        sizes = list(filter(None, shape.groups()))
    elif length := _LENGTH_PATTERN.search(text):
        sizes = [length[1], "1"]
    dimensions = tuple(int(size) if size.isdigit() else size for size in sizes)
    return Description(traits, () if 0 in dimensions else dimensions)
