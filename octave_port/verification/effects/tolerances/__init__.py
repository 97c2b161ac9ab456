"""The tolerance of each entry of an effect, from its moves in further runs of the reference."""
