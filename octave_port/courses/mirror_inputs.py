"""The inputs lines of the mirrored functions that are not among the course's standard ones."""

from typing import NamedTuple

MIRROR_INPUTS = {"estimate": "feat[1,n], theta[n+1,1], mu[1,n], sigma[1,n]"}


class MirrorScript(NamedTuple):
    # The course's file that the original reads, and the file in data/ that its mirror reads.
    data_name: str
    sample_name: str
    compare: tuple[str, ...] = ()


MIRROR_SCRIPTS = {
    "ex1_multi": MirrorScript("ex1data2.txt", "houses.txt"),
    "linearRegression": MirrorScript("ex1data1.txt", "one_feature.txt", ("data_file ignored",)),
}
