"""The locations at which instrumented code records what a call did."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from octave_port.syntax import nodes
from octave_port.syntax.analysis.source_file import match_call
from octave_port.syntax.nodes import Module, Node
from octave_port.syntax.source import replace_invalid_bytes
from octave_port.syntax.traversal import walk

# A "condition" records its true and its false side, and its operands. A "branch" or a "function"
# records that it was entered. A "label" records the operands of a numeric `case`, and an "exit"
# the iteration at which a loop ended early, with the loop's length. A "tie" records a value that
# is rounded, with a nearby half.
SiteKind: TypeAlias = Literal["branch", "condition", "function", "label", "exit", "tie"]

# A quotation of this length still leaves room on a line of a report.
_MAX_QUOTED_CHARACTERS = 48
# The input spec fixes their results, or gives each of them in a large share of the cases.
_FORM_FUNCTIONS = {
    *("exist", "is_function_handle", "isa", "isargout", "iscell", "ischar", "iscolumn", "isfloat"),
    *("isinteger", "islogical", "ismatrix", "isnumeric", "isreal", "isrow", "isscalar", "issparse"),
    *("isstruct", "isvector", "nargin", "nargout", "ndims"),
}


@dataclass(frozen=True)
class Site:
    kind: SiteKind
    file_name: str
    line: int
    # For a branch, the statement that it was not reached. For a condition, its quoted source.
    description: str
    # The offsets of the condition, or of the entire statement that has the branch.
    span: range
    # The index of the site of the enclosing function or script.
    function_index: int
    # For a branch, the index of the site whose operands measure the distance to it.
    guide_index: int | None
    # False for a condition on the counts and classes of arguments, which no search can change.
    depends_on_values: bool
    # For a condition on a remainder, such as `mod(year, 100) == 0`, its constant divisor, or 0.
    period: float

    def contains_site(self, other: "Site") -> bool:
        return self.function_index == other.function_index and other.span.start in self.span


@dataclass
class SiteRegistry:
    """Appends the sites of one function of `module` to `sites`. The first is the function's own."""

    sites: list[Site]
    file_name: str
    module: Module
    function_index: int = field(init=False)

    def __post_init__(self) -> None:
        self.function_index = len(self.sites)

    def add_site(
        self,
        kind: SiteKind,
        node: Node,
        description: str = "",
        *,
        clause: Node | None = None,
        guide_number: int | None = None,
    ) -> int:
        """Return the number of a new site of `node`: its index in Octave, which starts at 1."""
        site = Site(
            kind,
            self.file_name,
            self.module.get_line(clause or node),
            description,
            range(node.start, node.end),
            self.function_index,
            guide_number and guide_number - 1,
            depends_on_values=not (kind == "condition" and _tests_call_form(node)),
            period=_find_period(node),
        )
        self.sites.append(site)
        return len(self.sites)


def _tests_call_form(node: Node) -> bool:
    """Return whether the condition `node` reads only the counts and classes of arguments."""

    def is_class_test(part: Node) -> bool:
        return (call := match_call(part)) is not None and call.name in _FORM_FUNCTIONS

    parts = list(walk(node, is_class_test))
    return all(part.name in _FORM_FUNCTIONS for part in parts if isinstance(part, nodes.Name))


def _find_period(node: Node) -> float:
    for operand in [node.left, node.right] if isinstance(node, nodes.Binary) else [node]:
        match match_call(operand):
            case ("mod" | "rem", [_, nodes.Number() as divisor]):
                return abs(divisor.value)
    return 0


def quote_source(text: str) -> str:
    """Return `text` in backticks, on one line and truncated."""
    text = " ".join(replace_invalid_bytes(text).split())
    if len(text) > _MAX_QUOTED_CHARACTERS:
        text = f"{text[: _MAX_QUOTED_CHARACTERS - 3]}..."
    return f"`{text}`"
