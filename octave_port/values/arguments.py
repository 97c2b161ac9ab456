"""The arguments of a generated or fixed case."""

from typing import TypeAlias

from .model import Value

# A scalar double or logical is a Python number, so that a port can use it as an index or a count.
# A scalar of another class, or inside a container, is a 0-d array. A 0-d int64 array stands for a
# Python `int`, which is a double in Octave, so a scalar of class int64 is a 1 x 1 array.
Argument: TypeAlias = Value | float | int | bool | complex
# The cases of one check may differ in length, and a function without parameters has an empty one.
Case: TypeAlias = tuple[Argument, ...]
