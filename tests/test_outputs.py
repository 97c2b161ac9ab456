"""`export`, `--html` and plots replace only unmodified output of the same command."""

import io
import shutil
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import matplotlib
import pytest
from PIL import Image

from octave_port.cli.main import main
from octave_port.errors import InputError
from octave_port.outputs import CHECKSUM_PREFIX
from octave_port.runtime.graphics.plots import create_figure, save_figure

FORMAT_1 = Path(__file__).parent / "stored" / "format-1"
VERIFY = ["verify", "scale.m", "scale.py", "--replay", "scale.rec", "--html", "report.html"]


@pytest.fixture(autouse=True)
def _working_directory(tmp_path, monkeypatch):
    for name in ("data_file", "grading"):
        shutil.copytree(FORMAT_1 / name, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def assert_rejected(argv, path, capsys):
    content = path.read_bytes()
    capsys.readouterr()
    assert main(argv) == 2
    stdout, stderr = capsys.readouterr()
    assert (stdout, path.read_bytes()) == ("", content)
    assert f"{path} was edited" in stderr


def build_export_argv(kind, name):
    return ["export", kind, "--assignment", "assignment.toml", "--out", name]


@pytest.mark.parametrize("extension", ["png", "jpg", "svg", "pdf"])
def test_plot_is_replaced_until_it_is_modified(extension):
    path = Path(f"plot.{extension}")
    save_figure(create_figure(1, 1), path)
    first_content = path.read_bytes()
    save_figure(create_figure(2, 1), path)
    assert path.read_bytes() != first_content

    path.write_bytes(first_content + b" ")
    with pytest.raises(InputError, match="was edited"):
        save_figure(create_figure(2, 1), path)
    assert path.read_bytes() == first_content + b" "


def test_checksum_is_a_valid_comment_in_each_image_format():
    for extension in ("png", "jpg", "svg", "pdf"):
        save_figure(create_figure(1, 1), Path(f"plot.{extension}"))
    with Image.open("plot.png") as png, Image.open("plot.jpg") as jpeg:
        assert png.text["Comment"].encode().startswith(CHECKSUM_PREFIX)
        assert jpeg.info["comment"].startswith(CHECKSUM_PREFIX)
        assert png.getpixel((0, 0))[:3] == jpeg.getpixel((0, 0)) == (255, 255, 255)
    with Image.open("plot.png") as png:
        png.verify()
    assert ElementTree.parse("plot.svg").getroot().tag.endswith("svg")
    pdf = Path("plot.pdf").read_bytes()
    assert pdf[int(pdf.split()[-2]) :].startswith(b"xref")


def test_png_without_checksum_is_replaced_only_by_the_same_image():
    create_figure(1, 1).savefig(path := Path("plot.png"))
    with pytest.raises(InputError, match="was edited"):
        save_figure(create_figure(2, 1), path)
    save_figure(create_figure(1, 1), path)
    assert CHECKSUM_PREFIX in path.read_bytes()


def test_fit_rejects_the_plot_path_before_reading_the_data(capsys):
    Image.new("RGB", (1, 1)).save(path := Path("photo.png"))
    assert_rejected(["fit", "absent.csv", "--plot", "photo.png"], path, capsys)


@pytest.mark.parametrize("script", ["ex1_multi", "linearRegression"])
def test_run_rejects_each_modified_plot_before_printing(script, capsys):
    matplotlib.use("agg")
    assert main(["run", script]) == 0
    paths = list(Path().glob("*.png"))
    assert paths
    for path in paths:
        path.write_bytes(path.read_bytes() + b" ")
        assert_rejected(["run", script], path, capsys)
        path.unlink()


def test_page_is_replaced_until_it_is_modified(capsys):
    (path := Path("report.html")).touch()
    assert main(VERIFY) == 0
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert main(VERIFY) == 0
    assert list(Path().glob("*.html")) == [path]

    path.write_text(path.read_text().replace("<h1>", "<h1>Notes on "))
    assert_rejected(VERIFY, path, capsys)
    path.write_text("<html>a course page</html>")
    assert_rejected(VERIFY, path, capsys)


def test_page_without_checksum_is_backed_up():
    (path := Path("report.html")).write_text(content := "<title>octave-port verify</title> notes")
    assert main(VERIFY) == 0
    assert Path("report-previous.html").read_text() == content
    assert "scale" in path.read_text()


@pytest.mark.parametrize("has_checksum", [False, True])
@pytest.mark.parametrize("kind", ["practice", "gradescope"])
def test_export_is_replaced_until_it_is_modified(kind, has_checksum, octave, capsys):
    path = Path(f"{kind}.zip")
    assert main(build_export_argv(kind, path.name)) == 0
    with zipfile.ZipFile(buffer := io.BytesIO(path.read_bytes()), "a") as archive:
        assert archive.testzip() is None
        assert archive.comment.startswith(CHECKSUM_PREFIX)
        if not has_checksum:
            archive.comment = b""
    path.write_bytes(buffer.getvalue())
    assert main(build_export_argv(kind, path.name)) == 0

    with zipfile.ZipFile(buffer, "a") as archive:
        archive.writestr("notes.txt", "notes")
    path.write_bytes(buffer.getvalue())
    assert_rejected(build_export_argv(kind, path.name), path, capsys)


@pytest.mark.parametrize("has_checksum", [False, True])
@pytest.mark.parametrize("kinds", [("practice", "gradescope"), ("gradescope", "practice")])
def test_export_does_not_replace_the_other_kind(kinds, has_checksum, octave, capsys):
    path = Path("export.zip")
    assert main(build_export_argv(kinds[0], path.name)) == 0
    if not has_checksum:
        with zipfile.ZipFile(path, "a") as archive:
            archive.comment = b""
    assert_rejected(build_export_argv(kinds[1], path.name), path, capsys)


def test_export_rejects_a_zip_of_submissions(capsys):
    shutil.make_archive("submissions", "zip", "submissions")
    assert_rejected(
        build_export_argv("practice", "submissions.zip"), Path("submissions.zip"), capsys
    )
