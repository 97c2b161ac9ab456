"""Files written by Octave's `save`."""

import os
import subprocess

import pytest

from octave_port.errors import InputError
from octave_port.runtime.load import read_table

X = [[2104, 3, 1.125], [852, 2, -17.25]]
SCRIPT = """
X = [2104 3 1.125; 852 2 -17.25]; y = X(:, 3); F = single(X); I = int32([1 2 3; 4 5 6]);
S = sparse(X); D = eye(3); N = ones(2, 2, 2); C = X * i; R = 1:4; T = '12 3'; global G; G = X;
save -ascii ascii X; save -ascii -double -tabs tabs X; csvwrite('csv', X);
save -text two X y; save -v7 mat X; save -binary binary X;
for name = 'XFISDNCRTG', save('-text', ['text_' name], name); end
"""


@pytest.fixture(scope="module")
def saved_directory(octave, tmp_path_factory):
    directory = tmp_path_factory.mktemp("saved")
    command = [octave.executable, "--norc", "--quiet", "--no-history", "--eval", SCRIPT]
    subprocess.run(
        command, cwd=directory, env=os.environ | octave.environment, check=True, timeout=60
    )
    return directory


@pytest.mark.parametrize("name", ["ascii", "tabs", "csv", "text_X", "text_F", "text_G"])
def test_saved_matrix_is_read(saved_directory, name):
    table = read_table(saved_directory / name)
    assert (table.values.tolist(), table.names) == (X, None)


def test_integer_matrix_is_read_in_column_major_order(saved_directory):
    assert read_table(saved_directory / "text_I").values.tolist() == [[1, 2, 3], [4, 5, 6]]


@pytest.mark.parametrize("name", "SDNCRT")
def test_variable_that_is_not_full_real_matrix_is_rejected(saved_directory, name):
    with pytest.raises(InputError, match=f"line 2: {name} is a .*not a full real matrix"):
        read_table(saved_directory / f"text_{name}")


@pytest.mark.parametrize(
    ("name", "message"),
    [("two", "another variable follows X"), ("mat", "save -ascii"), ("binary", "save -ascii")],
)
def test_unsupported_file_is_rejected_with_save_advice(saved_directory, name, message):
    with pytest.raises(InputError, match=message):
        read_table(saved_directory / name)


def test_truncated_file_is_rejected(saved_directory, read_content):
    with pytest.raises(InputError, match="should be 2 x 3, but the file holds 1 x 3"):
        read_content((saved_directory / "text_X").read_text().partition(" 852")[0])
