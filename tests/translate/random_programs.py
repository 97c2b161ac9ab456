"""Generate random Octave text with few parentheses, so that Octave's parser decides its meaning."""

import random
import re

_BINARY_OPERATORS = re.split(" ", r"+ - * / .* ./ .\ < <= == != ~= > >= & | && ||")
_CALLS = [
    "sum({})",
    "sum({}, 2)",
    "abs({})",
    "numel({})",
    "size({}, 1)",
    "length({})",
    "any({})",
    "floor({})",
    "max({}, 1)",
    "min(+({}))",
    "cumsum({})",
    "find(+({}))",
    "isempty({})",
    "repmat({}, 2, 1)",
    "zeros(size({}))",
    "({})(:)",
]


def generate_arithmetic(seed):
    """Return an assignment that uses operators of every precedence, in and outside brackets."""
    rng = random.Random(seed)

    def draw_operand(depth):
        atom = rng.choice(["A", "B", "k", "2", "3", "1.", ".5", "1e0", "A(1)", "B(end)"])
        if depth and rng.random() < 0.25:
            atom = f"({draw_chain(depth - 1)})"
        prefix = rng.choice(["", "", "", "-", "+", "!", "~", "- -", "-!"])
        suffix = rng.choice(["", "", "", "'", ".'", "^2", ".^2'", "^-1", " ^ 2 ^ -1", "'^2"])
        return prefix + atom + suffix

    def draw_chain(depth):
        text = draw_operand(depth)
        for _ in range(rng.randint(1, 3)):
            operator, right = rng.choice(_BINARY_OPERATORS), draw_operand(depth)
            # `--` and `++` are other operators.
            spacings = [" {} "] if right[0] in "+-" else ["{}", " {} ", " {}", "{} "]
            text += rng.choice(spacings).format(operator) + right
        return text

    return "r = " + rng.choice(["{}", "[{}]", "[{} {}]", "[{}, {}]", "-1:k+1 > {}"]).format(
        draw_chain(1), draw_chain(1)
    )


def generate_program(seed):
    """Return statements that index, grow and copy arrays, in loops and branches."""
    rng = random.Random(seed)
    variables = ["A", "B", "r", "t"]

    def draw_index(counters):
        simple = ["1", "1", "end", ":", ":", "2:end", "1:end-1", "k", "1:k", "end:-1:1"]
        return rng.choice(simple + 3 * counters + [f"{counter}:end" for counter in counters])

    def draw_indices(counters):
        return ", ".join(draw_index(counters) for _ in range(rng.choice([1, 2, 2])))

    def draw_value(depth, counters):
        name = rng.choice(variables)
        if depth == 0:
            return rng.choice([name, name, f"{name}'", "k", "2", "0.5", *counters])
        a, b = draw_value(depth - 1, counters), draw_value(rng.randrange(depth), counters)
        return rng.choice(
            [
                a,
                f"{name}({draw_indices(counters)})",
                f"{name}({name} > 0)",
                rng.choice(_CALLS).format(a),
                rng.choice(_CALLS).format(a),
                f"({a} {rng.choice(['+', '-', '.*', '*', '>', '=='])} {b})",
                f"[{a}{rng.choice(',;')} {b}]",
            ]
        )

    def draw_statement(depth, counters):
        name, kind = rng.choice(variables), rng.randrange(9 if depth else 5)
        if kind < 3:
            return f"{name} = {draw_value(rng.randrange(3), counters)};"
        if kind < 5:
            subscripts = rng.choice(
                [draw_indices(counters), draw_indices(counters), "end + 1", f"{name} > 1"]
            )
            return f"{name}({subscripts}) = {draw_value(rng.randrange(2), counters)};"
        if kind < 7:
            counter = "ij"[len(counters)]
            stop = rng.choice(["k", "2", f"rows({name})", "columns(A)"])
            jump = rng.choice(["", "", f"if {counter} > 1, break; end", "if k > 2, continue; end"])
            loop_body = [draw_statement(depth - 1, [*counters, counter]) for _ in range(2)]
            return f"for {counter} = 1:min({stop}, 3)\n{loop_body[0]}\n{jump}\n{loop_body[1]}\nend"
        branches = [draw_statement(depth - 1, counters) for _ in range(2)]
        return f"if {draw_value(1, counters)} > 0\n{branches[0]}\nelse\n{branches[1]}\nend"

    body = "\n".join(draw_statement(2, []) for _ in range(3))
    return f"r = A; t = {rng.choice(['0', '[]', 'B'])};\n{body}\nr = [r(:); t(:); A(:); size(r)'];"
