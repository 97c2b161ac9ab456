"""Octave's built-in functions: plain NumPy where the shapes allow, the runtime elsewhere."""

from octave_port.translate.specializers.builtins import (
    algebra,
    arrays,
    elementwise,
    reductions,
    text,
)
from octave_port.translate.specializers.builtins.call import TABLE, Call

__all__ = ["TABLE", "Call", "algebra", "arrays", "elementwise", "reductions", "text"]
