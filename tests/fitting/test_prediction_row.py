"""A labelled `predict` row is aligned with the features by name."""

from collections import namedtuple

import pandas as pd
import pytest

from octave_port import OctavePortError, fit
from octave_port.mirrors.ex1_multi import ex1_multi
from octave_port.mirrors.linearRegression import linearRegression

DATA = pd.DataFrame({"area": [1.0, 2, 3, 5], "rooms": [2.0, 1, 4, 3]})
DATA["price"] = 100 * DATA.area + DATA.rooms
ROW = {"rooms": 3, "area": 10}
EXPECTED = pytest.approx(1003)


@pytest.fixture
def data_file(tmp_path):
    DATA.to_csv(path := tmp_path / "houses.csv", index=False)
    return path


@pytest.mark.parametrize(
    "row",
    [
        ROW,
        [ROW],
        pd.Series(ROW),
        [pd.Series(ROW)],
        pd.Series(ROW).to_frame(),
        pd.DataFrame([ROW], index=[7]),
        {"rooms": [3], "area": [10]},
        {" Rooms": 3, "AREA": 10},
        namedtuple("Row", ROW)(**ROW),
        pd.Series([10, 3]),
        pd.DataFrame([[10, 3]]),
    ],
)
def test_row_is_aligned(row, data_file):
    assert fit(DATA, predict=row).prediction == EXPECTED
    assert fit(data_file, predict=row).prediction == EXPECTED
    target_first = DATA[["price", "area", "rooms"]]
    assert fit(target_first, target="price", predict=row).prediction == EXPECTED


def test_integer_column_names_are_aligned():
    data = DATA.set_axis([1, 0, 2], axis=1)
    assert fit(data, predict=pd.Series([3, 10])).prediction == EXPECTED


def test_unnamed_data_accept_default_names_and_column_numbers():
    data = DATA[["price", "area", "rooms"]].to_numpy()
    for row in {"column 3": 3, "column 2": 10}, pd.Series({1: 10, 2: 3}):
        assert fit(data, target=1, predict=row).prediction == EXPECTED


@pytest.mark.parametrize(
    ("data", "row", "message"),
    [
        (DATA, {"area": 10}, "no value for 'rooms'. The features are: area, rooms"),
        (DATA, {"area": 10, "beds": 3}, "no value for 'rooms', and an unexpected value for 'beds'"),
        (DATA, DATA.iloc[0], "has an unexpected value for 'price'"),
        (DATA, pd.Series([1, 2], ["area", "area"]), "more than one value for 'area'"),
        (DATA, {"area": 1, "Area": 2, "rooms": 3}, "more than one value for 'Area'"),
        (DATA.set_axis(["a", "a", "y"], axis=1), {"a": 1}, "more than one column has that name"),
        (DATA.to_numpy(), ROW, "the data have no column names"),
        (DATA, DATA[["area", "rooms"]], "takes one row"),
        (DATA, {"area": [1, 2]}, "takes one row"),
        (DATA, {"area": 10, "rooms": None}, "only real numbers"),
    ],
)
def test_row_that_cannot_be_aligned_is_rejected(data, row, message):
    with pytest.raises(OctavePortError, match=message):
        fit(data, predict=row)


@pytest.mark.parametrize("script", [ex1_multi, linearRegression])
def test_scripts_align_the_row(script, data_file, tmp_path, capsys):
    script(data_file, pd.Series(ROW), out=tmp_path)
    assert "by the normal equation: 1003.000000" in capsys.readouterr().out
