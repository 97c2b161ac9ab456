"""The `console` and `python` blocks of each page run, in order, on a copy of the examples."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def extract_script(page):
    lines = []
    for kind, block in re.findall(
        r"^```(console|python)\n(.*?)^```", page.read_text(), re.M | re.S
    ):
        if kind == "python":
            lines.append(f"python - <<'END' || exit 1\n{block}END")
            continue
        for command in re.findall(r"^\$ ((?:.*\\\n)*.*)", block, re.M):
            command, _, code = command.partition("# exits ")
            failure = f'echo "step {len(lines) + 1} failed"; exit 1'
            lines.append(f"{command}\n[ $? = {code or 0} ] || {{ {failure}; }}")
    return "\n".join(lines)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if extract_script(page)], ids=lambda page: page.stem
)
def test_examples_exit_with_documented_codes(page, tmp_path, octave):
    for directory in ("examples", "data"):
        shutil.copytree(ROOT / directory, tmp_path / directory)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    result = subprocess.run(
        ["bash", "-c", extract_script(page)],
        cwd=tmp_path,
        env={**os.environ, "PATH": path, "MPLBACKEND": "Agg"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout[-3000:] + result.stderr[-3000:]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_resolve_to_files_and_anchors(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.S)
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            slugs = [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles]
            assert anchor in slugs
