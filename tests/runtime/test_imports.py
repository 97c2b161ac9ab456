"""`rt` loads each of its modules on first use."""

import subprocess
import sys

from octave_port import runtime as rt


def test_every_listed_name_exists():
    assert all(callable(getattr(rt, name)) for name in dir(rt))


def test_input_guard_loads_no_unused_module():
    code = "import sys; from octave_port import runtime as rt; rt.inputs; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    unused = ["runtime.library.indexing", "execution", "spec.model", "values"]
    assert {"scipy", *(f"octave_port.{name}" for name in unused)}.isdisjoint(loaded)
