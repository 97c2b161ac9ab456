"""Rewrite MATLAB's `h.XData` as calls of `get` and `set`, since Octave's handles are numbers."""

from collections.abc import Collection, Iterator

from octave_port.syntax import nodes
from octave_port.syntax.analysis.source_file import SourceFile, parse_text
from octave_port.syntax.scripts.edits import Edit, apply_edits
from octave_port.syntax.traversal import walk

_HANDLE_FUNCTIONS = """
animatedline area axes bar barh colorbar contour contourf errorbar figure fill fplot gca gcf
histogram image imagesc imshow legend line loglog mesh nexttile patch pcolor plot plot3 polarplot
quiver rectangle scatter scatter3 semilogx semilogy stairs stem subplot surf text tiledlayout title
xlabel xline ylabel yline zlabel"""
# These reserve an array for handles.
_ALLOCATING_FUNCTIONS = frozenset({"gobjects", "zeros"})
_TEMPORARY_NAME = "octave_port_property"


def rewrite_property_access(file: SourceFile, user_functions: Collection[str]) -> SourceFile:
    """Return `file` with `get` and `set` for each property of a variable that only holds handles.

    No statement changes its line.
    """
    functions = set(_HANDLE_FUNCTIONS.split()).difference(user_functions)
    if file.module.errors or functions.isdisjoint(file.names):
        return file
    edits = list(_iterate_edits(file.module, _find_handle_variables(file.module, functions)))
    return parse_text(apply_edits(file.module.text, edits)) if edits else file


def _get_name(node: nodes.Node) -> str | None:
    """Return `name` for `name` or `name(...)`."""
    match node:
        case nodes.Name(name) | nodes.Index(nodes.Name(name)):
            return name
    return None


def _find_handle_variables(module: nodes.Module, functions: set[str]) -> set[str]:
    sources: dict[str, set[str | None]] = {}
    for node in walk(module):
        if isinstance(node, nodes.Assignment | nodes.MultipleAssignment):
            targets = [node.target] if isinstance(node, nodes.Assignment) else node.targets
            for name in filter(None, map(_get_name, targets)):
                sources.setdefault(name, set()).add(_get_name(node.value))
    functions = functions - sources.keys() - {function.name for function in module.functions}
    return {
        name
        for name, names in sources.items()
        if names & functions and names - _ALLOCATING_FUNCTIONS <= functions
    }


def _split_property(node: nodes.Node, variables: set[str]) -> tuple[nodes.Node, str] | None:
    """Return the handle and the dotted property of `h.Name` or `h(k).Name.Name`."""
    names: list[str] = []
    while isinstance(node, nodes.Field):
        names.insert(0, node.name)
        node = node.base
    is_property = names and names[0][0].isupper() and _get_name(node) in variables
    return (node, ".".join(names)) if is_property else None


def _iterate_edits(module: nodes.Module, variables: set[str]) -> Iterator[Edit]:
    rewritten: set[nodes.Node] = set()

    def replace_property(node: nodes.Node, template: str) -> Edit | None:
        """Return the edit that gives `template` the arguments for the property `node`."""
        if node in rewritten or not (parts := _split_property(node, variables)):
            return None
        rewritten.update(walk(node))
        arguments = f"{module.get_text(parts[0])}, '{parts[1]}'"
        return Edit(node.start, node.end, template.replace("$", arguments))

    for node in walk(module) if variables else ():
        match node:
            case nodes.ExpressionStatement(nodes.Assignment(target, operator, value)):
                if operator == "=" and (edit := replace_property(target, "set($, ")):
                    # The text between them has `=`, and may have `(` and a continuation.
                    between = module.text[target.end : value.start].replace("=", "", 1)
                    yield Edit(edit.start, value.start, edit.replacement + between)
                    yield Edit(node.end, node.end, ")")
                    continue
                base = target.base if isinstance(target, nodes.Index) else target
                if edit := replace_property(base, "$"):
                    read = f"{_TEMPORARY_NAME} = get({edit.replacement}); {_TEMPORARY_NAME}"
                    yield edit._replace(replacement=read)
                    yield Edit(node.end, node.end, f"; set({edit.replacement}, {_TEMPORARY_NAME})")
            case nodes.Field() if edit := replace_property(node, "get($)"):
                yield edit
