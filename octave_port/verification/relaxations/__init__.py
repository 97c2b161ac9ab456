"""The equivalences that `--compare` allows between the outputs of a port and its reference."""
