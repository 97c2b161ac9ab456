"""Trace an expression back to the arguments from which it is computed element by element."""

from collections.abc import Mapping
from enum import IntEnum
from typing import TypeAlias

from octave_port.generation.inference.evidence.library_functions import ELEMENTWISE_FUNCTIONS
from octave_port.generation.inference.evidence.model import SlotPath
from octave_port.syntax import nodes

# Bounds the recursion on a long chain of operators or fields.
_MAX_DEPTH = 40
# Bounds the paths of a loop such as `node = node.next`.
_MAX_PATH_LENGTH = 4


class Relation(IntEnum):
    """How closely a value follows an argument. Each relation implies the following ones."""

    IDENTICAL = 0
    # The same numbers, transposed or flattened.
    RESHAPED = 1
    # Sums and products, which are integers if the argument is.
    ARITHMETIC = 2
    ELEMENTWISE = 3


Origins: TypeAlias = dict[SlotPath, Relation]


def get_number(node: nodes.Node | None) -> float | None:
    """Return the value of `node` if it is a real literal with an optional sign, else None."""
    match node:
        case nodes.Number(value=int() | float() as value) if abs(value) < 1e300:
            return float(value)
        case nodes.Prefix("-", nodes.Number() as operand):
            magnitude = get_number(operand)
            return None if magnitude is None else -magnitude
    return None


def find_origins(node: nodes.Node, variables: Mapping[str, Origins], depth: int = 0) -> Origins:
    """Return the arguments that `node` follows, given the origins of `variables`."""

    def combine_origins(relation: Relation, *operands: nodes.Node) -> Origins:
        return {
            path: max(relation, operand_relation)
            for operand in operands
            for path, operand_relation in find_origins(operand, variables, depth + 1).items()
        }

    if depth > _MAX_DEPTH:
        return {}
    match node:
        case nodes.Name(name):
            return variables.get(name, {})
        case nodes.Field(nodes.Index(base), name) | nodes.Field(base, name):
            return {
                (*path, name): relation
                for path, relation in find_origins(base, variables, depth + 1).items()
                if relation is Relation.IDENTICAL and len(path) < _MAX_PATH_LENGTH
            }
        case nodes.CellIndex(nodes.Name("varargin"), [nodes.Number(text)]):
            return variables.get(f"varargin{{{text}}}", {})
        case nodes.Postfix("'" | ".'", operand) | nodes.Index(operand, [nodes.Colon()]):
            return combine_origins(Relation.RESHAPED, operand)
        case nodes.Index(nodes.Name("reshape" | "transpose"), [operand, *_]):
            return combine_origins(Relation.RESHAPED, operand)
        case nodes.Prefix(_, operand):
            return combine_origins(Relation.ARITHMETIC, operand)
        case nodes.Binary("+" | "-" | "*" | ".*", left, right):
            return combine_origins(Relation.ARITHMETIC, left, right)
        case nodes.Binary("/" | "^", left, nodes.Number()):
            return combine_origins(Relation.ARITHMETIC, left)
        case nodes.Binary(operator, left, right) if operator != "\\":
            return combine_origins(Relation.ELEMENTWISE, left, right)
        case nodes.Index(nodes.Name("double" | "full" | "lower" | "strtrim" | "upper"), [operand]):
            return combine_origins(Relation.IDENTICAL, operand)
        case nodes.Index(nodes.Name(name), arguments) if name in ELEMENTWISE_FUNCTIONS:
            return combine_origins(Relation.ELEMENTWISE, *arguments)
    return {}
