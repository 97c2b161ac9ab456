"""Choose the diagnosis rule that explains a set of failures."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from octave_port.values.traversal import ValuePath, count_elements
from octave_port.verification.case_results import CaseResult
from octave_port.verification.diagnosis.causes import DiagnosisRule
from octave_port.verification.diagnosis.corroboration import Support, is_rare_in_passes
from octave_port.verification.diagnosis.evidence import Evidence
from octave_port.verification.diagnosis.rules import build_scale_rule
from octave_port.verification.diagnosis.sampling import select_distinct
from octave_port.verification.diagnosis.symptoms.numbers import compute_ratio, has_exact_inputs

# A widespread bug fails at least this many cases for each one with numbers that passes.
MIN_FAILURES_PER_PASS = 2
# A ratio closer to 1 is reported as a small error, not as a factor.
MIN_RATIO_DEVIATION = 1e-6


def select_rule(
    failures: Sequence[CaseResult],
    passes: Sequence[CaseResult],
    rules: Sequence[DiagnosisRule],
    *,
    path: ValuePath | None = None,
    confirm_boundary: Callable[[Sequence[CaseResult]], bool] | None = None,
) -> DiagnosisRule | None:
    """Return the first of `rules` that the distinct `failures` support, or a constant ratio's.

    With `path`, the rule is about that leaf only. `confirm_boundary` tests whether failures lie on
    a discontinuity. Without it, they do if their inputs are exact and those of `passes` are not.
    """
    distinct = select_distinct(failures)
    failed = [Evidence(result, path) for result in distinct]
    passed = list(map(Evidence, select_distinct(passes)))
    has_widespread_failures = _is_widespread(failures, passes)

    @cache
    def is_on_boundary() -> bool:
        if confirm_boundary:
            return confirm_boundary(distinct)
        support = Support(failed, passed)
        return all(map(has_exact_inputs, failed)) and is_rare_in_passes(has_exact_inputs, support)

    with np.errstate(all="ignore"):
        for rule in (*rules, *_build_constant_ratio_rules(failed)) if failed else ():
            if rule.is_widespread and not has_widespread_failures:
                continue
            support = Support(_select_fitting(rule, failed), passed)
            if not (support.failures and all(condition(support) for condition in rule.conditions)):
                continue
            if rule.claims_boundary and not (rule.boundary_proof(support) or is_on_boundary()):
                continue
            if rule.advice_predicate and not all(map(rule.advice_predicate, support.failures)):
                return replace(rule, numpy_advice="")
            return rule
    return None


def _is_widespread(failures: Sequence[CaseResult], passes: Sequence[CaseResult]) -> bool:
    """Return whether `failures` clearly outnumber those of `passes` that have numbers."""
    pass_count = sum(count_elements(result.expected.comparands) > 0 for result in passes)
    return len(failures) >= MIN_FAILURES_PER_PASS * pass_count


def _select_fitting(rule: DiagnosisRule, failed: Sequence[Evidence]) -> list[Evidence]:
    """Return those of `failed` that fit `rule`, or none as soon as too many do not."""
    fitting = []
    remaining_exceptions = len(failed) - math.ceil(rule.min_fraction * len(failed))
    for evidence in failed:
        if rule.predicate(evidence):
            fitting.append(evidence)
        elif (remaining_exceptions := remaining_exceptions - 1) < 0:
            return []
    return fitting


def _build_constant_ratio_rules(failed: Sequence[Evidence]) -> list[DiagnosisRule]:
    """Return a rule for the median ratio of `failed`, or none if that is not usable."""
    ratios = sorted(filter(math.isfinite, map(compute_ratio, failed)))
    factor = ratios[len(ratios) // 2] if ratios else 0
    if not factor or abs(factor - 1) < MIN_RATIO_DEVIATION:
        return []
    return [build_scale_rule("constant_ratio", factor, f"{factor:.7g} times")]
