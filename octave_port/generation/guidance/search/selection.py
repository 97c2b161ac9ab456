"""Choose the traced samples that add something to the ordinary samples of a check."""

from collections.abc import Sequence

import numpy as np

from octave_port.generation.guidance.search.corpus import Corpus, Entry
from octave_port.generation.guidance.search.targets import Target
from octave_port.values.model import Array

# A mistake shows only where the outputs then differ, so each branch and tie gets several cases.
_ENTRIES_PER_BRANCH, _ENTRIES_PER_TIE, _ENTRIES_PER_NEIGHBOUR = 6, 6, 2
# Past this many, an entry is added only for a branch or a side that no other reaches.
_MAX_ENTRIES = 200


def build_feature_matrix(corpus: Corpus, targets: Sequence[Target]) -> tuple[Array, Array]:
    """Return whether each entry has each side, tie and neighbour, and their quotas."""
    index_lists = [target.tie_indices for target in targets]
    index_lists += [indices for t in targets for indices in t.neighbour_indices.values()]
    boundaries = np.zeros((len(corpus.entries), len(index_lists)), bool)
    for column, indices in enumerate(index_lists):
        boundaries[indices, column] = True
    sides = corpus.hits.reshape(len(corpus.entries), -1)
    quotas = np.repeat(
        [_ENTRIES_PER_BRANCH, _ENTRIES_PER_TIE, _ENTRIES_PER_NEIGHBOUR],
        [sides.shape[1], len(targets), len(index_lists) - len(targets)],
    )
    return np.hstack([sides, boundaries]), quotas


def select_entries(corpus: Corpus, targets: Sequence[Target]) -> list[Entry]:
    """Return entries that fill the quotas, and then those with a new pair of features."""
    features, quotas = build_feature_matrix(corpus, targets)
    is_ordinary = np.array([entry.is_ordinary for entry in corpus.entries])
    is_checked, counts = is_ordinary.copy(), features[is_ordinary].sum(axis=0)
    max_count = _MAX_ENTRIES + is_ordinary.sum()
    side_count = corpus.hits[0].size
    for level in range(1, quotas.max() + 1):
        for column in np.flatnonzero((quotas >= level) & (counts < level)).tolist():
            is_required = level == 1 and column < side_count
            if counts[column] < level and (is_required or is_checked.sum() < max_count):
                # Alternate between the first and the last that were found, which differ most.
                candidates = np.flatnonzero(features[:, column] & ~is_checked)
                for index in candidates[:1] if level % 2 else candidates[-1:]:
                    is_checked[index] = True
                    counts += features[index]
    checked = features[is_checked].astype(np.float32)
    is_pair_checked = checked.T @ checked > 0
    for index in np.flatnonzero(~is_checked).tolist():
        pairs = np.ix_(features[index], features[index])
        if is_checked.sum() < max_count and not is_pair_checked[pairs].all():
            is_checked[index] = is_pair_checked[pairs] = True
    return [corpus.entries[index] for index in np.flatnonzero(is_checked & ~is_ordinary)]
