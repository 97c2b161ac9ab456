"""One module per command, with `add_arguments(parser)` and `run_command(args)`.

A command imports its implementation inside `run_command`, so that `--help` does not load NumPy.
"""
