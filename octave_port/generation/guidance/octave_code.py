"""The Octave code that instrumented files call, and the code that surrounds each traced call."""

from octave_port.syntax.instrumentation.branches import ABORT_FUNCTION, EXIT_FUNCTION, GLOBALS
from octave_port.syntax.instrumentation.conditions import (
    COMPARISON_FUNCTIONS,
    TIE_FUNCTION,
    TRUTH_FUNCTION,
)

# Costs are in statements, of about 2.5 microseconds each. This is that of tracing one condition,
CONDITION_COST = 14
# that of sending a case and receiving its trace, and that of a round trip.
CALL_COST, BATCH_COST = 130, 9000
# The operands of this many evaluations of a site are recorded, and those of its last one.
_MAX_EVALUATIONS = 16
# The same for the elements of an array, with the element whose operands are nearest to equal.
_MAX_ELEMENTS = 24
# A larger result has only its sides recorded: it may be sparse, and too large to make dense.
_MAX_MEASURED_ELEMENTS = 100_000

ABORT_IDENTIFIER = "octave_port:work"
_OPERAND_GLOBALS = "global hits__ counts__ operands__ last_operands__ max_work__;"
# Operands that are not numbers, such as handles, have no distance: that error is ignored.
_RECORD_CONDITION = f"""
  {_OPERAND_GLOBALS}
  max_work__ -= {CONDITION_COST};
  try
    counts__(site) += 1;
    if numel(result) == 1
      hits__(2 * site - 1 + result) = 1;
      rows = [site, double(left), double(right)];
    else
      true_count = nnz(result);
      hits__(2 * site - [1, 0]([true_count < numel(result), true_count > 0])) = 1;
      rows = select_operands__(site, left, right, result);
    end
    if counts__(site) <= {_MAX_EVALUATIONS}
      operands__{{end + 1}} = rows;
    else
      last_operands__{{site}} = rows;
    end
  end
"""
_FUNCTIONS = {
    **{
        name: f"""function result = {name}(site, left, right)
          result = left {operator} right;
          {_RECORD_CONDITION}
        end"""
        for operator, name in COMPARISON_FUNCTIONS.items()
    },
    TRUTH_FUNCTION: f"""function value = {TRUTH_FUNCTION}(site, value)
      global hits__ counts__ max_work__;
      try
        if isempty(value)
          hits__(2 * site - 1) = 1;
        elseif islogical(value) && numel(value) == 1
          counts__(site) += 1;
          max_work__ -= {CONDITION_COST};
          hits__(2 * site - 1 + value) = 1;
        else
          {COMPARISON_FUNCTIONS["!="]}(site, value, 0);
        end
      end
    end""",
    # Rounding halves to even differs from Octave's rule only at 0.5, 2.5, 4.5 and their negatives.
    TIE_FUNCTION: f"""function value = {TIE_FUNCTION}(site, value)
      try
        magnitude = abs(value);
        {COMPARISON_FUNCTIONS["=="]}(site, magnitude, 2 * round((magnitude - 0.5) / 2) + 0.5);
      end
    end""",
    "select_operands__": f"""function rows = select_operands__(site, left, right, result)
      rows = [];
      count = numel(result);
      if count && count <= {_MAX_MEASURED_ELEMENTS} && ~islogical(left)
        padding = zeros(size(result));
        rows = [site + padding(:), (double(left) + padding)(:), (double(right) + padding)(:)];
        if count > {_MAX_ELEMENTS}
          [~, nearest] = min(abs(rows(:, 2) - rows(:, 3)));
          rows = rows([1:{_MAX_ELEMENTS}, nearest], :);
        end
      end
    end""",
    EXIT_FUNCTION: f"""function {EXIT_FUNCTION}(site, iteration, first, step, limit)
      try
        if nargin == 3
          count = size(first, 2);
        else
          count = floor((double(limit) - double(first)) / double(step) * (1 + 4 * eps)) + 1;
        end
        {COMPARISON_FUNCTIONS["=="]}(site, iteration, count);
      end
    end""",
    # The code may catch the error, and what it reaches then does not count.
    ABORT_FUNCTION: f"""function {ABORT_FUNCTION}()
      global hits__ aborted_hits__;
      if isempty(aborted_hits__), aborted_hits__ = hits__; end
      error('{ABORT_IDENTIFIER}', 'the call exceeded its limit on statements');
    end""",
}
TRACING_FILES = {f"{name}.m": f"{code}\n".encode() for name, code in _FUNCTIONS.items()}
# A row of the work, the count of conditions, the hits, and those at an abort if there was one; and
# a row of site, left and right for each pair of operands.
TRACE_CODE = (
    "[work__, sum(counts__), hits__, aborted_hits__], "
    "full(real(vertcat(operands__{:}, last_operands__{:})))"
)


def format_setup_code(site_count: int, max_work: int, max_batch_cost: float) -> str:
    """Return code that resets the trace, or skips the call once its batch is past its cost.

    The cost of tracing conditions counts toward `max_work`, so that it bounds the duration.
    """
    return f"""{GLOBALS} {_OPERAND_GLOBALS} global aborted_hits__ batch_cost__ = 0;
    batch_cost__ += sum([work__, {CONDITION_COST} * counts__, {CALL_COST}]);
    if batch_cost__ > {max_batch_cost + CALL_COST}, {ABORT_FUNCTION}(); end
    work__ = 0; max_work__ = {max_work}; aborted_hits__ = [];
    counts__ = zeros(1, {site_count}); hits__ = [counts__, counts__];
    operands__ = last_operands__ = {{}};"""
