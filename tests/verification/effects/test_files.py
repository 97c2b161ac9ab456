"""The comparison of written files."""

import io
import struct

import numpy as np
import pandas as pd
import pytest
import scipy.io
import scipy.io.wavfile
import scipy.sparse
from PIL import Image

from octave_port.execution.calls import Outcome
from octave_port.execution.effects.model import Effects, WrittenFile
from octave_port.values.model import CellArray, CharArray, SparseMatrix, Struct
from octave_port.verification.effects.files import compare_files, list_leaves
from octave_port.verification.effects.findings import Status
from octave_port.verification.effects.judge import Judge
from octave_port.verification.effects.stored import binary_files, mat_limits

TABLE = np.array([[1, 0.5, 1 / 3], [2, -0.25, 2 / 3]])
CSV = "1,0.5,0.3333333333333333\n2,-0.25,0.6666666666666666\n"
SAVED = {
    "v": np.array([[1.0], [2.0]]),
    "name": CharArray.from_text("abc"),
    "c": CellArray((1, 2), (np.array([[1.0]]), CharArray.from_text("b"))),
    "s": Struct((1, 1), {"a": (TABLE,)}),
    "t": Struct((1, 2), {"a": (TABLE, TABLE + 1)}),
    "S": SparseMatrix.from_dense(np.eye(2)),
}
PORT_SAVED = {
    "v": np.array([1, 2]),
    "name": "abc",
    "c": np.array([1, "b"], object),
    "s": {"a": TABLE},
    "t": np.array([(TABLE,), (TABLE + 1,)], [("a", object)]),
    "S": scipy.sparse.eye(2).tocsc(),
}
PIXELS = np.arange(12, dtype=np.uint8).reshape(3, 4) * 20
SAMPLES = np.sin(np.arange(50.0))


def write_bytes(write, *arguments, **options):
    file = io.BytesIO()
    write(file, *arguments, **options)
    return file.getvalue()


def build_effects(files, language):
    written = {
        name: file
        if isinstance(file, WrittenFile)
        else WrittenFile(file.encode() if isinstance(file, str) else file, None)
        for name, file in files.items()
    }
    return Effects(Outcome("returned", language=language), files=written)


def compare(expected, actual):
    effects = build_effects(expected, "octave"), build_effects(actual, "python")
    assert list_leaves(effects[0]).keys() >= {f"file:{name}" for name in expected}
    return compare_files(*effects, Judge())


def compare_one(expected, actual):
    (finding,) = compare({"out": expected}, {"out": actual})
    return finding


def write_image(pixels, image_format="PNG", mode=None):
    return write_bytes(Image.fromarray(pixels).convert(mode).save, image_format)


def write_audio(samples, sample_rate=8000):
    return write_bytes(scipy.io.wavfile.write, sample_rate, samples)


@pytest.mark.parametrize(
    ("expected", "actual"),
    [
        (CSV, write_bytes(np.savetxt, TABLE)),
        (CSV, write_bytes(np.savetxt, TABLE, "%.3f", "\t", "\r\n", header="run 2: k x1 x2")),
        (CSV, pd.DataFrame(TABLE).to_csv(index=False)),
        (CSV, pd.DataFrame(TABLE, columns=["k", "x1", "95% bound"]).to_csv(index=False)),
        ("1,NaN,3\n", "1.0,,3.0\n"),
        ("3.1\n4.2\n5.3\n", "3.14\n4.2\n5.33\n"),
        ("Mean: 2.50\nCount: 4\n", "mean = 2.5, count = 4\n"),
        ("ann 1.5\nbob 2.5\n", "ann,1.50\nbob,2.50\n"),
        ("1 2\n3\n", "1,2\n3\n"),
        ("hello  world\n", "hello world"),
        (WrittenFile(b"\0", None, SAVED), write_bytes(scipy.io.savemat, PORT_SAVED)),
        (
            WrittenFile(b"\0", None, SAVED),
            write_bytes(scipy.io.savemat, PORT_SAVED, do_compression=True),
        ),
        (
            WrittenFile(b"# Created 2020\n# rows: 1\n 1 2\n", None, {"v": np.array([[1.0, 2]])}),
            "1.0 2.0\n",
        ),
        (write_image(PIXELS), write_image(PIXELS + 1, mode="RGBA")),
        (
            write_audio(np.round(SAMPLES * 32767).astype(np.int16)),
            write_audio(SAMPLES.astype(np.float32)),
        ),
        (b"\0\1", b"\0\1"),
    ],
)
def test_equal_contents_agree(expected, actual):
    assert compare_one(expected, actual).status <= Status.AGREES


@pytest.mark.parametrize(
    ("expected", "actual", "message"),
    [
        (CSV, CSV.replace("-0.25", "0.25"), "number 2 of line 2 is -0.25 in Octave and 0.25"),
        ("0.54\n0.123456\n", "0.5\n0.123456\n", "line 1"),
        (CSV, write_bytes(np.savetxt, TABLE, "%d"), "line 1"),
        (
            CSV,
            write_bytes(np.savetxt, TABLE.T),
            "2 row(s) of 3 number(s) in Octave and 3 row(s) of 2",
        ),
        (CSV, CSV + "3,1,1\n", "3 row(s)"),
        (CSV, pd.DataFrame(TABLE, columns=list("abc")).to_csv(), "of 4"),
        ("1 2\n3\n", "1\n2 3\n", "3 numbers on 2 lines"),
        (CSV, "", "0 numbers"),
        (CSV, b"\0\1", "binary"),
        ("n = 2\n" + CSV, "n = 3\n" + CSV, "line 1"),
        ("Mean: 2.50\nCount: 4\n", "mean = 2.5, count = 5\n", "line 2"),
        ("Mean: 2.50\nCount: 4\n", "mean = 2.5\n", "in the port"),
        ("# mean 2.50\n", "# mean 2.75 of 4\n", "in the port"),
        (
            WrittenFile(b"\0", None, SAVED),
            write_bytes(scipy.io.savemat, PORT_SAVED | {"s": {"a": 2 * TABLE}}),
            "s.a(1,1) is 1",
        ),
        (
            WrittenFile(b"\0", None, SAVED),
            write_bytes(scipy.io.savemat, {"v": [1, 2]}),
            "does not save name, c",
        ),
        (WrittenFile(b"\0", None, SAVED), write_bytes(np.savez, v=[1, 2]), "not a MAT file"),
        (write_image(PIXELS), write_image(PIXELS[::-1]), "pixel (1,1) is 0 in Octave and 160"),
        (write_image(PIXELS), b"\0\1", "another format"),
        (write_image(PIXELS), write_image(np.zeros((4097, 4097), bool)), "more pixels"),
        (write_image(PIXELS), write_image(PIXELS.T), "3x4 in Octave and 4x3"),
        (write_audio(SAMPLES), write_audio(SAMPLES / 2), "sample (2,1)"),
        (write_audio(SAMPLES), write_audio(SAMPLES, 4000), "sample rate"),
    ],
)
def test_other_contents_differ(expected, actual, message):
    finding = compare_one(expected, actual)
    assert finding.status is Status.DIFFERS
    assert message in finding.message


@pytest.mark.parametrize(
    ("expected", "actual"),
    [
        (b"\0\1", b"\0\2"),
        ("one", "two"),
        (WrittenFile(None, None), CSV),
        (write_image(PIXELS, "JPEG"), write_image(PIXELS + 1, "JPEG")),
    ],
)
def test_unreadable_contents_are_not_compared(expected, actual):
    assert compare_one(expected, actual).status is Status.NOT_COMPARED


def test_missing_file_differs_and_extra_file_is_a_note():
    findings = compare(
        {"a.mat": WrittenFile(b"\0", None, SAVED), "plot.pdf": b"\0"}, {"a.npz": b"\0"}
    )
    assert [(f.name, f.status) for f in findings] == [
        ("the file a.mat", Status.DIFFERS),
        ("the file a.npz", Status.NOTE),
    ]
    assert "savemat" in findings[0].cause


def test_text_past_the_limit_is_not_compared(monkeypatch):
    monkeypatch.setattr("octave_port.verification.effects.files.MAX_TABLE_BYTES", 10)
    finding = compare_one("1\n", CSV)
    assert finding.status is Status.NOT_COMPARED
    assert "limit" in finding.message


def test_mat_file_is_decompressed_only_up_to_the_limit(monkeypatch):
    monkeypatch.setattr(mat_limits, "MAX_DECOMPRESSED_BYTES", 1000)
    content = write_bytes(scipy.io.savemat, dict.fromkeys("ab", np.zeros(80)), do_compression=True)
    finding = compare_one(WrittenFile(b"\0", None, SAVED), content)
    assert finding.status is Status.NOT_COMPARED
    assert "more than 1,000 bytes" in finding.message


@pytest.mark.parametrize("value", [np.array([1, "b"], object), np.ones(2), "ab", PORT_SAVED["t"]])
def test_mat_file_that_declares_a_huge_array_is_not_decoded(value):
    content = write_bytes(scipy.io.savemat, {"v": value})
    content = content.replace(
        struct.pack("=4i", 5, 8, 1, 2), struct.pack("=4i", 5, 8, 2**15, 2**15)
    )
    finding = compare_one(WrittenFile(b"\0", None, SAVED), content)
    assert finding.status is Status.NOT_COMPARED
    assert "has more than" in finding.message


def test_sound_past_the_limit_is_not_decoded(monkeypatch):
    monkeypatch.setattr(binary_files, "MAX_SAMPLE_COUNT", 10)
    assert "more samples" in compare_one(write_audio(SAMPLES[:5]), write_audio(SAMPLES)).message


def test_transposed_table_has_a_cause():
    assert compare_one("1,2,3\n4,5,6\n", "1,4\n2,5\n3,6\n").cause == "It is transposed."


@pytest.mark.parametrize(("last", "status"), [(3, Status.NOTE), (4, Status.DIFFERS)])
def test_column_may_stand_for_a_row(last, status):
    assert compare_one("1,2,3\n", f"1\n2\n{last}\n").status is status
