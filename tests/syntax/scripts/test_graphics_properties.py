import pytest

from octave_port.syntax.analysis.source_file import parse_text
from octave_port.syntax.scripts.graphics_properties import rewrite_property_access


def rewrite_text(text, user_functions=()):
    return rewrite_property_access(parse_text(text), user_functions).module.text


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("h.XData = x;", "set(h, 'XData',   x);"),
        ("h(k).Title.String = ...\n('a')", "set(h(k), 'Title.String',   ...\n('a'))"),
        ("y = [h.YData 1];", "y = [get(h, 'YData') 1];"),
        ("h.YData = h.XData;", "set(h, 'YData',   get(h, 'XData'));"),
    ],
)
def test_property_of_a_handle_becomes_a_call(statement, expected):
    assert rewrite_text(f"h = plot(1);\n{statement}") == f"h = plot(1);\n{expected}"


@pytest.mark.parametrize(
    "text",
    [
        "h = struct(); h.XData = 1; plot(1)",
        "h = plot(1); h = f(); h.XData = 1;",
        "area = s; h = area(1); h.Total = 1;",
        "h = stem(1); h.Total = 1;",
    ],
)
def test_field_of_a_variable_that_may_be_a_struct_stays(text):
    assert rewrite_text(text, {"stem"}) == text
