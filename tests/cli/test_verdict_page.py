"""The page of a failure with nested values, markup in a string, and a clause of `--compare`."""

from octave_port.cli.main import main


def test_page_shows_the_path_the_clause_and_escaped_text(octave, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "wrap.m").write_text("function out = wrap(s)\nout.items = {1, s};\nend\n")
    (tmp_path / "wrap.py").write_text("def wrap(s):\n    return {'items': [1, s + '<i>']}\n")
    options = ["--call", "wrap('<b>')", "--compare", "out within 1e-6", "--html", "page.html"]
    assert main(["verify", "wrap.m", "wrap.py", *options]) == 1
    page = (tmp_path / "page.html").read_text()
    assert "out.items{2}" in page
    assert "Relaxed: out" in page
    assert "&lt;b&gt;&lt;i&gt;" in page
    assert "<b>" not in page
    assert "<i>" not in page
