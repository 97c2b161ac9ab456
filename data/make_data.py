"""Make the two synthetic data files. Run `python data/make_data.py` to write them again."""

import random
from pathlib import Path

SEED = 1


def noise(rng: random.Random) -> float:
    """Roughly normal, from `random()` alone: Python keeps only that stream the same for a seed."""
    return sum(rng.random() - 0.5 for _ in range(12))


def houses() -> str:
    """Square feet, bedrooms, and price = 80,000 + 135 a square foot + 6,000 a bedroom + noise."""
    rng = random.Random(SEED)
    lines = []
    for _ in range(47):
        area = round(850 + 3600 * rng.random() * rng.random())
        bedrooms = min(5, max(1, round(1.9 + area / 1500 + 0.6 * noise(rng))))
        price = 80_000 + 135 * area + 6_000 * bedrooms + 45_000 * noise(rng)
        lines.append(f"{area},{bedrooms},{round(price / 100) * 100}\n")
    return "".join(lines)


def one_feature() -> str:
    """A town's population, and profit = -4 + 1.2 x population + noise, both in 10,000s."""
    rng = random.Random(SEED)
    lines = []
    for _ in range(97):
        population = 5 + 18 * rng.random() * rng.random()
        profit = -4 + 1.2 * population + 3 * noise(rng)
        lines.append(f"{population:.5g},{profit:.5g}\n")
    return "".join(lines)


FILES = {"houses.txt": houses, "one_feature.txt": one_feature}

if __name__ == "__main__":
    for name, make in FILES.items():
        Path(__file__).with_name(name).write_bytes(make().encode())
