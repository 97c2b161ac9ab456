"""The structures of a `with` clause, grouped by what they require of an array."""

SYMMETRIC_STRUCTURES = frozenset({"symmetric", "spd"})
ORTHOGONAL_STRUCTURES = frozenset({"orthogonal", "rotation"})
# Those that constrain eigenvalues or singular values.
SPECTRAL_STRUCTURES = ORTHOGONAL_STRUCTURES | {"spd", "nonsingular"}
STRUCTURES = SPECTRAL_STRUCTURES | {"symmetric", "sorted", "distinct", "nonzero", "sparse"}
