"""Cases that random generation misses: large sizes, ill-conditioning and the port's numbers."""
