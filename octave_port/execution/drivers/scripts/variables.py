"""Convert the final variables of a port to values."""

import importlib.util
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from types import ModuleType
from typing import Any, NamedTuple

from ....values.model import OVERSIZED_SUFFIX, Opaque, Value
from ....values.python_objects import from_python
from ....values.traversal import count_elements
from ..python_values import count_values
from .messages import Site
from .source_index import Bindings

# Of all variables of one run: 400 MB of doubles, and a quarter of the values in one message.
# A variable that would exceed either is Opaque.
MAX_VARIABLE_ELEMENTS = 50_000_000
MAX_VARIABLE_VALUES = 1_000_000
_LOOP_EXCLUSION = "a loop variable"


class Scope(NamedTuple):
    """The final variables of a module or a function, and how its source binds them."""

    variables: Mapping[Any, Any]
    bindings: Bindings


def collect_variables(
    scopes: Sequence[Scope],
) -> tuple[list[tuple[str, Site | None, str | None]], list[Value]]:
    """Return the field `variables` of an `EffectIndex`, and the values. Earlier scopes prevail."""
    entries: dict[str, tuple[str, Site | None, str | None]] = {}
    values: list[Value] = []
    remaining_elements, remaining_values = MAX_VARIABLE_ELEMENTS, MAX_VARIABLE_VALUES
    for scope in scopes:
        for name, obj in _iterate_variables(scope):
            if name in entries:
                continue
            site = None
            if name in scope.bindings.assignments:
                source, line = scope.bindings.assignments[name]
                site = source.name, line, source.line_offset + line
            exclusion = _LOOP_EXCLUSION if name in scope.bindings.loop_names else None
            entries[name] = name, site, exclusion
            values.append(_convert_object(obj, remaining_elements, remaining_values))
            remaining_elements -= count_elements(values[-1:])
            remaining_values -= count_values(values[-1])
    return list(entries.values()), values


def _iterate_variables(scope: Scope) -> Iterator[tuple[str, Any]]:
    """Yield the variables of `scope` that are not private, modules or imported."""
    variables, bindings = scope
    star_namespaces = []
    for module_name in bindings.star_modules:
        with suppress(ImportError, KeyError):
            module_name = importlib.util.resolve_name(module_name, variables.get("__package__"))
            star_namespaces.append(vars(sys.modules[module_name]))
    for name, obj in list(variables.items()):
        is_public = isinstance(name, str) and name.isidentifier() and not name.startswith("_")
        is_imported = name in bindings.imported_names or any(
            name in namespace for namespace in star_namespaces
        )
        is_variable = name in bindings.assignments or not is_imported
        if is_public and is_variable and not isinstance(obj, ModuleType):
            yield name, obj


def _convert_object(obj: Any, max_elements: int, max_values: int) -> Value:
    """Return `obj` as a value, or as Opaque if it has none or is past the limits."""
    type_name = type(obj).__name__
    if callable(obj):
        return Opaque(type_name)
    try:
        size = len(obj) if isinstance(obj, range) else getattr(obj, "size", 0)
        if not (isinstance(size, int) and size > max_elements):
            value = from_python(obj, max_values)
            if count_elements([value]) <= max_elements:
                return value
    except Exception:  # the conversion calls the object's own methods
        return Opaque(type_name)
    return Opaque(type_name + OVERSIZED_SUFFIX)
