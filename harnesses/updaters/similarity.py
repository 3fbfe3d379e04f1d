"""How alike two sentences are, by the cosine of their character trigrams."""

import math
from collections import Counter

NEAR_DUPLICATE = 0.85


def similarity(one: str, other: str) -> float:
    first, second = _trigrams(one), _trigrams(other)
    lengths = math.hypot(*first.values()) * math.hypot(*second.values())
    return sum(count * second[trigram] for trigram, count in first.items()) / lengths if lengths else 0.0


def _trigrams(text: str) -> Counter[str]:
    padded = f" {' '.join(text.lower().split())} "
    return Counter(padded[start : start + 3] for start in range(len(padded) - 2))
