"""The policies that decide whether a mismatch is within tolerance."""
