"""Stage the modules that a port imports, and replace functions in those that are loaded."""

import os
import sys
from collections.abc import Mapping, Sequence
from importlib.machinery import all_suffixes
from typing import Any

from .workspace import Access, Workspace

# The import system calls the functions of these modules, and must reach the originals.
_SYSTEM_MODULES = ("posix", "nt", "_io")


class StagingFinder:
    """A meta path finder that stages a module's files, and leaves it to the next finders."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> None:
        stem, root = name.rpartition(".")[2], self._workspace.tree.root
        for entry in list(sys.path if path is None else path):
            directory = os.path.abspath(entry)
            if directory.startswith(root):
                for base in (
                    f"{directory}{os.sep}{stem}",
                    f"{directory}{os.sep}{stem}{os.sep}__init__",
                ):
                    for suffix in ("", *all_suffixes()):
                        self._workspace.prepare_path(base + suffix, Access.READ_OWN)
                # The finder of a directory caches its listing, and its absence.
                sys.path_importer_cache.pop(entry or directory, None)


def replace_functions(replacements: Mapping[Any, Any]) -> None:
    """Rebind each global of a loaded module that is a key of `replacements`, for good.

    That includes the names which `from module import function` has bound.
    """
    replacements_by_id = {id(function): value for function, value in replacements.items()}
    function_types = set(map(type, replacements))
    for name, module in list(sys.modules.items()):
        if name not in _SYSTEM_MODULES and isinstance(module, type(sys)):
            # `vars` would make a lazy module load.
            namespace = object.__getattribute__(module, "__dict__")
            for key, value in list(namespace.items()):
                if type(value) in function_types and id(value) in replacements_by_id:
                    namespace[key] = replacements_by_id[id(value)]
