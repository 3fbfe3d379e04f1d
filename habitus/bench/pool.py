"""The length sweep's memory: learner-written statements, ranked by consensus and dealt out across the rules."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import cycle, islice
from random import Random
from statistics import fmean

from habitus.bench.lines import Line
from habitus.harnesses.updaters.assertions import Collected

Pool = Mapping[str, Sequence[str]]
"""Each rule's statements, best first."""

_FUNCTION_WORDS = frozenset(
    [
        "a",
        "an",
        "and",
        "are",
        "as",
        "at",
        "be",
        "by",
        "for",
        "in",
        "is",
        "it",
        "of",
        "on",
        "or",
        "s",
        "that",
        "the",
        "their",
        "to",
        "with",
        "your",
    ]
)


def gather(lines: Iterable[Line]) -> Pool:
    """The statements that the collection episodes wrote, under the rule whose complaint prompted each."""
    by_rule: dict[str, dict[str, str]] = defaultdict(dict)
    for line in lines:
        rules = {complaint: rule for rule, complaint in line.complaints.items()}
        for assertion in Collected.model_validate(line.state or {}).assertions:
            if assertion.complaint in rules:
                by_rule[rules[assertion.complaint]].setdefault(assertion.text.casefold(), assertion.text)
    return {rule: by_consensus(list(texts.values())) for rule, texts in by_rule.items()}


def by_consensus(texts: Sequence[str]) -> list[str]:
    """Ranked by the mean overlap of content words with the others. The true statement plays no part."""
    words = {text: set(re.findall(r"\w+", text.lower())) - _FUNCTION_WORDS for text in texts}

    def agreement(text: str) -> float:
        others = [words[other] for other in texts if other != text]
        return fmean([len(words[text] & other) / (len(words[text] | other) or 1) for other in others] or [0])

    return sorted(texts, key=agreement, reverse=True)


def deal(pool: Pool, rules: Sequence[str], length: int, seed: int) -> list[tuple[str, str]]:
    """`length` (rule, statement) pairs, round-robin over the rules and reusing statements as needed, shuffled."""
    decks = {rule: cycle(pool[rule]) for rule in rules if pool.get(rule)}
    block = [(rule, next(decks[rule])) for rule in islice(cycle(decks), length)]
    Random(f"{length} {seed}").shuffle(block)
    return block
