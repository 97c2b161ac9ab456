import pytest

from octave_port.syntax.lexing.lexer import tokenize
from octave_port.syntax.lexing.literals import evaluate_number, quote_string
from octave_port.syntax.source import LineIndex, decode_source, encode_source


def list_texts(source, kind):
    return [token.text for token in tokenize(source) if token.kind == kind]


def test_decoding_drops_bom_and_preserves_invalid_bytes():
    content = b"x = '\xe9\xc3\xa9'; % \xff\r\n"
    assert encode_source(decode_source(b"\xef\xbb\xbf" + content)) == content


def test_line_index_counts_only_cr_crlf_and_lf():
    text = "a\rb\r\nc\nd\fe\u2028f"
    assert [LineIndex(text).get_line(text.index(name)) for name in "abcdef"] == [1, 2, 3, 4, 4, 4]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *[("1_000", 1000), ("1d3", 1000), ("1.e-2", 0.01), (".5", 0.5), ("2.5J", 2.5j)],
        *[("0x1e", 30), ("0b1_01", 5), ("0xFFu8", 255), ("0xFFs8", -1), ("0xFFs16", 255)],
    ],
)
def test_number_is_one_token_with_its_value(text, expected):
    assert list_texts(text, "number") == [text]
    assert evaluate_number(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("'it''s \\n'", "it's \\n"),
        ('"a""b\\"\\t\\q\\\\"', 'a"b"\tq\\'),
        ('"\\x41\\1011\\0\\351"', "AA1\0\udce9"),
        ('"a\\\r\nb...\nc"', "abc"),
    ],
)
def test_string_is_decoded_and_quoted_again(text, expected):
    assert tokenize(text)[0].value == expected
    assert tokenize(quote_string(expected, text[0]))[0].value == expected


def test_quote_is_transpose_only_after_value():
    source = "x = [a' 'b' c.' 'd']; y = a ';\nswitch x, case'e', end\nf = @() 'g';"
    assert list_texts(source, "string") == ["'b'", "'d'", "'e'", "'g'"]


def test_end_is_keyword_only_outside_index_and_field():
    kinds = [t.kind for t in tokenize("if a([1 end]).end, end") if t.text == "end"]
    assert kinds == ["end_index", "field", "keyword"]


def test_contextual_keywords_are_names_in_ordinary_code():
    source = "function f()\n  x = 1;\n  arguments\n  methods(x)\n  properties = 1;\nend"
    assert list_texts(source, "keyword") == ["function", "end"]


def test_block_comments_nest():
    source = "%{\na\n  #{\nb\n  #}\nc %}\n%}\nd %{ e\n"
    assert list_texts(source, "name") == ["d"]
    assert list_texts(source, "comment") == ["%{ e"]


def test_unclosed_bracket_ends_with_its_line():
    tokens = tokenize("x = f([1 2\nhold on\nend\n")
    assert [(t.kind, t.text) for t in tokens if t.text in ("on", "end")] == [
        ("word", "on"),
        ("keyword", "end"),
    ]


def test_invalid_text_becomes_tokens():
    assert list_texts("a = 1 − 2)\nb = 'open\nc", "invalid") == ["−", ")", "'open"]
