"""Follow each argument through the function's body and its helpers, and collect its uses."""

from collections import defaultdict
from collections.abc import Iterable

from octave_port.generation.inference.evidence.library_functions import INDEX_FUNCTIONS
from octave_port.generation.inference.evidence.model import SlotPath, Usage
from octave_port.generation.inference.evidence.origins import Origins, Relation, get_number
from octave_port.generation.inference.evidence.usage_rules import UsageRecorder
from octave_port.syntax import nodes
from octave_port.syntax.functions import OctaveFunction
from octave_port.syntax.resolver import list_assigned_names
from octave_port.syntax.traversal import walk

# Helpers are analysed once for each distinct set of arguments, up to this many times in all.
_MAX_HELPER_VISITS = 200
# Deeper helpers are mostly general utilities, which say little about the caller's arguments.
_MAX_CALL_DEPTH = 4
# The elements of `varargin` that are followed.
MAX_VARARGIN_COUNT = 4


def get_main_module(function: OctaveFunction) -> nodes.Module:
    """Return the tree of the file that defines `function`."""
    return function.sources[function.name].module


def list_argument_names(function: OctaveFunction) -> list[str]:
    """Return a distinct name for each possible argument, including those in `varargin`."""
    names = [
        name if name.isidentifier() else f"unused{index + 1}"
        for index, name in enumerate(function.parameters)
        if name != "varargin"
    ]
    if "varargin" in function.parameters:
        names += [f"varargin{index + 1}" for index in range(MAX_VARARGIN_COUNT)]
    return names


def analyse_usage(function: OctaveFunction) -> dict[SlotPath, Usage]:
    """Return the usage of each argument of `function` that is read, and of each of its fields."""
    module = get_main_module(function)
    assert module.main_function
    analysis = _Analysis(function)
    arguments: list[Origins] = [
        {(name,): Relation.IDENTICAL} for name in list_argument_names(function)
    ]
    analysis.visit_function(module, module.main_function, arguments, 0)
    return {
        path: usage
        for path, usage in analysis.usages.items()
        if not any(path[: len(field)] == field for field in analysis.overwritten_paths)
    }


class _Analysis:
    def __init__(self, function: OctaveFunction) -> None:
        self.usages: dict[SlotPath, Usage] = defaultdict(Usage)
        self.overwritten_paths: set[SlotPath] = set()
        self._modules = {
            name.rpartition("/")[2]: source.module for name, source in function.sources.items()
        }
        self._visits: set[object] = set()

    def visit_function(
        self,
        module: nodes.Module,
        function: nodes.Function,
        arguments: list[Origins],
        depth: int,
    ) -> None:
        """Record the uses in a call of `function` whose `arguments` have these origins."""
        key = function, tuple(tuple(origins.items()) for origins in arguments)
        if key in self._visits or len(self._visits) > _MAX_HELPER_VISITS:
            return
        self._visits.add(key)
        names = [parameter.name for parameter in function.parameters]
        if names[-1:] == ["varargin"]:
            names[-1:] = [f"varargin{{{index + 1}}}" for index in range(MAX_VARARGIN_COUNT)]
        variables = dict(zip(names, arguments, strict=False))
        recorder = UsageRecorder(self.usages, variables, overwritten_paths=self.overwritten_paths)
        recorder.handle_names.update(name for name, origins in variables.items() if not origins)
        self._visit_body(module, function.body, recorder, depth)

    def _visit_body(
        self, module: nodes.Module, body: Iterable[nodes.Node], recorder: UsageRecorder, depth: int
    ) -> None:
        """Record the uses in `body`, in source order."""
        unconditional = {s.expression for s in body if isinstance(s, nodes.ExpressionStatement)}
        nested_functions: list[nodes.Function] = []
        # An assignment takes effect after the nodes of its value have been visited.
        pending: nodes.Node | None = None
        inner_types = nodes.Function, nodes.AnonymousFunction
        for node in walk(body, lambda node: isinstance(node, inner_types)):
            if pending and node.start >= pending.end:
                _apply_assignment(pending, recorder, pending in unconditional)
                pending = None
            match node:
                case nodes.Function():
                    nested_functions.append(node)
                case nodes.AnonymousFunction(parameters, expression):
                    self._visit_body(module, [expression], recorder.enter_scope(parameters), depth)
                case nodes.Assignment() | nodes.MultipleAssignment():
                    pending = node
                    recorder.targets.update(_list_overwritten_nodes(node))
                    recorder.partial_reads.add(node.value)
                case nodes.For():
                    recorder.index_names.update(name.name for name in list_assigned_names(node))
                case nodes.Index(nodes.Name(name), arguments) if name not in recorder.variables:
                    if helper := self._find_helper(module, name):
                        origins = [recorder.find_origins(argument) for argument in arguments]
                        recorder.partial_reads.update(arguments)
                        if any(origins) and depth < _MAX_CALL_DEPTH:
                            self.visit_function(*helper, origins, depth + 1)
                        continue
            recorder.record_node(node)
        if pending:
            _apply_assignment(pending, recorder, pending in unconditional)
        for function in nested_functions:
            self._visit_body(
                module, function.body, recorder.enter_scope(function.parameters), depth
            )

    def _find_helper(
        self, module: nodes.Module, name: str
    ) -> tuple[nodes.Module, nodes.Function] | None:
        """Return the user's function that `name` calls from `module`, with its own module."""
        for function in module.functions:
            if function.name == name:
                return module, function
        other = self._modules.get(name)
        return (other, other.main_function) if other and other.main_function else None


def _list_overwritten_nodes(node: nodes.Assignment | nodes.MultipleAssignment) -> list[nodes.Node]:
    """Return the targets of `node` that are written without being read."""
    if isinstance(node, nodes.MultipleAssignment):
        return [*node.targets]
    match node:
        case nodes.Assignment(nodes.Index(nodes.Field() as target) | target, "="):
            return [target]
    return []


def _apply_assignment(node: nodes.Node, recorder: UsageRecorder, is_unconditional: bool) -> None:
    """Update the origins of the variables that `node` assigns."""
    variables = recorder.variables
    match node:
        case nodes.Assignment(nodes.Name(name), "=", value):
            previous = variables.get(name, {})
            if not is_unconditional:
                _record_default(recorder.list_usages(nodes.Name(name), Relation.IDENTICAL), value)
            origins = recorder.find_origins(value)
            if isinstance(value, nodes.Matrix) and previous:  # as in `X = [X; ones(1, n)]`
                origins = {path: max(r, Relation.ARITHMETIC) for path, r in previous.items()}
            variables[name] = origins if is_unconditional else origins | previous
            if isinstance(value, nodes.AnonymousFunction) and not previous:
                recorder.handle_names.add(name)
            if recorder.is_subscript(value) or _calls_index_function(value):
                recorder.index_names.add(name)
        case nodes.MultipleAssignment(targets, value):
            for index, target in enumerate(targets):
                if isinstance(target, nodes.Name):
                    if is_unconditional:
                        variables[target.name] = {}
                        recorder.handle_names.add(target.name)
                    if _calls_index_function(value, is_later_output=index > 0):
                        recorder.index_names.add(target.name)


def _calls_index_function(value: nodes.Node, is_later_output: bool = False) -> bool:
    match value:
        case nodes.Index(nodes.Name(name)):
            return name in INDEX_FUNCTIONS or (is_later_output and name in ("max", "min", "sort"))
    return False


def _record_default(usages: list[Usage], value: nodes.Node) -> None:
    for usage in usages:
        if isinstance(value, nodes.FunctionHandle):
            usage.default_handle = usage.default_handle or value.name
        elif isinstance(value, nodes.String):
            usage.strings.append(value.value)
        elif usage.default_number is None:
            usage.default_number = get_number(value)
