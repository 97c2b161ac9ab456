"""The baseline for checking and grading: `savemat`, one `octave-cli` loop, and `np.allclose`.

As a script, `batched_octave REFERENCE PORT COUNT` checks a least-squares cost on COUNT cases.
"""

import os
import runpy
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from scipy.io import loadmat, savemat

from octave_port.execution.installation import find_octave

LOOP = """
load cases.mat
for name = fieldnames(cases)'
  arguments = cases.(name{1});
  results = cell(rows(arguments), abs(nargout(name{1})));
  for k = 1:rows(arguments)
    [results{k, :}] = feval(name{1}, arguments{k, :});
  end
  outputs.(name{1}) = results;
end
save -v6 outputs.mat -struct outputs
"""


def run_batch(directory: Path, cases: Mapping[str, Sequence[Sequence[object]]]) -> dict:
    """Call each named function in `directory` on its cases. Return a row of outputs a case."""
    tables = {}
    for name, rows in cases.items():
        tables[name] = np.empty((len(rows), len(rows[0])), object)
        for index, row in enumerate(rows):
            for column, argument in enumerate(row):
                tables[name][index, column] = np.asarray(argument, float)
    octave = find_octave()
    options = ["--norc", "--quiet", "--no-history", "--path", directory, "--eval", LOOP]
    with tempfile.TemporaryDirectory() as scratch:
        savemat(Path(scratch, "cases.mat"), {"cases": tables})
        subprocess.run(
            [octave.executable, *options],
            cwd=scratch,
            env=os.environ | octave.environment,
            capture_output=True,
            check=True,
        )
        return loadmat(Path(scratch, "outputs.mat"))


def check_cost(reference: Path, port: Path, case_count: int) -> bool:
    generator = np.random.default_rng(0)
    cases = [
        [generator.normal(size=shape) for shape in [(m, n), (m, 1), (n, 1)]]
        for m, n in generator.integers(1, 9, (case_count, 2))
    ]
    function = runpy.run_path(str(port))[reference.stem]
    outputs = run_batch(reference.parent, {reference.stem: cases})[reference.stem][:, 0]
    agreements = list(map(np.allclose, outputs, (function(*case) for case in cases)))
    return all(agreements)


if __name__ == "__main__":
    sys.exit(not check_cost(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3])))
