"""The pairs of an `octave-port.toml`, and the `init` and `doctor` commands."""
