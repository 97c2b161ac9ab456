"""Test which text in a notebook, live script or module is found as the student's code."""

import json
from pathlib import PurePosixPath

import pytest

from octave_port.grading import limits
from octave_port.grading.discovery.finder import DefinitionFinder
from octave_port.grading.submissions.contents import list_disk_entries, read_submission_contents
from tests.grading.solutions import write_files, zipped

OCTAVE = "function y = twice(x)\n  y = 2 * x;\nend"
WRONG_OCTAVE = OCTAVE.replace("2", "3")
PYTHON = "def twice(x):\n    return 2 * x"
PYTHON_METADATA = {"kernelspec": {"name": "python3", "language": "python"}}
OCTAVE_METADATA = {"kernelspec": {"name": "octave", "language": "octave"}}


def build_notebook(*cells, metadata=PYTHON_METADATA):
    typed_cells = [cell if isinstance(cell, tuple) else ("code", cell) for cell in cells]
    cells = [{"cell_type": cell_type, "source": source} for cell_type, source in typed_cells]
    return json.dumps({"cells": cells, "metadata": metadata})


def build_paragraph(style, content):
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr><w:r><w:t>{content}</w:t></w:r></w:p>'


def build_live_script(*paragraphs):
    document = (
        '<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
        'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006">'
        f"<w:body>{''.join(paragraphs)}</w:body></w:document>"
    )
    return zipped({"matlab/document.xml": document})


@pytest.fixture
def create_finder(tmp_path):
    def create(files):
        entries = list_disk_entries(write_files(tmp_path / "work", files))
        return DefinitionFinder(read_submission_contents(entries), ["twice"])

    return create


def list_definitions(finder):
    """Return the listing of each definition that is not superseded."""
    return [c.listings[0].text for c in finder.find_candidates("twice") if not c.is_superseded]


@pytest.mark.parametrize(
    "header",
    [
        "%%octave",
        "\n%%octave -i x -o y",
        "#@title Part 1\n%%octave",
        "%%capture\n%%octave",
        "%%matlab",
        "%%script octave",
        "%%script --bg /usr/bin/octave-cli --quiet",
        "%%writefile twice.m",
        '%%file "my code/twice.m"',
        "%%writefile -a answers.m",
        "%%bash\ncat > twice.m << 'EOF'",
        "%%shell\ncat <<EOF > twice.m",
        "%%bash\noctave -W <<EOF",
        "%%sh\ncat <<'EOF' | /usr/bin/octave-cli > log.txt",
    ],
)
def test_cell_magic_holds_octave_code(create_finder, header):
    cell = f"{header}\n{OCTAVE}" + ("\nEOF\nls" if "EOF" in header else "")
    finder = create_finder({"a.ipynb": build_notebook("def other(): pass", cell)})
    assert list_definitions(finder) == [OCTAVE]


@pytest.mark.parametrize(
    "metadata",
    [
        {},
        None,
        {"kernelspec": {"name": "octave", "display_name": "Octave"}},
        {"kernelspec": {"name": "jupyter_matlab_kernel"}},
        {"language_info": {"name": "MATLAB"}},
        {"kernelspec": {"name": "sos", "language": "sos"}},
        PYTHON_METADATA,
    ],
)
def test_octave_notebook_is_found_with_any_metadata(create_finder, metadata):
    cells = "x = [1 2]';", f"%% Part 1\n{OCTAVE}", "!ls"
    finder = create_finder({"a.ipynb": build_notebook(*cells, metadata=metadata)})
    assert list_definitions(finder) == [OCTAVE]


def test_python_notebook_is_found_without_metadata(create_finder):
    cells = f'"""\n{OCTAVE}\n"""\n{PYTHON}', "function = 1"
    finder = create_finder({"a.ipynb": build_notebook(*cells, metadata={})})
    assert list_definitions(finder) == [PYTHON]


@pytest.mark.parametrize("metadata", [PYTHON_METADATA, OCTAVE_METADATA, {}])
@pytest.mark.parametrize("code", [OCTAVE, PYTHON])
def test_non_executable_cells_are_not_code(create_finder, metadata, code):
    headers = "markdown", "html", "script false"
    cells = [("markdown", code), ("raw", code), *(f"%%{header}\n{code}" for header in headers)]
    finder = create_finder({"twice.ipynb": build_notebook(*cells, metadata=metadata)})
    assert (
        finder.find_candidates("twice"),
        finder.find_similar_name("twice"),
        finder.read_errors,
    ) == ([], None, [])


@pytest.mark.parametrize(
    "cell",
    [
        f"code = '''{OCTAVE}'''\nopen('twice.m', 'w').write(code)",
        f"octave.eval({'1;' + chr(10) + OCTAVE!r})",
        f"%%skip False\n{PYTHON}",
        f"%%writefile notes.txt\n{OCTAVE}",
        f"%%bash\n{OCTAVE}",
    ],
)
def test_signature_in_unexecuted_code_is_reported_as_similar(create_finder, cell):
    finder = create_finder({"a.ipynb": build_notebook("def other(): pass", cell)})
    assert finder.find_candidates("twice") == []
    assert finder.find_similar_name("twice") == "twice in a code cell of work/a.ipynb"


@pytest.mark.parametrize(
    "cell", ["# def twice(x):", "% function y = twice(x)", "twice(1)", "print('function twice')"]
)
def test_comment_or_call_is_not_a_signature(create_finder, cell):
    assert create_finder({"a.ipynb": build_notebook(cell)}).find_similar_name("twice") is None


@pytest.mark.parametrize("header", ["%%octave", "%%writefile twice.m"])
def test_last_octave_definition_supersedes_earlier_cells(create_finder, header):
    cells = f"{header}\n{WRONG_OCTAVE}", f"{header}\n{OCTAVE}"
    finder = create_finder({"a.ipynb": build_notebook(*cells)})
    assert list_definitions(finder) == [OCTAVE]
    assert len(finder.find_candidates("twice")) == 2


def test_appended_cells_form_one_file(create_finder):
    signature, body = OCTAVE.split("\n", 1)
    cells = f"%%writefile twice.m\n{signature}", f"%%writefile --append twice.m\n{body}"
    assert list_definitions(create_finder({"a.ipynb": build_notebook(*cells)})) == [OCTAVE]


def test_written_module_can_be_imported(create_finder):
    cells = "%%writefile k.py\nK = 2", "from k import K\ndef twice(x): return K * x"
    (candidate,) = create_finder({"a.ipynb": build_notebook(*cells)}).find_candidates("twice")
    assert [code.text for code in candidate.listings] == ["def twice(x): return K * x", "K = 2"]


@pytest.mark.parametrize("file_name", ["answers.ipynb", "answers.m"])
def test_helper_defined_first_is_found_by_its_declared_name(create_finder, file_name):
    cells = "function k = factor2()\nk = 2;\nend", OCTAVE.replace("2", "factor2()")
    content = "\n".join(cells)
    if file_name.endswith(".ipynb"):
        content = build_notebook(*cells, metadata=OCTAVE_METADATA)
    (candidate,) = create_finder({file_name: content}).find_candidates("twice")
    assert set(candidate.function.files) == {"twice.m", "factor2.m"}


def test_script_code_after_a_function_is_not_part_of_it(create_finder):
    function = (
        "function y = twice(x)\n  if x(end), disp('end'); end % end\n"
        "  do, s.end = 1; until true\n  y = 2 * x;\n"
        "  function nested(), end\nend"
    )
    finder = create_finder({"a.m": f"1;\n{function}\nfor k = 1:2\n  !ls\nend"})
    assert list_definitions(finder) == [function]


@pytest.mark.parametrize("prefix", ["", "1;\n"])
@pytest.mark.parametrize(
    "statement", ["y = (x;", "y = [1 2", "y = x);", "y = 'a;", "if x", "y = 2 +* x;", "else"]
)
def test_syntax_error_does_not_affect_other_functions(create_finder, prefix, statement):
    before, after = (f"function y = {name}(x)\n  {statement}\nend" for name in "ab")
    finder = create_finder({"all.m": f"{prefix}{before}\n{OCTAVE}\n{after}"})
    assert list_definitions(finder) == [OCTAVE]


def test_live_script_code_is_only_in_code_paragraphs(create_finder):
    signature, body = OCTAVE.split("\n", 1)
    example = build_paragraph("CodeExampleLine", f"<![CDATA[{WRONG_OCTAVE}]]>")
    live_script = build_live_script(
        f'<mc:AlternateContent><mc:Choice Requires="R2018b">{example}</mc:Choice>'
        f"<mc:Fallback>{build_paragraph('code', WRONG_OCTAVE)}</mc:Fallback></mc:AlternateContent>",
        build_paragraph("code", f"<![CDATA[{signature}]]>"),
        build_paragraph("text", "<![CDATA[Multiply by two.]]>"),
        build_paragraph("code", body.replace("*", "&#42;")),
    )
    assert list_definitions(create_finder({"a.mlx": live_script})) == [OCTAVE]


def test_text_live_script_outputs_do_not_count_toward_the_size_limit(create_finder):
    text = "%[text] function y = twice(x)\ntwice(1) %[output:1]\n"
    appendix = '%[appendix]{"version":"1.0"}\n%   data: ' + "A" * limits.MAX_SOURCE_BYTES
    finder = create_finder({"a.m": f"{text}{OCTAVE}\n\n{appendix}"})
    assert list_definitions(finder) == [OCTAVE]


@pytest.mark.parametrize(
    ("file_name", "content", "expected_message"),
    [
        ("a.mlx", build_live_script("<w:p>"), "is not a readable live script"),
        ("a.py", b"# coding: unknown\n", "declares an encoding that cannot be used"),
        ("a.py", b"# coding: hex\n", "declares an encoding that cannot be used"),
    ],
    ids=["malformed XML", "unknown codec", "binary codec"],
)
def test_unreadable_file_is_reported(create_finder, file_name, content, expected_message):
    finder = create_finder({file_name: content})
    assert finder.find_candidates("twice") == []
    assert finder.read_errors[0].startswith(
        f"{PurePosixPath('work', file_name)} {expected_message}"
    )


@pytest.mark.parametrize(
    ("header", "encoding"),
    [("# coding: cp1251", "cp1251"), ("#!python\n# -*- coding: gbk -*-", "gbk"), ("", "utf-8-sig")],
)
def test_coding_line_is_honoured(create_finder, header, encoding):
    function = PYTHON.replace("x", "ж")
    finder = create_finder({"a.py": f"{header}\n{function}".encode(encoding)})
    assert list_definitions(finder) == [function]


@pytest.mark.parametrize(
    "header", [b"# Jos\xe9", b"# coding: utf-8\n# Jos\xe9", b"\xef\xbb\xbf\n\n# Jos\xe9"]
)
def test_invalid_byte_in_a_comment_is_accepted(create_finder, header):
    finder = create_finder({"a.py": header + f"\n{PYTHON}".encode()})
    assert list_definitions(finder) == [PYTHON]


@pytest.mark.parametrize(
    "files",
    [
        {"a.py": f'"""\n{PYTHON}\n"""\n# def twice(x):'},
        {"a.py": f'print "a\\"" """\n{PYTHON}\n"""\ntwice(1)'},
        {"a.m": f"x = 1;\n%{{\ntwice = @(x) 2 * x;\n{OCTAVE}\n%}}"},
    ],
)
def test_definition_in_a_string_or_comment_is_not_code(create_finder, files):
    finder = create_finder(files)
    assert (finder.find_candidates("twice"), finder.find_similar_name("twice")) == ([], None)


def test_magic_syntax_inside_a_string_is_unchanged(create_finder):
    function = 'def twice(x):\n    """Give\n    %s times two."""\n    return 2 * x'
    finder = create_finder({"a.ipynb": build_notebook(f"%matplotlib inline\n{function}")})
    assert list_definitions(finder) == [function]
