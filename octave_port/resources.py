"""The paths of the files that ship with the package."""

from pathlib import Path

PACKAGE_DIRECTORY = Path(__file__).parent
# A wheel contains these directories inside the package; a checkout has them beside it.
_ROOT = (
    PACKAGE_DIRECTORY if (PACKAGE_DIRECTORY / "reference_m").is_dir() else PACKAGE_DIRECTORY.parent
)
REFERENCE_DIRECTORY = _ROOT / "reference_m"
DATA_DIRECTORY = _ROOT / "data"
