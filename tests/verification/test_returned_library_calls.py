"""Returned handles that call a library function, which rejects a second output with print_usage."""

import numpy as np

from octave_port import verify


def create_polynomial(c):
    return lambda x: np.polyval(c.ravel(), x)


def test_usage_error_is_raised_once_for_a_batch(write, tmp_path, octave):
    log_path = tmp_path / "log.txt"
    write(
        "evaluate.m",
        f"""
        function [y, unused] = evaluate(c, x)
          if nargout > 1
            dlmwrite('{log_path}', 1, '-append');
            error('Octave:invalid-fun-call', 'Invalid call to evaluate');
          end
          y = polyval(c, x);
        end
        """,
    )
    path = write("f.m", "function h = f(c)\nh = @(x) evaluate(c, x);\nend\n")
    verdict = verify(path, create_polynomial, cases=[np.full((2, 1), n) for n in range(1, 9)])
    assert verdict.passed
    assert log_path.read_text() == "1\n"


def test_usage_message_is_not_a_shell_command_of_the_reference(write, octave):
    write("scale.txt", "1")
    body = "c = c * load('scale.txt'); h = @(x) polyval(c, x);"
    path = write("f.m", f"function h = f(c)\n{body}\nend\n")
    assert verify(path, create_polynomial, calls="f([1; 2])").passed
