"""References that use a class, in an `@class` directory or a `classdef` file."""

import pytest

from octave_port import record, verify
from octave_port.errors import InputError
from octave_port.syntax.functions import OctaveFunction

pytestmark = pytest.mark.usefixtures("octave")

CLASS_SOURCE = """classdef Disc
  properties
    radius
  end
  methods
    function disc = Disc(radius)
      disc.radius = {expression};
    end
  end
end
"""
CASES = [2.0, 5.0]


def format_function(name, body):
    return f"function y = {name}(x)\n{body}\nend\n"


@pytest.mark.parametrize(
    ("class_path", "class_name"),
    [
        ("Disc.m", "Disc"),
        ("@Disc/Disc.m", "Disc"),
        ("+geo/Disc.m", "geo.Disc"),
        ("+geo/@Disc/Disc.m", "geo.Disc"),
    ],
)
def test_constructor_calls_public_and_package_helpers(write, class_path, class_name):
    write(class_path, CLASS_SOURCE.format(expression="triple(geo.add_one(radius))"))
    write("triple.m", format_function("triple", "y = 3 * x;"))
    write("+geo/add_one.m", format_function("add_one", "y = x + 1;"))
    path = write("f.m", format_function("f", f"disc = {class_name}(x); y = disc.radius;"))
    assert verify(path, lambda x: 3 * (x + 1), cases=CASES).passed
    write("triple.m", format_function("triple", "y = 4 * x;"))
    assert verify(path, lambda x: 4 * (x + 1), cases=CASES).passed


def test_method_files_are_dispatched_and_fingerprinted(write, tmp_path):
    write("@box/box.m", format_function("box", "y = class(struct('side', x), 'box');"))
    write("@box/private/square.m", format_function("square", "y = x ^ 2;"))
    write("@box/uminus.m", format_function("uminus", "y = -square(x.side);"))
    path = write("f.m", format_function("f", "y = -box(x);"))
    record(path, cases=CASES, out=tmp_path / "f.rec")
    assert verify(path, lambda x: -(x**2), replay=tmp_path / "f.rec").passed
    fingerprint = OctaveFunction.from_path(path).fingerprint
    write("@box/uminus.m", format_function("uminus", "y = square(x.side);"))
    assert OctaveFunction.from_path(path).fingerprint != fingerprint


def test_method_file_loads_after_the_job_that_loaded_its_class(write):
    source = CLASS_SOURCE.format(expression="radius")
    write("@Disc/Disc.m", source.replace("  methods\n", "  methods\n    y = get_area(x)\n"))
    write("@Disc/get_area.m", format_function("get_area", "y = 3 * x.radius ^ 2;"))
    path = write("f.m", format_function("f", "y = 1; d = Disc(x); if x > 3, y = get_area(d); end"))
    for case, expected in [(2.0, 1), (5.0, 75), (4.0, 48)]:
        assert verify(path, lambda x, y=expected: y, cases=[case]).passed


def test_edited_class_replaces_its_earlier_definition(write):
    path = write("f.m", format_function("f", "disc = Disc(x); y = disc.radius;"))
    for factor, expected in [(2, True), (3, False), (4, False), (2, True)]:
        write("@Disc/Disc.m", CLASS_SOURCE.format(expression=f"{factor} * radius"))
        assert verify(path, lambda x: 2 * x, cases=CASES).passed is expected


def test_function_with_the_name_of_a_method_is_rejected(write):
    write("@box/box.m", format_function("box", "y = class(struct(), 'box');"))
    write("@box/measure.m", format_function("measure", "y = 1;"))
    write("measure.m", format_function("measure", "y = 2;"))
    path = write("f.m", format_function("f", "y = measure(box(x));"))
    with pytest.raises(InputError, match="defines the method measure"):
        OctaveFunction.from_path(path)
