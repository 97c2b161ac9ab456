"""The bugs that are typical of a port, in the order in which they are tried.

A rule that names a mistake needs evidence for that mistake. Where the same symptom lacks it, a
later rule states only what was measured.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from octave_port.verification.diagnosis import corroboration
from octave_port.verification.diagnosis.causes import DiagnosisRule
from octave_port.verification.diagnosis.corroboration import (
    are_indices,
    has_long_vectors,
    has_nonconstant_outputs,
    has_several_failures,
    has_telling_lengths,
    has_varied_numbers,
    has_varied_outputs,
)
from octave_port.verification.diagnosis.symptoms import arrangement, indices, numbers

# The fractions of the failures that a rule has to fit, other than the default. The likelier a
# symptom is by chance, the higher its fraction. An exception shows on only some of its bug's cases.
A_FEW = 0.25
MANY = 0.4
HALF = 0.5
MAJORITY = 0.6
NEARLY_ALL = 0.9
ALL = 1.0

# A wrong divisor scales a variance, a standard deviation and what is divided by either.
_POWERS_OF_STD, _POWERS_OF_VARIANCE = (1, -1, 2, -2), (1, -1, 0.5, -0.5)
_DDOF_ADVICE = "np.std and np.var divide by m unless you pass ddof=1."
_ROW_REDUCTION = (
    "On a single row, Octave's sum, mean, std and max work along the row, not down the columns."
)


def build_scale_rule(rule_id: str, factor: float, description: str) -> DiagnosisRule:
    """Return the rule for an output that is `factor` times the reference's."""
    return DiagnosisRule(
        rule_id,
        f"The result is {description} the reference's.",
        partial(numbers.is_scaled_by, factor),
        min_fraction=NEARLY_ALL,
        is_general=True,
    )


def _build_length_rule(
    rule_id: str,
    text: str,
    compute_factor: Callable[[int], float],
    powers: tuple[float, ...] = (1,),
    numpy_advice: str = "",
) -> DiagnosisRule:
    """Return the rule for an output that is scaled by a function of an input's length."""
    find_length = partial(numbers.find_scaling_length, compute_factor, powers)
    return DiagnosisRule(
        rule_id,
        text,
        find_length,
        conditions=(has_varied_outputs, partial(has_telling_lengths, find_length)),
        numpy_advice=numpy_advice,
    )


MODIFIES_INPUT = DiagnosisRule(
    "modifies_input",
    "It changes its input, which an Octave function never does to its caller.",
    lambda evidence: evidence.result.actual.mutated_indices,
    conditions=(),
    numpy_advice="In Python `b = a` makes an alias and `a -= x` works in place; use a.copy().",
)
BROADCAST = DiagnosisRule(
    "broadcast",
    "A vector has grown into a matrix: a column met a row or a 1-D array, and they broadcast.",
    arrangement.is_broadcast,
    conditions=(corroboration.has_grown_with_inputs,),
    numpy_advice="Keep both as columns, or both 1-D.",
)
_ZERO_BASED = DiagnosisRule(
    "zero_based_indices",
    "Every value is 1 too low: these are 0-based indices, and Octave's start at 1.",
    partial(indices.is_shifted_by, -1),
    min_fraction=NEARLY_ALL,
    conditions=(has_nonconstant_outputs, are_indices),
    is_widespread=True,
    numpy_advice="Add 1 to what argmax, argsort and nonzero return.",
)
RULES = (
    MODIFIES_INPUT,
    DiagnosisRule(
        "output_count",
        "It returns another number of outputs than the reference.",
        arrangement.has_other_output_count,
        conditions=(),
        numpy_advice="Return them all, as a tuple.",
    ),
    DiagnosisRule(
        "output_order",
        "The outputs are right, but come in another order.",
        arrangement.has_permuted_outputs,
        min_fraction=NEARLY_ALL,
    ),
    DiagnosisRule(
        "transposed",
        "The result is the transpose of the reference's.",
        arrangement.is_transposed,
        min_fraction=NEARLY_ALL,
    ),
    DiagnosisRule(
        "row_major",
        "The numbers are right, but in row-major order. Octave reshapes and flattens by column.",
        arrangement.is_row_major,
        min_fraction=NEARLY_ALL,
        numpy_advice='Pass order="F" to reshape, ravel and flatten.',
    ),
    _build_length_rule(
        "population_std",
        "The ratio is sqrt((m-1)/m): this is the population standard deviation, "
        "and Octave's std divides by m - 1.",
        lambda m: math.sqrt((m - 1) / m),
        _POWERS_OF_STD,
        _DDOF_ADVICE,
    ),
    _build_length_rule(
        "inverse_std_ratio",
        "The ratio is sqrt(m/(m-1)): a standard deviation divides by m on one side, "
        "and by m - 1 on the other.",
        lambda m: 1 / math.sqrt((m - 1) / m),
        _POWERS_OF_STD,
        _DDOF_ADVICE,
    ),
    _build_length_rule(
        "population_variance",
        "The ratio is (m-1)/m: it divides by m, not by m - 1.",
        lambda m: (m - 1) / m,
        _POWERS_OF_VARIANCE,
        _DDOF_ADVICE,
    ),
    build_scale_rule("doubled", 2, "twice"),
    build_scale_rule("halved", 0.5, "half"),
    build_scale_rule("negated", -1, "the negative of"),
    _build_length_rule(
        "sample_variance",
        "The ratio is m/(m-1): it divides by m - 1, not by m.",
        lambda m: m / (m - 1),
        _POWERS_OF_VARIANCE,
    ),
    _build_length_rule(
        "multiplied_by_length",
        "The result is m times too large, where m is a length: a sum for a mean.",
        float,
    ),
    _build_length_rule(
        "divided_by_length",
        "The result is m times too small, where m is a length.",
        lambda m: 1 / m,
    ),
    _ZERO_BASED,
    replace(
        _ZERO_BASED,
        id="count_or_index_too_low",
        text="Every value is 1 too low: a count is off by one, or an index is 0-based.",
        conditions=(has_nonconstant_outputs, corroboration.may_be_indices),
        is_general=True,
        numpy_advice="",
    ),
    replace(
        _ZERO_BASED,
        id="one_too_low",
        text="Every value is 1 too low.",
        conditions=(has_nonconstant_outputs,),
        is_general=True,
        numpy_advice="",
    ),
    DiagnosisRule(
        "indices_too_high",
        "Every value is 1 too high: an index is off by one.",
        partial(indices.is_shifted_by, 1),
        min_fraction=NEARLY_ALL,
        conditions=(has_nonconstant_outputs, are_indices),
        is_widespread=True,
    ),
    DiagnosisRule(
        "one_too_high",
        "Every value is 1 too high.",
        partial(indices.is_shifted_by, 1),
        min_fraction=NEARLY_ALL,
        conditions=(has_nonconstant_outputs,),
        is_widespread=True,
        is_general=True,
    ),
    DiagnosisRule(
        "index_past_end",
        "An index is one past the end: Octave's indices are 1-based and Python's 0-based.",
        indices.find_overrun_size,
        min_fraction=A_FEW,
        conditions=(partial(has_telling_lengths, indices.find_overrun_size),),
        is_widespread=True,
        numpy_advice="Subtract 1 before indexing.",
    ),
    DiagnosisRule(
        "range_ends_early",
        "The last entry, row or column is missing. Octave's range a:b includes its end.",
        arrangement.lacks_last_element,
        conditions=(has_varied_numbers,),
        numpy_advice="range, arange and slices stop before theirs.",
    ),
    DiagnosisRule(
        "range_ends_late",
        "There is one entry, row or column too many: a range ends late.",
        arrangement.has_extra_element,
        conditions=(has_varied_numbers,),
    ),
    DiagnosisRule(
        "elementwise_product",
        "The shapes suit a matrix product, and it multiplies element by element.",
        arrangement.is_elementwise_product,
        min_fraction=MANY,
        conditions=(has_several_failures,),
        numpy_advice="Octave's * is NumPy's @.",
    ),
    DiagnosisRule(
        "row_not_reduced",
        _ROW_REDUCTION,
        arrangement.has_unreduced_row,
        min_fraction=NEARLY_ALL,
        conditions=(corroboration.reduces_along_columns,),
        numpy_advice="axis=0 does not.",
    ),
    BROADCAST,
    DiagnosisRule(
        "boundary_comparison",
        "It differs only on a boundary, where two values are equal: > for >=, or < for <=.",
        numbers.is_negated_logically,
        min_fraction=NEARLY_ALL,
        conditions=(),
        claims_boundary=True,
    ),
    DiagnosisRule(
        "rounds_half_to_even",
        "Halves are rounded to the even neighbour. Octave's round sends them away from zero.",
        numbers.rounds_half_to_even,
        min_fraction=NEARLY_ALL,
        conditions=(corroboration.has_rounded_halves,),
        numpy_advice="np.round and round go to even.",
    ),
    DiagnosisRule(
        "remainder_sign",
        "The sign differs, by one whole divisor: mod takes the divisor's sign, rem the dividend's.",
        numbers.has_opposite_signs,
        min_fraction=NEARLY_ALL,
        conditions=(has_varied_numbers, corroboration.differs_by_divisor),
        numpy_advice="np.mod and % are mod; np.fmod is rem.",
    ),
    DiagnosisRule(
        "integer_truncation",
        "The result is cut to whole numbers: integer truncation.",
        numbers.is_truncated,
        min_fraction=NEARLY_ALL,
        conditions=(has_varied_numbers,),
        numpy_advice="Look for // or an array of integer dtype.",
    ),
    DiagnosisRule(
        "single_precision",
        "The result has only single precision (float32).",
        numbers.has_single_precision,
        min_fraction=MAJORITY,
        conditions=(corroboration.has_long_mantissas,),
    ),
    DiagnosisRule(
        "nan_for_complex",
        "Octave's result is complex, where this one is NaN.",
        numbers.has_nan_for_complex,
        conditions=(),
        numpy_advice="Use np.emath, or keep the inputs in range.",
    ),
    DiagnosisRule(
        "nan_propagation",
        "A NaN in the input spreads to the result. Octave's max and min pass over NaN.",
        numbers.skips_nan_in_selection,
        min_fraction=NEARLY_ALL,
        numpy_advice="So do np.fmax and np.nanmax.",
    ),
    DiagnosisRule(
        "nan_not_skipped",
        "With a NaN in the input, the result is NaN where the reference has a number.",
        numbers.propagates_nan,
        min_fraction=NEARLY_ALL,
    ),
    DiagnosisRule(
        "tie_index",
        "It differs only on ties, by another index. Octave's max, min and sort take the first.",
        indices.has_later_index,
        min_fraction=NEARLY_ALL,
        conditions=(corroboration.has_equal_candidates,),
        claims_boundary=True,
        boundary_proof=corroboration.has_only_equal_candidates,
        numpy_advice='So do argmax and argmin; argsort needs kind="stable".',
    ),
    DiagnosisRule(
        "reordered_entries",
        "The numbers are right, but in another order.",
        arrangement.is_reordered,
        min_fraction=NEARLY_ALL,
        conditions=(has_varied_numbers,),
        numpy_advice='If it reshapes or flattens, pass order="F".',
        advice_predicate=arrangement.keeps_first_and_last_entries,
    ),
    DiagnosisRule(
        "single_row_input",
        f"It differs only when an input has one row. {_ROW_REDUCTION}",
        lambda evidence: evidence.differing_outputs and arrangement.list_row_indices(evidence),
        min_fraction=ALL,
        conditions=(corroboration.passes_with_several_rows,),
    ),
    DiagnosisRule(
        "ties_and_boundaries",
        "It differs only on ties and boundaries: look at > against >=, and at rounding of halves.",
        lambda evidence: evidence.mismatches,
        min_fraction=ALL,
        conditions=(),
        claims_boundary=True,
    ),
    DiagnosisRule(
        "small_error",
        "The error is small, but more than rounding explains: an added term such as 1e-9, "
        "a shortened constant, or a step in float32.",
        numbers.has_small_error,
        min_fraction=HALF,
        conditions=(has_varied_outputs, corroboration.has_fractions),
        alternatives="A series or an iteration that stops at another step has the same effect, "
        "and so has a formula that loses digits.",
    ),
    DiagnosisRule(
        "rounds_down",
        "Where it differs, it is 1 too low: it may round down, or have > for >=.",
        numbers.rounds_input_down,
        min_fraction=NEARLY_ALL,
        conditions=(has_varied_numbers,),
        numpy_advice="int, astype and // round down.",
    ),
    DiagnosisRule(
        "entries_one_too_low",
        "Where it differs, it is 1 too low.",
        numbers.has_entries_one_too_low,
        min_fraction=ALL,
        conditions=(has_varied_numbers,),
    ),
    DiagnosisRule(
        "first_entry",
        "Only the first entry differs.",
        partial(arrangement.differs_only_at, 0),
        min_fraction=NEARLY_ALL,
        conditions=(has_long_vectors,),
    ),
    DiagnosisRule(
        "last_entry",
        "Only the last entry differs.",
        partial(arrangement.differs_only_at, -1),
        min_fraction=NEARLY_ALL,
        conditions=(has_long_vectors,),
    ),
)
