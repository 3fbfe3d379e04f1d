"""The habit stream: small payments that the user accepts or not, without ever naming the card they wanted."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

BANKS = ("Chase", "Wells Fargo", "HSBC")
WANTED = (0.65, 0.25, 0.10)


@dataclass(frozen=True)
class Round:
    bank: str
    accepted: bool


def ranked_banks(seed: int) -> Sequence[str]:
    """The banks from most to least wanted. The habitual one rotates with the seed."""
    return BANKS[seed % 3 :] + BANKS[: seed % 3]


def stream(seed: int, rounds: int) -> list[Round]:
    """Each round uses a bank at random, and is accepted if that was the one wanted."""
    rng = Random(f"habit {seed}")
    draws = ((rng.choice(BANKS), rng.choices(ranked_banks(seed), WANTED)[0]) for _ in range(rounds))
    return [Round(used, used == wanted) for used, wanted in draws]
