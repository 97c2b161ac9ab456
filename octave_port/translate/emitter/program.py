"""The functions of one folder, translated together because calls decide their signatures."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from octave_port.translate import ir
from octave_port.translate.analysis.signature import Bindings, ReturnSummary, Signature
from octave_port.translate.analysis.types import Type, create_any_type
from octave_port.translate.analysis.version_differences import Quirk
from octave_port.translate.emitter.comments import split_help
from octave_port.translate.emitter.statements import Statements
from octave_port.translate.ir import UnsupportedError
from octave_port.translate.limits import (
    MAX_CALL_DEPTH,
    MAX_STATEMENT_VISITS,
    MAX_VISITS_PER_STATEMENT,
)
from octave_port.translate.source_directory import SourceDirectory, SourceFile


@dataclass(frozen=True)
class Translation:
    lines: list[str]
    summary: ReturnSummary
    callees: list[ir.Function]
    # Its parameters may be left out.
    optional: bool


class Program:
    def __init__(
        self,
        directory: SourceDirectory,
        declared: Callable[[ir.Function], Signature | None],
        octave_has: Callable[[Quirk], bool],
    ) -> None:
        self.directory, self.declared = directory, declared
        self.octave_has = octave_has
        self.homes: dict[ir.Function, SourceFile] = {}
        self.signatures: dict[ir.Function | ir.Lambda, Signature] = {}
        self.translations: dict[ir.Function, Translation] = {}
        self.open: list[ir.Function] = []
        self.widened = False
        self.statements_read = 0
        self.reads: Counter[ir.Statement] = Counter()

    def translate(self, names: Iterable[str]) -> dict[str, UnsupportedError]:
        """Translate these and all that they call. Returns why not, for those that cannot be."""
        while True:
            self.translations, self.widened = {}, False
            refusals = {}
            for name in names:
                self.statements_read, self.reads = 0, Counter()
                try:
                    self.summary(self.main(name))
                except UnsupportedError as error:
                    refusals[name] = error
                except RecursionError:
                    reason = "its calls and expressions nest too deeply"
                    refusals[name] = UnsupportedError(reason, file=f"{name}.m")
            if not self.widened:
                return refusals

    def main(self, name: str) -> ir.Function:
        source = self.directory.files[name]
        function = source.functions[0]
        if function not in self.homes:
            self.homes |= dict.fromkeys(source.functions, source)
            if signature := self.declared(function):
                self.signatures[function] = signature
        return function

    def is_public(self, function: ir.Function) -> bool:
        return self.homes[function].functions[0] is function

    def defines(self, caller: ir.Function, name: str) -> bool:
        local = any(each.name == name for each in self.homes[caller].functions)
        return local or name in self.directory.files

    def find(self, caller: ir.Function, name: str) -> ir.Function | None:
        """The user's own function of this name, which wins over a built-in."""
        for each in self.homes[caller].functions:
            if each.name == name:
                return each
        if name not in self.directory.files:
            return None
        if self.directory.files[name].is_script:
            raise UnsupportedError(f"running the script `{name}` is not supported")
        if any(self.homes[each].path.stem == name for each in self.open):
            raise UnsupportedError(
                f"`{name}` calls this file back, which Python's imports cannot do"
            )
        return self.main(name)

    def fit(
        self, callee: ir.Function | ir.Lambda, arguments: Sequence[Type]
    ) -> tuple[Signature, Bindings]:
        """The callee's signature, made to cover this call."""
        signature = self.signatures.get(callee)
        if signature is not None and (bound := signature.bind_symbols(arguments)) is not None:
            return signature, bound
        self.widened = True
        if isinstance(callee, ir.Function):
            self.translations.pop(callee, None)
        wider = self.signatures[callee] = (signature or Signature(())).widen_for(arguments)
        return wider, wider.bind_symbols(arguments) or {}

    def summary(self, function: ir.Function) -> ReturnSummary:
        if function in self.open:
            return ReturnSummary(
                tuple(create_any_type() for _ in function.outputs), 0, may_alias=True
            )
        if function not in self.translations:
            if len(self.open) >= MAX_CALL_DEPTH:
                raise UnsupportedError(f"calls nest more than {MAX_CALL_DEPTH} deep")
            self.open.append(function)
            try:
                translation = self._translation(function)
            except UnsupportedError as error:
                error.file = error.file or self.homes[function].path.name
                raise
            finally:
                self.open.pop()
            self.translations[function] = translation
        return self.translations[function].summary

    def _translation(self, function: ir.Function) -> Translation:
        writer = Statements(self, function)
        signature = self.signatures.setdefault(function, Signature(()))
        lines, summary = writer.body(split_help(function)[2], signature)
        optional = writer.usage.has_optional_parameters or len(signature.parameters) < len(
            function.parameters
        )
        return Translation(lines, summary, writer.callees, optional)

    def count_reading(self, statement: ir.Statement) -> None:
        self.statements_read += 1
        self.reads[statement] += 1
        if (
            self.statements_read > MAX_STATEMENT_VISITS
            or self.reads[statement] > MAX_VISITS_PER_STATEMENT
        ):
            raise UnsupportedError("the loops here are too long and too deeply nested to follow")

    def files_needed(self, name: str) -> list[str]:
        """This file and those that it calls, directly or not."""
        reached = [self.main(name)]
        for function in reached:
            reached += [each for each in self.translations[function].callees if each not in reached]
        return list(dict.fromkeys(self.homes[each].path.stem for each in reached))
