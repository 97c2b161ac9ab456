"""The decorators of the mirrors, and their tuned kernels.

A mirror's body is its `.m` file, and is valid for every size. Its decorator validates and converts
the arguments, runs a kernel instead of the body on the sizes that have one, reports nonconformant
sizes, and returns a vector in one dimension if it was passed so. A kernel gives the body's bits up
to the sizes in `runtime.core.thresholds`, and agrees within rounding above them.

A decorator keeps the signature and the type of its mirror. A body that applies an operator to an
argument therefore starts by narrowing its `ArrayLike` to a `Matrix`, which copies nothing.
"""
