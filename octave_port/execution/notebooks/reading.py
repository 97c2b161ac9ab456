"""Read the code cells of a Jupyter notebook."""

import json
import re
from typing import Any

OCTAVE_PROGRAM = re.compile(r"octave|matlab", re.IGNORECASE)


def parse_notebook(content: bytes) -> tuple[str, list[str]]:
    """Return the language or kernel that a notebook names, or '', and the text of its code cells.

    Raise ValueError unless `content` is a notebook of format 3 or 4.
    """
    try:
        notebook = json.loads(content.decode("utf-8-sig", errors="replace"))
        worksheets = notebook["worksheets"] if "cells" not in notebook else [notebook]
        cells = [
            "".join(cell.get("source", cell.get("input", "")))
            for worksheet in worksheets
            for cell in worksheet["cells"]
            if cell["cell_type"] == "code"
        ]
        kernel = _get_kernel_name(notebook.get("metadata") or {})
    except (AttributeError, KeyError, RecursionError, TypeError) as error:
        raise ValueError(error) from None
    cells = [re.sub(r"\r\n?", "\n", cell.encode(errors="replace").decode()) for cell in cells]
    return kernel, cells


def _get_kernel_name(metadata: dict[str, Any]) -> str:
    """Return the language or kernel that `metadata` names, or ''. Every key is optional."""
    kernelspec = metadata.get("kernelspec") or {}
    language_info = metadata.get("language_info") or {}
    names = kernelspec.get("language"), language_info.get("name"), kernelspec.get("name")
    return str(next(filter(None, names), metadata.get("language", "")))
