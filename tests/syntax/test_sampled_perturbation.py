"""The sampled form is valid code, of a size that is polynomial in its nesting."""

import pytest

from octave_port.syntax import nodes
from octave_port.syntax.instrumentation.sampled_perturbation import (
    MAX_SAMPLED_DEPTH,
    build_sampled_files,
)
from octave_port.syntax.parser import parse
from octave_port.syntax.traversal import walk


def rewrite_source(source):
    return build_sampled_files({"f.m": source.encode()})["f.m"].decode()


def test_definitions_stay_outside_the_selection_of_a_body():
    source = """function y = f(x)
      arguments
        x double
      end
      y = g() / 3;
      function z = g()
        z = x / 7;
      end
    end"""
    function = parse(rewrite_source(source)).main_function
    expected = [nodes.KeywordBlock, nodes.Declaration, nodes.If, nodes.Function]
    assert list(map(type, function.body)) == expected


@pytest.mark.parametrize("source", ["function f(x)\ndisp(x);\nend", "g = @(x) x(1);"])
def test_code_with_no_inexact_operation_has_one_form(source):
    code = rewrite_source(source)
    assert "octave_port_skip_call" not in code
    assert "octave_port_join_forms" not in code


def test_counters_of_a_script_are_not_perturbed():
    code = rewrite_source("n = numel(x); for k = 1:n - 1, x(k + 1) = x(k) / 3; end")
    assert code.count("octave_port_perturb_operator") == 1


def test_deeply_nested_loops_have_a_bounded_number_of_copies():
    depth = 3 * MAX_SAMPLED_DEPTH
    module = parse(rewrite_source("for k = 1:2\n" * depth + "y = y / 3;\n" + "end\n" * depth))
    loop_count = sum(isinstance(node, nodes.For) for node in walk(module))
    assert depth < loop_count <= depth * (MAX_SAMPLED_DEPTH + 1)
