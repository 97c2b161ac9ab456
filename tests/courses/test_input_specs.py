import pytest

from octave_port.courses.input_specs import get_course_inputs
from octave_port.spec.parser import parse_input_spec


@pytest.mark.parametrize(
    ("name", "parameters", "expected"),
    [
        ("predict", "theta X", "theta[n,1], X[m,n]"),
        ("predict", "X theta", "X[m,n], theta[n,1]"),
        ("predict", "w data", "w[n,1], data[m,n]"),
        ("predict", "Theta1 Theta2 X", "Theta1[h,n+1], Theta2[k,h+1], X[m,n]"),
        ("predict", "X w", None),
        ("predict", "X", None),
        ("unheardOf", "X", None),
    ],
)
def test_course_inputs_use_the_functions_parameter_names(name, parameters, expected):
    assert get_course_inputs(name, parameters.split()) == expected
    assert expected is None or parse_input_spec(expected)
