"""Change a library's modules when the code under test imports them, and not before."""

import sys
from collections.abc import Callable, Mapping, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import TypeAlias

# By the full name of the module to which each applies.
Patches: TypeAlias = Mapping[str, Callable[[ModuleType], None]]


def patch_on_import(patches: Patches) -> None:
    """Apply `patches` to the modules that are loaded, and to the others once they have run."""
    sys.meta_path.insert(0, _PatchingFinder(patches))
    for name, patch_module in patches.items():
        if name in sys.modules:
            patch_module(sys.modules[name])


class _PatchingFinder:
    def __init__(self, patches: Patches) -> None:
        self._patches = patches

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name in self._patches else None
        if spec and spec.loader:
            execute_module = spec.loader.exec_module

            def execute_and_patch(module: ModuleType) -> None:
                execute_module(module)
                self._patches[name](module)

            vars(spec.loader)["exec_module"] = execute_and_patch
        return spec
