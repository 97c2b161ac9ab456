"""What conventional names suggest about an argument."""

import re

from octave_port.generation.inference.evidence.model import Trait

# Each pattern matches a whole name, in snake case and without trailing digits.
_WORD_PATTERNS: list[tuple[str, tuple[Trait, ...]]] = [
    (
        r"(\w*_)?(max|num|n)?_?(iter|iters|iterations?|epochs?)\w*|max_?its?|it_?max|nit",
        (Trait.ITERATIONS,),
    ),
    (r"n_\w+|num_?[a-z]\w+|\w+_(count|num)|count|order|degree|depth|lags?|n[xyz]", (Trait.COUNT,)),
    (r"rows?|cols?|columns?|steps|n_?(steps?|rows?|cols?|pts|points|max)", (Trait.COUNT,)),
    (r"years?|months?|days?|seed|shift|key", (Trait.INTEGER,)),
    (r"dim|axis", (Trait.DIMENSION,)),
    (r"idx|index|indices|ind|perm", (Trait.SUBSCRIPT,)),
    (r"labels?", (Trait.LABELS,)),
    (r"\w*tol|tol\w*|eps|epsilon|accuracy|err|precision", (Trait.TOLERANCE,)),
    (r"h|d[txy]|tau|step|step_?size|delta_?[tx]|lr|learning_rate|eta", (Trait.STEP,)),
    (r"lambda|sigma|kappa|radius|mass|variance|std|scale|weights?", (Trait.POSITIVE,)),
    (r"alpha?|prob\w*|rate", (Trait.PROBABILITY,)),
    (r"[txy]_?(span|range|lim)|interval|ab|bounds|bracket", (Trait.INTERVAL,)),
    (r"flag|verbose|debug|(is|has|use|do|show)_\w+", (Trait.LOGICAL,)),
    (r"str|string|text|txt|ch|chars?|word|sentence|message|msg|\w*name|\w+_str", (Trait.TEXT,)),
    (r"(\w*_)?(fun|func|fcn|fn|function|handle)|[fg]un\w*|\w+fun|rhs", (Trait.HANDLE,)),
    (r"img|image|im|rgb", (Trait.IMAGE,)),
    (r"(\w*_)?(mat|matrix)|data", (Trait.MATRIX,)),
    (r"(\w*_)?(vec|vector|list|array|arr)|values|signal|coeffs?|coefs?", (Trait.VECTOR,)),
    (r"cov|covariance", (Trait.SPD,)),
]
_INTERVAL_SUFFIXES = [
    ("lo", "hi"),
    ("low", "high"),
    ("lower", "upper"),
    ("min", "max"),
    ("0", "f"),
    ("0", "final"),
    ("start", "end"),
]
_DERIVATIVE_PATTERN = re.compile(r"d_?f\w*|f_?prime|fp|fd|deriv\w*|grad\w*|jac\w*", re.IGNORECASE)


def find_name_traits(name: str) -> set[Trait]:
    """Return the traits that arguments called `name` usually have."""
    stem = name.rstrip("0123456789_")
    if stem in ("n", "m", "k", "N", "i", "j"):
        return {Trait.COUNT}
    if stem in ("f", "g", "F"):
        return {Trait.HANDLE}
    if "Sigma" in stem or stem.startswith("SIG"):
        return {Trait.SPD}
    if len(stem) == 1 and stem.isupper():
        return {Trait.MATRIX} if stem in "ABMQWXYZ" else set()
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", stem).lower()
    return next((set(t) for pattern, t in _WORD_PATTERNS if re.fullmatch(pattern, words)), set())


def are_interval_names(first: str, second: str, has_handle: bool) -> bool:
    """Return whether two arguments with these names usually are the ends of an interval."""
    if (first, second) == ("a", "b"):
        return has_handle  # otherwise they are as often coefficients
    return any(
        first.lower().endswith(start) and second.lower() == first.lower().removesuffix(start) + end
        for start, end in _INTERVAL_SUFFIXES
    )


def is_derivative_name(name: str) -> bool:
    """Return whether a handle called `name` is usually the derivative of another argument."""
    return bool(_DERIVATIVE_PATTERN.fullmatch(name))
