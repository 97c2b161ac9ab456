from octave_port.syntax.parser import parse
from octave_port.syntax.resolver import resolve_names


def resolve_function(body):
    module = parse(f"function r = f(x, ~)\n{body}\nend")
    return resolve_names(module)[module.main_function]


def list_names(references):
    return [reference.name for reference in references]


def test_every_binding_form_defines_a_variable():
    scope = resolve_function(
        "a(i1).b = 1; [c, ~, d{1}] = g(x); global h; persistent p = init;\n"
        "for k = 1:2, end, for [v, key] = x, end, try, catch failure, end, if (n = 1), end"
    )
    assert scope.variables == {"r", "x", "a", "c", "d", "h", "p", "k", "v", "key", "failure", "n"}
    assert list_names(scope.calls) == ["i1", "g", "init"]


def test_fields_words_and_strings_are_not_calls():
    scope = resolve_function("hold on\nr = x.mean + sum('max') + g(@min);")
    assert list_names(scope.calls) == ["hold", "sum", "g"]
    assert list_names(scope.handles) == ["min"]


def test_anonymous_function_parameters_are_local_to_it():
    scope = resolve_function("r = @(t) @(u) t + u + x + g(@h); t")
    assert list_names(scope.calls) == ["g", "t"]
    assert list_names(scope.handles) == ["h"]


def test_read_before_assignment_is_reported_separately():
    scope = resolve_function("mse = mse(x); r = mse; for k = k, k, end")
    assert list_names(scope.early_reads) == ["mse", "k"]
    assert scope.calls == []


def test_only_nested_functions_share_variables():
    module = parse("a = 1;\nfunction f\n b = 1; a\n function g\n a, b\n end\nend")
    scopes = resolve_names(module)
    assert [list_names(scopes[function].calls) for function in module.functions] == [["a"], ["a"]]
    assert scopes[module].variables == {"a"}
