"""Select the cases on which handles are validated. A check without handles imports only this."""

from collections import Counter
from collections.abc import Iterable, Iterator

from octave_port.handles.traversal import has_handles, iterate_handles
from octave_port.values.arguments import Case
from octave_port.verification.batches import Batch

# The cases that are sampled for each distinct text of a handle.
CASES_PER_HANDLE = 8


class HandleSample:
    """`cases` has the first CASES_PER_HANDLE added cases for each distinct text of a handle."""

    def __init__(self, cases: Iterable[Case] = ()) -> None:
        self.cases: list[Case] = []
        self._case_counts: Counter[str] = Counter()
        self.add_cases(cases)

    def add_cases(self, cases: Iterable[Case]) -> None:
        if not has_handles(cases := list(cases)):
            return
        for case in cases:
            texts = {handle.text for handle in iterate_handles(case)}
            if any(self._case_counts[text] < CASES_PER_HANDLE for text in texts):
                self.cases.append(case)
                self._case_counts.update(texts)

    def observe_batches(self, batches: Iterable[Batch]) -> Iterator[Batch]:
        """Yield each of `batches` after adding its cases."""
        for batch in batches:
            self.add_cases(sample.case for sample in batch.samples)
            yield batch
