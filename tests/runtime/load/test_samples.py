"""The files in data/."""

import runpy

import numpy as np
import pytest

from octave_port.resources import DATA_DIRECTORY
from octave_port.runtime.load import read_table


def test_sample_files_equal_seeded_generator_output():
    makers = runpy.run_path(str(DATA_DIRECTORY / "make_data.py"))["FILES"]
    made = {name: make() for name, make in makers.items()}
    assert made == {path.name: path.read_text() for path in DATA_DIRECTORY.glob("*.txt")}


@pytest.mark.parametrize(("name", "shape"), [("houses.txt", (47, 3)), ("one_feature.txt", (97, 2))])
def test_sample_files_have_shapes_of_course_data(name, shape):
    table = read_table(DATA_DIRECTORY / name)
    assert (table.values.shape, table.names) == (shape, None)
    assert np.array_equal(table.values, np.loadtxt(DATA_DIRECTORY / name, delimiter=","))
