"""Test the case counts that `translate` runs and reports when some cases raise an error."""

from octave_port.translate.pipeline import translate_path
from octave_port.verification.conclusion.agreement import MIN_CONCLUSIVE_CASES


def translate_body(directory, body, inputs):
    (directory / "g.m").write_text(f"function y = g(x)\n{body}\nend\n")
    (result,) = translate_path(directory / "g.m", directory / "out", inputs)
    return result


def test_header_counts_only_compared_cases(octave, tmp_path):
    result = translate_body(tmp_path, "if x > 2, error('too large'); end\ny = x;", "x in 1..4")
    error_count = result.verdict.errors
    assert 0 < error_count < 500
    expected = f"on {500 - error_count} cases (both raised an error on {error_count} more)."
    assert result.port.read_text().splitlines()[0].endswith(expected)


def test_case_count_is_not_raised_when_nearly_every_case_fails(octave, tmp_path):
    body = "if mod(x, 97) ~= 61, error('unsupported'); end\ny = x;"
    result = translate_body(tmp_path, body, "x in int 1..4000")
    assert 0 < result.verdict.conclusive < MIN_CONCLUSIVE_CASES
    assert (result.status, result.verdict.cases) == ("unchecked", 500)
    assert f"raised an error on {result.verdict.errors} of 500 cases" in result.detail
    assert not (tmp_path / "out" / "recordings").exists()
