"""Small builders for students' files."""

import io
import json
import textwrap
import zipfile
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "examples" / "class"
CORRECT_FILES = {f.name: f.read_text() for f in (EXAMPLES / "submissions" / "student-01").iterdir()}
SIGNATURES = {name.removesuffix(".m"): text.splitlines()[0] for name, text in CORRECT_FILES.items()}
COST = "J = sum((X * theta - y) .^ 2) / (2 * length(y));"
STEP = "theta = theta - alpha / length(y) * X' * (X * theta - y);"
PY_COST = "return np.sum(np.square(X @ theta - y)) / (2 * len(y))"
PY_STEP = "theta = theta - alpha / len(y) * X.T @ (X @ theta - y)"


def octave(name, body):
    return {f"{name}.m": f"{SIGNATURES[name]}\n{body}\nend\n"}


def define(name, body):
    parameters = SIGNATURES[name].partition("(")[2]
    return f"def {name}({parameters}:\n{textwrap.indent(textwrap.dedent(body), '    ')}\n"


def python(name, body):
    return {f"{name}.py": f"import numpy as np\n{define(name, body)}"}


def octave_descent(
    loop, before="J_history = zeros(num_iters, 1);", after="", name="gradientDescent"
):
    return octave(name, f"{before}\nfor k = 1:num_iters\n{loop}\nend\n{after}")


def notebook(*cells, language="python"):
    cells = [{"cell_type": "code", "source": cell.splitlines(True)} for cell in cells]
    return json.dumps({"cells": cells, "metadata": {"kernelspec": {"language": language}}})


def live_script(code):
    paragraphs = "".join(
        f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr><w:r><w:t>{text}</w:t></w:r></w:p>'
        for style, text in [("text", "Some text"), ("code", f"<![CDATA[{code}]]>")]
    )
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    document = f'<w:document xmlns:w="{namespace}"><w:body>{paragraphs}</w:body></w:document>'
    return zipped({"matlab/document.xml": document})


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def write_files(directory, files):
    directory.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return directory
