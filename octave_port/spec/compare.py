"""Parse `--compare`, such as `U V up to sign, p up to order, idx from 0`.

line   = [clause {"," clause}]
clause = name {name} form
name   = identifier {"." identifier | "{" subscripts "}" | "(" subscripts ")"} ["'"]
form   = "up to" ("sign" | "phase" | ["row" | "column"] "order" | "span") | "from 0"
       | "within" number ["absolute" | "relative"] | "with class" | "ignored"
"""

import re
from itertools import combinations
from typing import NoReturn

from octave_port.errors import InputError
from octave_port.spec.compare_model import (
    Axis,
    Clause,
    CompareSpec,
    Form,
    Target,
    raise_compare_error,
)
from octave_port.spec.limits import MAX_REAL_BOUND
from octave_port.values.traversal import FieldStep, IndexStep, ValuePath

# Far above what a user types. It bounds the pairwise search for contradictions.
MAX_COMPARE_LENGTH = 2_000

_FORMS = (
    "The forms are up to sign, up to order, up to span, from 0, within TOLERANCE, with class, "
    "ignored"
)
_IDENTIFIER = r"[A-Za-z_][A-Za-z0-9_]*"
_SUBSCRIPTS = r" ?0*[1-9][0-9]*(?: ?, ?0*[1-9][0-9]*)* ?"
_STEP = re.compile(rf"\.({_IDENTIFIER})|\{{({_SUBSCRIPTS})\}}|\(({_SUBSCRIPTS})\)")
_NAME = re.compile(rf"({_IDENTIFIER})((?:{_STEP.pattern})*)'?")
_NUMBER = re.compile(r"[+-]?(?:(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[+-]?[0-9]+)?|inf|nan)\b", re.I)
# A keyword starts a form only if what follows fits, so an output may be named `up` or `from`.
_FORM_START = re.compile(r"up[ -]?to\b|from ?[0-9]|within\b|with class\b|ignored ?(,|$)", re.I)
_KEYWORDS = ("up", "from", "with", "ignored", "ignore")
# The pairs of forms that cannot apply to one value.
_EXCLUSIVE_FORMS = [
    {"span", "sign"},
    {"span", "order"},
    {"from 0", "sign"},
    {"from 0", "span"},
    {"sign"},
    {"order"},
    {"span"},
]


def parse_compare_spec(text: str) -> CompareSpec:
    """Return the clauses of `text`, or raise an `InputError` that points at the fault."""
    if len(text) > MAX_COMPARE_LENGTH:
        raise InputError(f"--compare is longer than the limit of {MAX_COMPARE_LENGTH} characters")
    text = " ".join(text.split())
    spec = CompareSpec(text, _CompareParser(text).parse_clauses())
    uses = [(clause, target) for clause in spec.clauses for target in clause.targets]
    for first, second in combinations(uses, 2):
        if _is_contradiction(*first, *second):
            problem = f"this contradicts or repeats an earlier use of {first[1].path}"
            raise_compare_error(text, second[1].column, problem)
    return spec


def parse_value_path(name: str) -> ValuePath:
    """Return the path that `name` spells, such as `varargout{2}`. Other text is a root alone."""
    match = _NAME.fullmatch(name)
    if not match:
        return ValuePath(name)
    path = ValuePath(match[1])
    for field, cell_text, element_text in _STEP.findall(match[2]):
        if field:
            path = path.add_step(FieldStep(field))
        else:
            subscripts = tuple(int(text) - 1 for text in (cell_text or element_text).split(","))
            path = path.add_step(IndexStep(subscripts, is_cell=bool(cell_text)))
    return path


class _CompareParser:
    def __init__(self, text: str) -> None:
        self._text, self._column = text, 0

    def parse_clauses(self) -> tuple[Clause, ...]:
        """Parse up to the end of the text, which may have a final comma."""
        clauses = []
        while self._column < len(self._text):
            clauses.append(self._parse_clause())
            if not self._accept_pattern(",|$"):
                self._raise_error("expected a comma. Each clause has its own names and one form")
        return tuple(clauses)

    def _raise_error(self, problem: str, column: int | None = None) -> NoReturn:
        raise_compare_error(self._text, self._column if column is None else column, problem)

    def _accept_pattern(self, pattern: str | re.Pattern[str]) -> re.Match[str] | None:
        """Consume a match of `pattern` and a space after it. A `str` matches in any letter case."""
        if isinstance(pattern, str):
            pattern = re.compile(pattern, re.I | re.ASCII)
        if match := pattern.match(self._text, self._column):
            self._column = match.end() + self._text.startswith(" ", match.end())
        return match

    def _parse_clause(self) -> Clause:
        start = self._column
        targets: list[Target] = []
        while not (targets and _FORM_START.match(self._text, self._column)):
            column = self._column
            if not (match := self._accept_pattern(_NAME)):
                self._raise_missing_form(targets, start)
            targets.append(Target(parse_value_path(match[0]), column, match[0].endswith("'")))
        if _FORM_START.match(self._text, start) and len(targets) > 1:
            self._raise_error("expected a name before the form, as in V up to sign", start)
        clause = self._parse_form(tuple(targets))
        for target in targets:
            if target.is_transposed and clause.form not in ("sign", "order", "span"):
                self._raise_error("' applies only to up to sign, order or span", target.column)
        return clause

    def _raise_missing_form(self, targets: list[Target], start: int) -> NoReturn:
        """Raise the error for a clause at `start` that has `targets` and then no known form."""
        if not targets or _FORM_START.match(self._text, start):
            self._raise_error("expected a name before the form, as in V up to sign", start)
        if self._text.startswith(("{", "(", ".", "["), self._column):
            self._raise_error("expected a path such as model.W or out{2}, with subscripts from 1")
        if len(targets) == 1:
            self._raise_error(f"expected a form. Spaces separate the names of a clause. {_FORMS}")
        keywords = [target for target in targets[1:] if target.path.root.lower() in _KEYWORDS]
        self._raise_error(f"unknown form. {_FORMS}", (keywords or targets[1:])[0].column)

    def _parse_form(self, targets: tuple[Target, ...]) -> Clause:
        start = self._column
        if self._accept_pattern("within"):
            return self._parse_tolerance(targets)
        patterns: list[tuple[str, Form, Axis | None]] = [
            (r"up[ -]?to[ -](sign|phase)s?\b", "sign", None),
            (r"up[ -]?to[ -]order\b", "order", None),
            (r"up[ -]?to[ -]row order\b", "order", "row"),
            (r"up[ -]?to[ -]column order\b", "order", "column"),
            (r"up[ -]?to[ -]span\b", "span", None),
            (r"from ?0(?![\w.])", "from 0", None),
            (r"with class\b", "class", None),
            (r"ignored\b", "ignored", None),
        ]
        for pattern, form, axis in patterns:
            if self._accept_pattern(pattern):
                return Clause(form, targets, axis=axis)
        return self._raise_error(f"unknown form. {_FORMS}", start)

    def _parse_tolerance(self, targets: tuple[Target, ...]) -> Clause:
        start = self._column
        if not (match := self._accept_pattern(_NUMBER)) or not match[0].isascii():
            self._raise_error("expected a tolerance, as in within 1e-6", start)
        tolerance = float(match[0])
        if not 0 <= tolerance <= MAX_REAL_BOUND:
            self._raise_error(f"a tolerance is a number from 0 to {MAX_REAL_BOUND:g}", start)
        if self._accept_pattern("%"):
            self._raise_error(
                f"a tolerance is a fraction, not a percentage: write within {tolerance / 100:g}",
                start,
            )
        is_absolute = bool(self._accept_pattern(r"abs(olute)?\b"))
        if not is_absolute:
            self._accept_pattern(r"rel(ative)?\b")
            if tolerance >= 1:
                self._raise_error(
                    "a relative tolerance of 1 or more accepts an output of zeros. "
                    f"For an absolute one, write within {match[0]} absolute",
                    start,
                )
        return Clause("within", targets, tolerance, is_absolute)


def _is_contradiction(clause: Clause, target: Target, other_clause: Clause, other: Target) -> bool:
    """Return whether two uses of names, each in its clause, cannot both hold."""
    if not (target.covers_path(other.path) or other.covers_path(target.path)):
        return False
    forms = {clause.form, other_clause.form}
    if forms in _EXCLUSIVE_FORMS:
        return True
    if forms == {"sign", "order"}:
        order, signed = (clause, other) if clause.form == "order" else (other_clause, target)
        return order.axis == ("column" if signed.is_transposed else "row")
    if len(forms) == 1:
        return target.path == other.path and clause.is_absolute == other_clause.is_absolute
    # `from 0` may name an argument that has the name of an ignored output.
    if "ignored" in forms and "from 0" not in forms:
        ignored, used = (target, other) if clause.form == "ignored" else (other, target)
        return ignored.covers_path(used.path)
    return False
