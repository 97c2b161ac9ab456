"""Rendering of self-contained HTML pages. Every value is escaped."""

from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

_REPORT_DIRECTORY = Path(__file__).parent


@cache
def _get_environment() -> Environment:
    """Return the environment that loads templates from `templates/` or by path under `report/`."""
    return Environment(
        loader=FileSystemLoader([_REPORT_DIRECTORY / "templates", _REPORT_DIRECTORY]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def render_page(template: str, **values: object) -> bytes:
    """Return `template` rendered with `values`, as UTF-8."""
    return _get_environment().get_template(template).render(**values).encode(errors="replace")
