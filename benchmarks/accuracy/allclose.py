"""False alarms and mistakes caught on tests/verification/pairs.py, beside `np.allclose`."""

import copy
import tempfile
import warnings
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from octave_port import verify
from octave_port.defaults import DEFAULT_CASE_COUNT
from octave_port.execution.calls import Outcome
from octave_port.execution.octave_runner import OctaveRunner
from octave_port.generation.distributions import generate_default_values
from octave_port.generation.generator import generate_samples
from octave_port.spec.parser import parse_input_spec
from octave_port.syntax.functions import OctaveFunction
from octave_port.values.arguments import Case
from tests.verification.pairs import PAIRS

VERIFY, ALLCLOSE_ONE_CASE, ALLCLOSE_ALL_CASES = (
    "`verify`",
    "`np.allclose`, one ordinary input",
    "`np.allclose`, the same cases",
)


def passes_allclose(port: Callable[..., Any], case: Case, expected: Outcome) -> bool:
    """As kindly as a person would use it: shapes squeezed, and NaN equal to NaN."""
    try:
        with warnings.catch_warnings(action="ignore"):
            actual = port(*copy.deepcopy(case))
            pairs = zip(
                expected.outputs, actual if len(expected.outputs) > 1 else [actual], strict=True
            )
            return all(np.allclose(np.squeeze(a), np.squeeze(e), equal_nan=True) for e, a in pairs)
    except Exception:
        return not expected.outputs


def report_allclose(seeds: Sequence[int]) -> bool:
    """Print the table for `seeds`. Return whether every verdict of `verify` is right."""
    alarms: Counter[tuple[str, bool]] = Counter()
    runs: Counter[bool] = Counter()
    with tempfile.TemporaryDirectory() as directory:
        for pair, seed in ((pair, seed) for pair in PAIRS for seed in seeds):
            path = pair.write(Path(directory))
            function, input_spec = OctaveFunction.from_path(path), parse_input_spec(pair.inputs)
            cases = [
                s.case
                for s in generate_samples(
                    input_spec, DEFAULT_CASE_COUNT, seed, literals=function.literals
                )
            ]
            ordinary_samples = generate_samples(
                input_spec, 20, seed, distributions=[generate_default_values]
            )
            cases.append([sample.case for sample in ordinary_samples][-1])
            outcomes = OctaveRunner(function).run_cases(cases)
            for port in [*pair.faithful, *(port for _, port in pair.faulty)]:
                faulty = port not in pair.faithful
                verdict = verify(path, port, pair.inputs, seed=seed, counterexamples=False)
                alarm = verdict.verdict == "differs" if faulty else not verdict.passed
                if alarm != faulty:
                    print(f"Wrong on {pair.name}, seed {seed}: {verdict}", flush=True)
                close = [
                    passes_allclose(port, *case_and_outcome)
                    for case_and_outcome in zip(cases, outcomes, strict=True)
                ]
                runs[faulty] += 1
                alarms[VERIFY, faulty] += alarm
                alarms[ALLCLOSE_ONE_CASE, faulty] += not close[-1]
                alarms[ALLCLOSE_ALL_CASES, faulty] += not all(close[:-1])
    print("| Check | False alarms on faithful ports | Mistakes caught |\n| --- | --- | --- |")
    for check in (VERIFY, ALLCLOSE_ONE_CASE, ALLCLOSE_ALL_CASES):
        rates = (f"{alarms[check, faulty]} of {runs[faulty]}" for faulty in (False, True))
        print(f"| {check} | {' | '.join(rates)} |")
    return alarms[VERIFY, False] == 0 and alarms[VERIFY, True] == runs[True]
