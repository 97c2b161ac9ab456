"""Classify the names in each function, and in a script, as variables or calls."""

from collections.abc import Iterable, Iterator

from octave_port.syntax import nodes
from octave_port.syntax.nodes import Expression, Function, Module, Name, Node
from octave_port.syntax.traversal import list_children, walk

_SUBSCRIPT_TYPES = (nodes.Index, nodes.CellIndex, nodes.Field, nodes.DynamicField)
_INNER_SCOPE_TYPES = (Function, nodes.AnonymousFunction)


class Scope:
    """The names in the statements of one function or script, excluding functions inside it.

    Variables that only `eval`, `load` or a called script create are not known, and count as calls.
    """

    def __init__(self, parent: "Scope | None") -> None:
        # The scope of the enclosing function, whose variables a nested function shares.
        self.parent = parent
        # Parameters, outputs, and names that are assigned or declared anywhere in the scope.
        self.variables: set[str] = set()
        # Uses of names that are not variables, in source order. Commands are among them.
        self.calls: list[Name] = []
        self.handles: list[nodes.FunctionHandle] = []
        # Uses of a variable before its first assignment in the source. Outside a loop, such as in
        # `mse = mse(errors)`, each is a call or an error.
        self.early_reads: list[Name] = []
        # Names inside error nodes, which can be either variables or calls.
        self.unresolved_names: set[str] = set()

    def has_variable(self, name: str) -> bool:
        """Return whether `name` is a variable of this scope or of an enclosing function."""
        scope: Scope | None = self
        while scope and name not in scope.variables:
            scope = scope.parent
        return scope is not None


def resolve_names(module: Module) -> dict[Module | Function, Scope]:
    """Return the scope of each function of `module`, and under `module` that of its script code."""
    scopes: dict[Module | Function, Scope] = {}
    pending: list[tuple[Module | Function, Scope | None]] = [(module, None)]
    while pending:
        owner, parent = pending.pop()
        scopes[owner] = scope = Scope(parent)
        inner_functions = _fill_scope(scope, owner)
        shared_scope = scope if isinstance(owner, Function) else None
        pending += [(function, shared_scope) for function in reversed(inner_functions)]
    return scopes


def find_root_name(target: Expression) -> Name | None:
    """Return the name that `target` subscripts, such as `a` in `a.b(1){2}`, or None."""
    while isinstance(target, _SUBSCRIPT_TYPES):
        target = target.base
    return target if isinstance(target, Name) else None


def list_assigned_names(node: Node) -> list[Name]:
    """Return the variables that `node` itself assigns, entirely or in part."""
    targets: list[Expression] = []
    match node:
        case nodes.MultipleAssignment(targets) | nodes.For(target=nodes.Matrix([targets])):
            pass
        case nodes.Assignment(target) | nodes.For(target=target):
            targets = [target]
        case nodes.Prefix("++" | "--", target) | nodes.Postfix("++" | "--", target):
            targets = [target]
        case nodes.Try(error_variable=Name() as target):
            targets = [target]
    return [name for target in targets if (name := find_root_name(target))]


def _fill_scope(scope: Scope, owner: Module | Function) -> list[Function]:
    """Record the names of `owner` in `scope`, and return the functions directly inside it."""
    inner_functions = []
    reads: list[Name] = []
    targets: set[Name] = set()
    # The offset from which each variable has a value.
    binding_offsets: dict[str, int] = {}

    def bind_variable(name: str, offset: int) -> None:
        binding_offsets[name] = min(offset, binding_offsets.get(name, offset))

    for node in walk(list_children(owner), lambda node: isinstance(node, _INNER_SCOPE_TYPES)):
        if isinstance(node, Name):
            reads.append(node)
        elif isinstance(node, Function):
            inner_functions.append(node)
        elif isinstance(node, nodes.AnonymousFunction):
            for reference in _find_free_references(node):
                if isinstance(reference, Name):
                    reads.append(reference)
                else:
                    scope.handles.append(reference)
        elif isinstance(node, nodes.FunctionHandle):
            scope.handles.append(node)
        elif isinstance(node, nodes.Declaration):
            for variable in node.variables:
                bind_variable(variable.name, variable.end)
        elif isinstance(node, nodes.InvalidStatement | nodes.InvalidExpression):
            scope.unresolved_names.update(t.text for t in node.tokens if t.kind == "name")
        else:
            for name in list_assigned_names(node):
                targets.add(name)
                bind_variable(name.name, _get_binding_offset(node, name))
    if isinstance(owner, Function):
        binding_offsets.update((p.name, owner.start) for p in owner.parameters if p.name != "~")
        for output in owner.outputs:
            bind_variable(output.name, owner.end)
    scope.variables.update(binding_offsets)
    for name in reads:
        if name in targets or (scope.parent and scope.parent.has_variable(name.name)):
            continue
        if name.name not in binding_offsets:
            scope.calls.append(name)
        elif name.start < binding_offsets[name.name]:
            scope.early_reads.append(name)
    return inner_functions


def _get_binding_offset(node: Node, name: Name) -> int:
    """Return the offset from which `name`, which `node` assigns, has its value."""
    if isinstance(node, nodes.For):
        return node.values.end
    return name.end if isinstance(node, nodes.Try) else node.end


def _find_free_references(root: nodes.AnonymousFunction) -> Iterator[Name | nodes.FunctionHandle]:
    """Yield the handles in `root`, and the names that are not parameters of it or inside it."""
    parameter_names = {parameter.name for parameter in root.parameters}
    for node in walk(list_children(root), lambda node: isinstance(node, nodes.AnonymousFunction)):
        # The parser's bracket limit bounds this recursion.
        references: Iterable[Node] = [node]
        if isinstance(node, nodes.AnonymousFunction):
            references = _find_free_references(node)
        for reference in references:
            if isinstance(reference, nodes.FunctionHandle) or (
                isinstance(reference, Name) and reference.name not in parameter_names
            ):
                yield reference
