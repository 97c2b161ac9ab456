"""Translate the selected functions of one directory, without running or writing anything."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from octave_port.courses.input_specs import get_course_inputs
from octave_port.spec.parser import parse_input_spec
from octave_port.translate import ir
from octave_port.translate.analysis.declaration import build_signature
from octave_port.translate.analysis.signature import Signature
from octave_port.translate.analysis.version_differences import probe_quirk
from octave_port.translate.emitter.module import emit_module, format_modules
from octave_port.translate.emitter.program import Program
from octave_port.translate.ir import UnsupportedError
from octave_port.translate.results import TranslationResult, TranslationStatus
from octave_port.translate.source_directory import SourceDirectory


@dataclass
class Plan:
    """The modules to write and to check. Every mapping is keyed by function name."""

    # The Python source of each function.
    modules: dict[str, str] = field(default_factory=dict)
    # For each function that can be checked directly: its inputs line, and the names of its own
    # file and of those that it calls.
    inputs_by_name: dict[str, str] = field(default_factory=dict)
    dependencies: dict[str, list[str]] = field(default_factory=dict)
    # The final result of each selected function that has no module.
    untranslated_results: dict[str, TranslationResult] = field(default_factory=dict)
    # The functions, selected or not, whose current source cannot be translated.
    rejected_names: set[str] = field(default_factory=set)


def create_plan(
    directory: SourceDirectory,
    selected_names: Sequence[str],
    inputs_by_name: Mapping[str, str],
    translated_names: Sequence[str] = (),
) -> Plan:
    """Return the plan for translating `selected_names`.

    A function in `inputs_by_name` or `translated_names` is translated again if it shares a helper
    with a selected one, since its calls affect that helper's signature.
    """

    def get_inputs(function: ir.Function) -> str | None:
        course_inputs = get_course_inputs(function.name, function.parameters)
        return inputs_by_name.get(function.name, course_inputs) if function.parameters else ""

    def get_signature(function: ir.Function) -> Signature | None:
        inputs = get_inputs(function)
        return build_signature(parse_input_spec(inputs)) if inputs else None

    def set_result(name: str, status: TranslationStatus, detail: str) -> None:
        plan.untranslated_results[name] = TranslationResult(
            directory.files[name].path, status, detail
        )

    plan = Plan()
    root_names: list[str] = []
    names_without_inputs: list[str] = []
    errors: dict[str, UnsupportedError] = {}
    for name in dict.fromkeys([*selected_names, *inputs_by_name, *translated_names]):
        try:
            if reason := directory.find_out_of_scope_reason(name):
                set_result(name, "out of scope", reason)
                plan.rejected_names.add(name)
            elif not (function := directory.files[name].functions[0]).outputs:
                set_result(name, "out of scope", "it returns nothing to compare")
                # Without inputs, it may be a helper that validates arguments.
                if name in inputs_by_name:
                    plan.rejected_names.add(name)
            else:
                (names_without_inputs if get_inputs(function) is None else root_names).append(name)
        except UnsupportedError as error:
            errors[name] = error
    program = Program(directory, get_signature, probe_quirk)
    errors |= program.translate(root_names)
    dependencies = {name: program.files_needed(name) for name in root_names if name not in errors}
    module_names = _find_connected_names(selected_names, dependencies)
    sorted_names = sorted(module_names)
    texts = format_modules([emit_module(program, name) for name in sorted_names])
    plan.modules = dict(zip(sorted_names, texts, strict=True))
    for name in sorted_names:
        function = program.main(name)
        if function.outputs and (inputs := get_inputs(function)) is not None:
            plan.inputs_by_name[name] = inputs
            plan.dependencies[name] = program.files_needed(name)
    untranslated_names = set(selected_names) - module_names
    for name in untranslated_names.intersection(names_without_inputs):
        # Report an unsupported construct before the user writes the inputs.
        errors |= Program(directory, get_signature, lambda quirk: False).translate([name])
        parameters = directory.files[name].functions[0].parameters
        set_result(name, "needs inputs", f"{name}({', '.join(parameters)})")
    for name, rejection in errors.items():
        set_result(name, "not supported", str(rejection))
    plan.rejected_names = (plan.rejected_names | errors.keys()) - module_names
    plan.untranslated_results = {
        name: result
        for name, result in plan.untranslated_results.items()
        if name in untranslated_names
    }
    return plan


def _find_connected_names(
    selected_names: Sequence[str], dependencies: Mapping[str, Sequence[str]]
) -> set[str]:
    """Return the dependencies of `selected_names`, and of each function that shares one."""
    names = {dependency for name in selected_names for dependency in dependencies.get(name, [])}
    while True:
        overlapping = [group for group in dependencies.values() if not names.isdisjoint(group)]
        connected_names = names.union(*overlapping)
        if connected_names == names:
            return names
        names = connected_names
