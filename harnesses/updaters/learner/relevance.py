"""Which tools, fields or rules a message is about, as far as shared words tell."""

import math
import re
from collections import Counter

from habitus.harnesses.updaters.learner.words import Words

_COMMON = re.compile(
    r"the|and|for|you|not|that|this|with|from|are|was|any|all|one|its|has|someo|user|there|never|alway"
)


def relevance(words: Words, texts: dict[str, str]) -> dict[str, float]:
    """How much each text shares with the words, a rare word counting most."""
    held = {key: stems(text) for key, text in texts.items()}
    spread, wanted = Counter(stem for found in held.values() for stem in found), stems(words.unquoted)
    return {key: sum(math.log(1 + len(texts) / spread[s]) for s in found & wanted) for key, found in held.items()}


def leaders(scores: dict[str, float], share: float) -> list[str]:
    return [key for key, score in scores.items() if score >= share * max(scores.values())]


def stems(text: str) -> set[str]:
    found = (
        re.sub(r"(?<=\w{3})(?:ments?|ings?|ed|es|e|s)$", "", word)[:5]
        for word in re.findall(r"[^\W_]{3,}", re.sub(r"\be-?mail", "mail", text.lower()))
    )
    return {stem for stem in found if not _COMMON.fullmatch(stem)}
