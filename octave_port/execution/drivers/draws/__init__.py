"""The random numbers that both languages share. Each computes the same bits from a seed."""
