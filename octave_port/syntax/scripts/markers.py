"""Insert a call with a site number before each statement that may have an effect.

The functions that it calls are in `execution/drivers/effects`. No statement changes its line.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import chain

from octave_port.syntax import nodes
from octave_port.syntax.analysis.source_file import SourceFile
from octave_port.syntax.scripts.edits import Edit, apply_edits
from octave_port.syntax.scripts.effectful_code import Effect, EffectfulCode
from octave_port.syntax.scripts.sites import (
    Site,
    describe_site,
    find_alternatives,
    find_assigned_formats,
)
from octave_port.syntax.traversal import list_children, walk

_INSERTED_CODE = re.compile(
    r" ?(?:octave_port_\w+ = )?octave_port_(?:mark|resume|get)_\w+\([\w-]*\); "
)
_LOOP_TYPES = (nodes.For, nodes.While, nodes.DoUntil)
_SIMPLE_TYPES = (nodes.ExpressionStatement, nodes.Command)
_INERT_TYPES = (nodes.Comment, nodes.BlankLine, nodes.Function, nodes.KeywordBlock)
# A function that calls one of these could see the variable that holds its caller's site.
_WORKSPACE_READERS = frozenset({"save", "who", "whos"})


def remove_markers(text: str) -> str:
    """Return `text`, such as the source line in a parse error, without the inserted code."""
    return _INSERTED_CODE.sub("", text)


class MarkerInserter:
    """Marks files. The site with number `n` is `sites[n - 1]`."""

    def __init__(self, effectful_code: EffectfulCode) -> None:
        self._effectful_code = effectful_code
        self.sites: list[Site] = []

    def mark_file(self, file: SourceFile, file_name: str, *, is_main: bool) -> str:
        """Return the marked text of `file`. One with a syntax error or a class stays as it is."""
        module = file.module
        if module.errors or not (module.main_function or file.is_script):
            return module.text
        edits: list[Edit] = []
        owners: list[nodes.Module | nodes.Function] = [module, *module.functions]
        for owner in owners:
            is_main_code = is_main and owner is (module.main_function or module)
            marker = _BodyMarker(self._effectful_code, self.sites, file, file_name, is_main_code)
            edits += marker.list_edits(owner)
        return apply_edits(module.text, edits)


class _BodyMarker:
    """Marks the statements of one script or function, and appends them to `sites`."""

    def __init__(
        self,
        effectful_code: EffectfulCode,
        sites: list[Site],
        file: SourceFile,
        file_name: str,
        is_main_code: bool,
    ) -> None:
        self._effectful_code, self._sites = effectful_code, sites
        self._file, self._file_name, self._is_main_code = file, file_name, is_main_code

    def list_edits(self, owner: nodes.Module | nodes.Function) -> list[Edit]:
        statements = _list_statements(owner.body)
        # A script's statements outside loops run once, so all of them are marked.
        is_script = isinstance(owner, nodes.Module)
        top_level = set(_list_statements(owner.body, _LOOP_TYPES) if is_script else ())
        alternatives = find_alternatives(statements)
        formats = find_assigned_formats(statements)
        loop_lines = {
            statement: self._file.module.get_line(loop)
            for loop in _list_statements(owner.body, _LOOP_TYPES)
            if isinstance(loop, _LOOP_TYPES)
            for statement in _list_statements([loop])
        }
        edits = {
            s: list(
                self._mark_statement(
                    s, s in top_level, loop_lines.get(s), alternatives.get(s, ()), formats
                )
            )
            for s in statements
        }
        marked = [statement for statement in statements if edits[statement]]
        prologues, epilogues = self._restore_caller_site(owner, statements, marked)
        return [*prologues, *chain.from_iterable(edits.values()), *epilogues]

    def _mark_statement(
        self,
        statement: nodes.Statement,
        is_top_level: bool,
        loop_line: int | None,
        alternatives: tuple[str, ...],
        formats_by_name: dict[str, set[str]],
    ) -> Iterator[Edit]:
        code = _list_own_code(statement)
        effect = self._effectful_code.find_effect(code)
        if effect is Effect.INDIRECT and not self._is_main_code:
            effect = Effect.NONE
        if not (effect or is_top_level or isinstance(statement, nodes.Try)):
            return
        line = self._file.module.get_line(statement)
        self._sites.append(
            describe_site(
                self._file_name, line, loop_line or line, code, alternatives, formats_by_name
            )
        )
        number = len(self._sites) if self._is_main_code else -len(self._sites)
        call = f"octave_port_mark_site({number}); "
        if is_top_level:
            progress_call = f"octave_port_mark_progress({number}); "
            yield _insert_code(statement.start, progress_call if self._is_main_code else call)
        if Effect.NONE < effect < Effect.PRINTING:
            call = f"octave_port_mark_silent_site({number}); "
        if effect and not is_top_level:
            yield _insert_code(statement.start, call)
        match statement:
            case nodes.While() if effect:
                yield _insert_code(self._find_last_token_offset(statement.end), f", {call}")
            case nodes.DoUntil(condition=condition) if effect:
                yield _insert_code(self._find_keyword_offset("until", condition.start), f", {call}")
            case nodes.Try(handler=handler):
                # A marker raises again the error with which `exit` or `input` ended the run.
                first_statement = next(iter(_list_statements(handler or [])), None)
                if first_statement:
                    yield _insert_code(first_statement.start, call)
                else:
                    yield _insert_code(statement.end, f", {call}")

    def _restore_caller_site(
        self,
        owner: nodes.Module | nodes.Function,
        statements: Sequence[nodes.Statement],
        marked: Sequence[nodes.Statement],
    ) -> tuple[list[Edit], list[Edit]]:
        """Return the edits that save the site of the calling statement, and those that resume it.

        They are needed if `owner` returns a value, since that statement may then print it.
        """
        if not (marked and isinstance(owner, nodes.Function) and owner.outputs):
            return [], []
        names = {node.name for node in walk(owner) if isinstance(node, nodes.Name)}
        if not names.isdisjoint(_WORKSPACE_READERS):
            return [], []
        variable = f"octave_port_caller_{len(self._sites)}"
        prologue = f"{variable} = octave_port_get_site(); "
        epilogue = f"octave_port_resume_site({variable}); "
        unconditional = set(_list_statements(owner.body, (nodes.If, nodes.Switch)))
        if all(isinstance(s, _SIMPLE_TYPES) and s not in unconditional for s in marked):
            # A call that takes none of these branches costs nothing.
            return (
                [_insert_code(statement.start, prologue) for statement in marked],
                [self._append_to_body(statement.end, epilogue) for statement in marked],
            )
        returns = [s for s in statements if isinstance(s, nodes.Jump) and s.keyword == "return"]
        if owner.has_end:
            last_edit = _insert_code(self._find_last_token_offset(owner.end), f", {epilogue}")
        else:
            last_edit = self._append_to_body(max(s.end for s in statements), epilogue)
        epilogues = [*(_insert_code(statement.start, epilogue) for statement in returns), last_edit]
        return [_insert_code(statements[0].start, prologue)], epilogues

    def _append_to_body(self, offset: int, code: str) -> Edit:
        """Return the insertion of `code` after the statement that ends at `offset`."""
        tokens = self._file.code_tokens
        following = tokens[bisect_left(tokens, offset, key=lambda token: token.start)]
        terminator = ";" if following.text == ";" else ","
        return _insert_code(offset, f"{terminator} {code}")

    def _find_last_token_offset(self, end: int) -> int:
        tokens = self._file.code_tokens
        return tokens[bisect_left(tokens, end, key=lambda token: token.start) - 1].start

    def _find_keyword_offset(self, keyword: str, offset: int) -> int:
        """Return the offset of the last `keyword` before `offset`."""
        while True:
            offset = self._find_last_token_offset(offset)
            if self._file.module.text.startswith(keyword, offset):
                return offset


def _insert_code(offset: int, code: str) -> Edit:
    """Return the insertion of `code`, after a space that separates it from a keyword."""
    return Edit(offset, offset, f" {code}")


def _list_statements(
    body: Sequence[nodes.Statement], closed_types: tuple[type, ...] = ()
) -> list[nodes.Statement]:
    """Return the executable statements in `body` at any depth, except inside `closed_types`."""
    pruned_types = (nodes.Expression, *_INERT_TYPES, *closed_types)
    return [
        node
        for node in walk(body, lambda node: isinstance(node, pruned_types))
        if isinstance(node, nodes.Statement) and not isinstance(node, _INERT_TYPES)
    ]


def _list_own_code(statement: nodes.Statement) -> list[nodes.Node]:
    """Return `statement` if it is simple, and otherwise the expressions outside its bodies."""
    if isinstance(statement, _SIMPLE_TYPES):
        return [statement]
    children = list_children(statement)
    tests = [child.test for child in children if isinstance(child, nodes.Clause) and child.test]
    return [*(child for child in children if isinstance(child, nodes.Expression)), *tests]
