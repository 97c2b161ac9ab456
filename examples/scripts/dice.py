"""A port of dice.m with one mistake: NumPy's standard deviation divides by n, not n - 1."""

import matplotlib.pyplot as plt
import numpy as np

n = int(input("How many throws? "))
throws = np.random.default_rng().integers(1, 7, n)
counts = np.arange(1, n + 1)
means = throws.cumsum() / counts
print(f"{n} throws have the mean {means[-1]:.2f}")
print(f"Spread: {throws.std():.4f}")

plt.semilogx(counts, means)
plt.xlabel("Throws")
plt.ylabel("Mean")
plt.show()
