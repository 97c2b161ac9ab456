"""Well-behaved function handles for a given number of arguments and outputs."""

from octave_port.generation.inference.evidence.model import Usage

# The first two have one root, near 0.5, and the next two decay.
_ELEMENTWISE = (
    *("@(x) cos(x) - 2*x", "@(x) x.^3 + x - 0.6"),
    *("@(x) exp(-x.^2)", "@(x) 1 ./ (1 + x.^2)"),
)
# A function and its derivative, for a call that takes both.
FUNCTION_AND_DERIVATIVE = ("@(x) x.^3 + x - 0.6", "@(x) 3*x.^2 + 1")
_MAX_ARGUMENT_COUNT = 12


def list_handle_families(usage: Usage) -> list[tuple[str, ...]]:
    """Return groups of handles for `usage`, likeliest first. Each group has one result shape."""
    families: list[tuple[str, ...]] = (
        [(f"@{usage.default_handle}",)] if usage.default_handle else []
    )
    count = min(max(usage.argument_counts, default=1), _MAX_ARGUMENT_COUNT)
    names = {1: ["x"], 2: ["t", "y"]}.get(count, [f"x{index + 1}" for index in range(count)])
    head = f"@({', '.join(names)})"
    if not names:
        return [*families, ("@() 0.5", "@() 2")]
    first, last = names[0], names[-1]
    if usage.nargout > 1:
        surplus = ", 0" * (usage.nargout - 2)
        return [
            *families,
            (f"{head} deal({first}.^3 + {first} - 0.6, diag(3*{first}.^2 + 1){surplus})",),
            (f"{head} deal(sum({first}.^2), 2*{first}{surplus})",),
            (f"{head} deal({', '.join([f'cos({last})'] * usage.nargout)})",),
        ]
    if count == 1:
        families += [_ELEMENTWISE, _ELEMENTWISE[2:], _ELEMENTWISE[1:2]]
    else:
        second = names[1]
        if count > 2:  # unequal weights, so that exchanged arguments change the result
            terms = "".join(f" + {name}/{index + 2}" for index, name in enumerate(names[2:]))
            families.append((f"{head} sin({first}) - {second}{terms}",))
        families += [
            (f"{head} sin({first}) - {second}", f"{head} cos({first} + {last}) - {second}/2"),
            (f"{head} -{first}", f"{head} cos({first})"),
            (f"{head} -{second}", f"{head} cos({second})"),
            (f"{head} {first}' * {second}", f"{head} (1 + {first}' * {second}).^2"),
        ]
    families += [
        (f"{head} sum(({first}(:) - 1).^2)", f"{head} sum(cosh({first}(:)))"),
        (f"{head} -{first}'",),
        (f"{head} {first} > 0.5",),
    ]
    if len(set(usage.argument_counts)) > 1:
        families.append(("@(varargin) varargin{1}' * varargin{end}",))
    return families
