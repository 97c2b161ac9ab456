"""Limits on the TOML files that users write."""

# Enough for several thousand pairs.
MAX_CONFIG_BYTES = 1_000_000
