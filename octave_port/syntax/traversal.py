"""Traverse syntax trees without recursion."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import fields

from octave_port.syntax.nodes import Node

_field_names_by_class: dict[type[Node], list[str]] = {}


def list_field_names(node: Node) -> list[str]:
    """Return the names of the fields of `node` that are structure, not layout."""
    if type(node) not in _field_names_by_class:
        _field_names_by_class[type(node)] = [field.name for field in fields(node) if field.compare]
    return _field_names_by_class[type(node)]


def list_children(node: Node) -> list[Node]:
    """Return the direct children of `node` in source order."""
    children: list[Node] = []
    for name in list_field_names(node):
        value = getattr(node, name)
        if isinstance(value, Node):
            children.append(value)
        elif isinstance(value, list) and value:
            if isinstance(value[0], Node):
                children += value
            elif isinstance(value[0], list):
                children += [element for row in value for element in row]
    return children


def walk(
    root: Node | Iterable[Node], prune: Callable[[Node], bool] | None = None
) -> Iterator[Node]:
    """Yield `root` and its descendants in source order, each parent before its children.

    A node for which `prune` returns True is yielded, but its descendants are not.
    """
    pending = [root] if isinstance(root, Node) else list(root)[::-1]
    while pending:
        node = pending.pop()
        yield node
        if not (prune and prune(node)):
            pending += list_children(node)[::-1]


def flatten_tree(root: Node) -> list[tuple[object, ...]]:
    """Return a flat description of `root` that is equal for trees that differ only in layout."""
    return [
        (
            type(node).__name__,
            *(_describe_field(getattr(node, name)) for name in list_field_names(node)),
        )
        for node in walk(root)
    ]


def _describe_field(value: object) -> object:
    if isinstance(value, list):
        return tuple(map(_describe_field, value))
    return ... if isinstance(value, Node) else value
