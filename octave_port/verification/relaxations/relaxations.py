"""Apply the clauses of `--compare` to the arguments and outputs of one function."""

from collections.abc import Iterable, Sequence
from typing import NoReturn

import numpy as np

from octave_port.execution.seeds import attach_seed, get_seed
from octave_port.recording.model import ReferenceMetadata
from octave_port.spec.compare import parse_value_path
from octave_port.spec.compare_model import Clause, CompareSpec, Form, Target, raise_compare_error
from octave_port.values.arguments import Case
from octave_port.values.comparands import Comparand
from octave_port.values.model import Array, Value
from octave_port.values.traversal import IndexStep, ValuePath, iterate_leaves
from octave_port.verification.comparison import compute_magnitude
from octave_port.verification.relaxations.descriptions import describe_clause
from octave_port.verification.relaxations.indices import decrement_argument, increment_output
from octave_port.verification.relaxations.leaves import Leaf, group_leaves, to_double
from octave_port.verification.relaxations.orders import align_order
from octave_port.verification.relaxations.signs import align_signs, select_layouts
from octave_port.verification.relaxations.spans import align_span


class Relaxations:
    """The clauses of `compare_spec`, whose names are validated against `metadata`."""

    def __init__(self, compare_spec: CompareSpec | None, metadata: ReferenceMetadata) -> None:
        self.compare_spec, self.metadata = compare_spec or CompareSpec("", ()), metadata
        self._output_paths = list(map(parse_value_path, metadata.outputs))
        self._targets: dict[Form, list[Target]] = {}
        for clause in self.compare_spec.clauses:
            self._targets.setdefault(clause.form, []).extend(clause.targets)
        for form, targets in self._targets.items():
            for target in targets:
                self._validate_target(form, target)
        self._has_index_arguments = any(
            target.path.root in metadata.parameters for target in self._targets.get("from 0", ())
        )
        # Python indexes with integers. A second `.m` file receives indices in their own class.
        self.is_python_port = True
        # The outputs that the port must return, if it may omit the last ones.
        self.min_output_count = self._count_required_outputs()

    def __bool__(self) -> bool:
        return bool(self._targets)

    def _raise_error(self, target: Target, problem: str) -> NoReturn:
        raise_compare_error(self.compare_spec.text, target.column, problem)

    def _validate_target(self, form: Form, target: Target) -> None:
        """Raise an `InputError` unless `target` names something to which `form` applies."""
        metadata = self.metadata
        is_argument = target.path.root in metadata.parameters
        if form == "from 0" and is_argument:
            return
        if form == "from 0" and self.is_ignored(target.path):
            self._raise_error(target, f"{target.path} is also ignored")
        for path in self._output_paths:
            if target.covers_path(path) or Target(path, 0).covers_path(target.path):
                return
        names = f"The outputs are {', '.join(metadata.outputs) or 'none'}"
        if is_argument:
            problem = f"{target.path.root} is an argument, to which only from 0 applies. {names}"
        elif form == "from 0":
            problem = (
                f"{target.path} is not an output or argument of {metadata.name}. {names}. "
                f"The arguments are {', '.join(metadata.parameters) or 'none'}"
            )
        else:
            problem = f"{target.path} is not an output of {metadata.name}. {names}"
        self._raise_error(target, problem)

    def _count_required_outputs(self) -> int | None:
        paths = self._output_paths
        count = max((i + 1 for i, path in enumerate(paths) if not self.is_ignored(path)), default=0)
        if paths and not count:
            problem = "every output is ignored, so nothing would be compared"
            self._raise_error(self._targets["ignored"][-1], problem)
        return count if count < len(paths) else None

    def _has_form(self, form: Form, path: ValuePath) -> bool:
        targets = self._targets.get(form, ())
        return any(target.covers_path(_split_root(path)) for target in targets)

    def _select_clauses(self, form: Form) -> list[Clause]:
        return [clause for clause in self.compare_spec.clauses if clause.form == form]

    def is_ignored(self, path: ValuePath) -> bool:
        """Return whether `path` is at or below a name that is `ignored`."""
        return self._has_form("ignored", path)

    def requires_class(self, path: ValuePath) -> bool:
        """Return whether `path` is at or below a name that is compared `with class`."""
        return self._has_form("class", path)

    def get_tolerance(self, path: ValuePath, expected: Array) -> float:
        """Return the absolute tolerance that `within` gives the leaf `expected` at `path`, or 0.

        The longest name that covers `path` decides. If it has both kinds, the larger applies.
        """
        tolerances = [
            (
                len(target.path.steps),
                clause.tolerance
                * (1 if clause.is_absolute else compute_magnitude(to_double(expected))),
            )
            for clause in self._select_clauses("within")
            for target in clause.targets
            if target.covers_path(_split_root(path))
        ]
        return max(tolerances, default=(0, 0.0))[1]

    def convert_case(self, case: Case) -> Case:
        """Return what the port receives for `case`."""
        if not self._has_index_arguments:
            return case
        converted = tuple(
            decrement_argument(
                argument,
                self.locate_argument(index),
                lambda path: self._has_form("from 0", path),
                self.is_python_port,
            )
            for index, argument in enumerate(case)
        )
        return attach_seed(converted, get_seed(case))

    def locate_argument(self, index: int) -> ValuePath:
        """Return the name of the argument at `index`, which may be an item of `varargin`."""
        names = [name for name in self.metadata.parameters if name != "varargin"]
        if index < len(names):
            return ValuePath(names[index])
        return ValuePath("varargin", (IndexStep((index - len(names),), is_cell=True),))

    def transform_leaves(
        self,
        paths: Sequence[ValuePath],
        expected: Sequence[Comparand],
        actual: Sequence[Comparand],
        *,
        is_port: bool,
        has_complex_argument: bool = False,
    ) -> list[Comparand]:
        """Return the equivalent of the leaves `actual` that is nearest to `expected`.

        `from 0` applies only if `is_port`, and so not to a perturbed call of the reference.
        A sign is a phase only if an argument or a leaf of `expected` is complex.
        """
        paths = list(map(_split_root, paths))
        leaves = [
            increment_output(leaf) if is_port and self._has_form("from 0", path) else leaf
            for path, leaf in zip(paths, actual, strict=True)
        ]

        def list_groups(form: Form) -> list[tuple[Clause, list[Leaf]]]:
            clauses = self._select_clauses(form)
            return [(clause, group) for clause in clauses for group in group_leaves(clause, paths)]

        sign_groups = [group for _, group in list_groups("sign")]
        with np.errstate(all="ignore"):
            for clause, group in list_groups("order"):
                signs = {
                    position: (index, layout)
                    for index, sign_group in enumerate(sign_groups)
                    for position, layout in select_layouts(sign_group, expected)[0].items()
                }
                align_order(group, clause.axis, signs, expected, leaves)
            for group in sign_groups:
                is_complex = has_complex_argument or any(
                    isinstance(leaf, np.ndarray) and leaf.dtype.kind == "c" for leaf in expected
                )
                align_signs(group, expected, leaves, is_complex or not is_port)
            for _, group in list_groups("span"):
                for position, target, _ in group:
                    leaves[position] = align_span(
                        expected[position], leaves[position], target.is_transposed
                    )
        return leaves

    def describe_clauses(self) -> list[str]:
        """Return one sentence for each clause."""
        return list(map(describe_clause, self.compare_spec.clauses))

    def describe_unmatched_paths(self, output_rows: Iterable[Sequence[Value]]) -> list[str]:
        """Return a note for each path that is in none of the reference's `output_rows`."""
        unmatched = [
            target
            for form, targets in self._targets.items()
            for target in targets
            if target.path.steps
            and not (form == "from 0" and target.path.root in self.metadata.parameters)
        ]
        for outputs in output_rows:
            if not unmatched:
                break
            for root, output in zip(self._output_paths, outputs, strict=False):
                for path, _ in iterate_leaves(output, root):
                    unmatched = [target for target in unmatched if not target.covers_path(path)]
        return [
            f"--compare names {name}, which no output contains, so that name has no effect."
            for name in dict.fromkeys(str(target.path) for target in unmatched)
        ]


def _split_root(path: ValuePath) -> ValuePath:
    """Return `path` with the subscript of a root such as `varargout{2}` as its first step."""
    if not path.root.endswith("}"):
        return path
    root = parse_value_path(path.root)
    return ValuePath(root.root, (*root.steps, *path.steps))
