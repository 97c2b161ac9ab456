"""Limits on a recording, which is read into memory at once."""

# Decompressed. It also bounds what a small gzip file can expand to.
MAX_RECORDING_BYTES = 256_000_000
