"""Run `verify` on ports in worker processes, and log each result as a line of JSON."""

import hashlib
import json
import multiprocessing
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

from benchmarks.accuracy.pairs import LabelledPair
from octave_port import OctavePortError, Verdict, record, verify
from octave_port.defaults import DEFAULT_TIMEOUT
from octave_port.report.verdict_json import serialize_verdict

# The keys of `verify --json` for one function, with `key`, `port`, `seconds` and `replay`.
Result: TypeAlias = dict[str, Any]


@dataclass(frozen=True)
class Check:
    """One run of `verify` on the port in `source`, which `port_name` identifies in its pair."""

    pair: LabelledPair
    port_name: str
    source: str
    seed: int
    includes_replay: bool = False
    timeout: float = DEFAULT_TIMEOUT

    @property
    def key(self) -> str:
        """Return a digest that changes with the pair, the port and every setting."""
        return hashlib.sha256(repr(self).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class RunOptions:
    """With `resumes`, a check that already has a line in `results_path` is not repeated."""

    results_path: Path
    job_count: int = 1
    resumes: bool = False


def run_check(check: Check) -> Result:
    """Return the result of `check`. `seconds` is the duration of the live check alone."""
    start = time.perf_counter()
    result = _verify_port(check, is_live=True)
    seconds = round(time.perf_counter() - start, 2)
    replay = _verify_port(check, is_live=False) if check.includes_replay else None
    identity = {"key": check.key, "port": check.port_name, "seed": check.seed}
    return {**result, **identity, "seconds": seconds, "replay": replay}


def _verify_port(check: Check, is_live: bool) -> Result:
    pair = check.pair
    options = {"compare": pair.compare or None, "seed": check.seed, "timeout": check.timeout}
    with tempfile.TemporaryDirectory() as directory:
        reference = pair.write_reference(Path(directory))
        port = reference.with_name("port.py")
        port.write_text(check.source)
        recording = None if is_live else reference.with_suffix(".rec")
        try:
            if recording:
                record(reference, pair.inputs, out=recording, port=port, **options)
            options |= {"vectors": pair.vectors, "replay": recording, "counterexamples": False}
            verdict = verify(reference, port, pair.inputs, **options)
        except OctavePortError as error:
            verdict = Verdict.from_error(pair.name, error, is_live=is_live)
    return serialize_verdict(verdict)


def run_checks(checks: Sequence[Check], options: RunOptions) -> list[tuple[Check, Result]]:
    """Return each of `checks` with its result, in order. Each is logged when it completes."""
    path, results = options.results_path, {}
    if options.resumes and path.exists():
        results = {line["key"]: line for line in map(json.loads, path.read_text().splitlines())}
    path.parent.mkdir(parents=True, exist_ok=True)
    executor = ProcessPoolExecutor(options.job_count, multiprocessing.get_context("spawn"))
    try:
        futures = [executor.submit(run_check, c) for c in checks if c.key not in results]
        with path.open("a" if options.resumes else "w") as log:
            for future in as_completed(futures):
                result = future.result()
                results[result["key"]] = result
                print(json.dumps(result), file=log, flush=True)
    finally:
        executor.shutdown(cancel_futures=True)
    return [(check, results[check.key]) for check in checks]
