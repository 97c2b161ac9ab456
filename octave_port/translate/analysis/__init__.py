"""Infer the types, sizes and uses of a function's variables before it runs."""
