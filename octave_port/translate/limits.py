"""Define the limits beyond which the translator rejects its input."""

# These bound the time and memory that parsing and planning take.
MAX_FILE_BYTES = 100_000
MAX_FILES = 2_000
# Python compiles no more than 20 nested loops.
MAX_BLOCK_DEPTH = 16
# Python's compiler nests each `elif` in the previous one.
MAX_BRANCHES = 200
# These three keep the translator's recursion within Python's limit. Chained operators count
# toward the expression depth: `a + b + c` has a depth of 2.
MAX_BRACKET_DEPTH = 32
MAX_EXPRESSION_DEPTH = 100
MAX_CALL_DEPTH = 32
# `end` repeats the text of the indexed value, so generated code can grow exponentially.
MAX_EXPRESSION_CHARACTERS = 400_000
# A loop body is visited until its types reach a fixed point, which multiplies with nesting.
MAX_VISITS_PER_STATEMENT = 1_000
MAX_STATEMENT_VISITS = 50_000
# An array's size is a polynomial in the input sizes, which can also grow exponentially.
MAX_SIZE_FACTORS = 500
MAX_SIZE_COEFFICIENT = 10**30
