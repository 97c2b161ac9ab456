"""Find calls of a function in its help text and in its `%!` tests."""

from collections.abc import Iterator

from octave_port.generation.inference.evidence.library_functions import ELEMENTWISE_FUNCTIONS
from octave_port.syntax import nodes
from octave_port.syntax.parser import parse
from octave_port.syntax.resolver import find_root_name, resolve_names
from octave_port.syntax.source import OctaveSyntaxError
from octave_port.syntax.traversal import walk

# Enough for a matrix literal that is written with one row on each line.
_MAX_STATEMENT_LINES = 12
# Further examples seldom have other shapes.
_MAX_EXAMPLES = 6
# An example is evaluated only if it calls no function but these, which have no side effects.
PURE_FUNCTIONS = ELEMENTWISE_FUNCTIONS | {
    *("Inf", "NaN", "blkdiag", "cat", "cell", "complex", "cumsum", "deal", "diag", "dot", "e"),
    *("eps", "eye", "false", "hilb", "horzcat", "i", "inf", "int16", "int32", "int8", "inv", "j"),
    *("kron", "length", "linspace", "logical", "logspace", "magic", "max", "mean", "meshgrid"),
    *("min", "nan", "norm", "numel", "ones", "pascal", "pi", "prod", "rand", "randi", "randn"),
    *("randperm", "repmat", "reshape", "single", "size", "sort", "sparse", "struct", "sum"),
    *("toeplitz", "tril", "triu", "true", "uint16", "uint32", "uint8", "vertcat", "zeros"),
}
_PREFIXES = (">>", "!test", "!", "Examples:", "Example:", "example:", "e.g.", "E.g.")


def find_example_calls(lines: list[str], function_name: str) -> list[tuple[str, ...]]:
    """Return for each call in the comment `lines` a script for each argument.

    A script assigns the argument to `value__`. It is empty if it cannot be evaluated safely.
    """
    if not any(function_name.lower() in line.lower() for line in lines):
        return []
    calls = []
    assignments: list[tuple[str, str, set[str]]] = []
    for module, statement in _parse_statements(lines):
        for node in walk(statement):
            match node:
                case nodes.Index(nodes.Name(name), [_, *_] as arguments) if (
                    name.lower() == function_name.lower()
                ):
                    scripts = [_create_script(module, a, assignments) for a in arguments]
                    # With fewer, the line is more likely a signature than an example.
                    if 2 * sum(map(bool, scripts)) > len(scripts):
                        calls.append(tuple(scripts))
        match statement:
            case nodes.ExpressionStatement(nodes.Assignment(target, _, value)) if (
                root := find_root_name(target)
            ):
                read_names = _list_names([value])
                if target is not root:
                    read_names.add(root.name)
                assignments.append((root.name, module.get_text(statement), read_names))
    return list(dict.fromkeys(calls))[:_MAX_EXAMPLES]


def _parse_statements(lines: list[str]) -> Iterator[tuple[nodes.Module, nodes.Statement]]:
    """Yield the statements among `lines`, skipping prose and tests that expect an error."""
    lines = [_remove_prefix(line) for line in lines]
    start = 0
    while start < len(lines):
        line_count = 1
        if any(symbol in lines[start] for symbol in ("=", "(", "...")):
            text = lines[start]
            while _is_continued(text) and line_count < _MAX_STATEMENT_LINES:
                line_count += 1
                text = "\n".join(lines[start : start + line_count])
            try:
                module = parse(text)
            except OctaveSyntaxError:
                line_count = 1
            else:
                yield from ((module, statement) for statement in module.body)
        start += line_count


def _remove_prefix(line: str) -> str:
    line = line.strip()
    if line.startswith(("!error", "!fail", "!warning")):
        return ""
    return next((line[len(p) :].strip() for p in _PREFIXES if line.startswith(p)), line)


def _is_continued(text: str) -> bool:
    return text.endswith("...") or sum(map(text.count, "([{")) > sum(map(text.count, ")]}"))


def _list_names(expressions: list[nodes.Expression]) -> set[str]:
    return {node.name for node in walk(expressions) if isinstance(node, nodes.Name)}


def _create_script(
    module: nodes.Module, argument: nodes.Expression, assignments: list[tuple[str, str, set[str]]]
) -> str:
    """Return code that sets `value__` to `argument`, after the `assignments` that it depends on."""
    statements, required_names = (
        [f"value__ = {module.get_text(argument)};"],
        _list_names([argument]),
    )
    for name, text, read_names in reversed(assignments):
        if name in required_names:
            statements.append(f"{text};")
            required_names = required_names - {name} | read_names
    script = "\n".join(reversed(statements))
    return script if _is_pure(script) else ""


def _is_pure(script: str) -> bool:
    """Return whether `script` is valid, and each of its names is a variable or a pure function."""
    try:
        module = parse(script)
    except OctaveSyntaxError:
        return False
    scope = resolve_names(module)[module]
    names = {node.name for node in (*scope.calls, *scope.early_reads)}
    names |= {handle.name for handle in scope.handles}
    return names <= PURE_FUNCTIONS
