"""The values of the kinds and classes other than double."""
