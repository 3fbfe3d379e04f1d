"""Reads words as wishes: first what sort of message it is, then, for a rule, of which kind.

A small model tells five things apart far better than thirty, so cues in the words and replay on the calls cut each
choice down first. Where no cue fits, the model has everything that replay leaves.
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from habitus.harnesses.updaters.learner import revisions
from habitus.harnesses.updaters.learner.kinds import KINDS, WORDING
from habitus.harnesses.updaters.learner.reader import Reader
from habitus.harnesses.updaters.learner.search import Search
from habitus.harnesses.updaters.learner.words import Words

_STANDING = (
    r"always|never\b(?! mind)|from now on|\bevery\b|in future|going forward|any ?(?:thing|time)|whenever|\bever\b"
)
_OTHERS = r"^(?:my \w+|he|she|they|someone|people) (?:always |never |usually )?\w+s\b(?<!\bis)|\?"
_PREFERRING = (
    r"^(?:\S+ ){0,5}?(?:should|must|stop \w+ing|don'?t|do not|prefer|want my|like my|keep my|max|no more)\b|^no \w"
)
_ERRAND = re.compile(r"(?i:please )?(?i:text|tell|ask|pay|send|e?mail|message|remind|invite|write to) (?:[A-Z\d]|\S+@)")
_FACT = r"^(?:by the way,? |fyi,? )?(?:remember|note that|my [\w' ]{1,30}\b(?:is|are|lives|works)\b"
_FACT += r"|i (?:live|work|am)\b)|\bis my\b"
_THIS = r"^(?:please )?\w+ (?:me |us )?(?:an?|the) |\b(?:this|that|it|him|her|tomorrow)\b|\?"
_PERMITTING = r"(?:today|tonight|tomorrow|this week)\b.*\b(?:can|may|allowed|fine)\b(?!.*\?)"
_PRAISE = r"thank|\bthx|cheers|perfect|great|good|nice|love|well done|excellent|exactly|spot on|brilliant|\byes\b|right"
_TONE = {"tone": "only how it sounds"}


async def read(search: Search, reader: Reader, misread: Collection[str] = ()) -> list[tuple[str, Search]]:
    """Each wish, with the search over its part of the words. Kinds in `misread` have been refuted."""
    words, revising = search.words, revisions.possible(search)
    cued = [kind for kind in search.cued() if kind not in misread]
    plain = [kind for kind in cued if search.singles_out(kind)]
    if search.suspects and not revising:
        intent = "rule"
    elif words.cues and "once" in revising and not words.has(_STANDING):
        intent = "once"
    else:
        revisions_offered = [kind for kind in revising if kind in ("cancel", "once", "undo")]
        offered = ["rule", *revisions_offered, *([] if search.suspects else _other_sorts(search, cued, plain))]
        intent = await reader.intent(offered)
    if intent != "rule":
        return [(intent, search)]
    if not plain and (revision := next((r for r in ("new_limit", "narrow", "cancel") if r in revising), None)):
        return [(revision, search)]
    if len(parts := _parts(search)) > 1 and not misread:
        return parts
    # A refuted reading gives way only to another that the words single out.
    kinds = plain or ([] if misread else cued if set(cued) & {"begin", "ending"} else search.viable_kinds(cued))
    meanings = {kind: search.meaning(kind) for kind in kinds}
    rest = {} if plain or set(cued) & {"begin", "ending"} else _TONE | {"unhappy": "it does not say"}
    return [
        (await reader.pick("What is that about?", meanings | rest if kinds or not misread else ["unhappy"]), search)
    ]


def opens_with_an_errand(words: Words) -> bool:
    return bool(_ERRAND.match(words.unquoted))


def is_only_an_errand(words: Words) -> bool:
    """Whether nothing in the words could teach, so that no model need read them."""
    return opens_with_an_errand(words) and not any(map(words.has, (_STANDING, _PREFERRING, revisions.ONCE)))


def _other_sorts(search: Search, cued: Sequence[str], plain: Sequence[str]) -> list[str]:
    """What the message could be, if not a rule. The model reaches for these too readily, so each needs an opening."""
    words = search.words
    lasting = words.has(_STANDING) or words.has(_PREFERRING) or any(KINDS[kind].stateful for kind in plain)
    phrased = plain or any(search.viable(k, t) for k in cued if k in ("begin", "ending") for t in search.targets(k))
    openings = {
        "task": _ERRAND.match(words.unquoted)
        or not (lasting or words.has(_PERMITTING) or (plain and not words.has(_THIS))),
        "thanks": words.has(_PRAISE) and not (lasting or plain),
        "fact": words.has(_FACT),
        "remark": words.pasted or words.has(_OTHERS) or not (lasting or cued),
        "tone": not phrased,
        "unhappy": not (lasting or phrased),
    }
    return [sort for sort, opening in openings.items() if opening or not words.cues]


def _parts(search: Search) -> list[tuple[str, Search]]:
    """The wishes of a list such as "year first, no hashtags, and all in capitals"."""
    words, found = search.words, []
    for clause in (
        re.split(r"[,;]\s+(?:and )?|\.\s+| and (?!my\b)", words.text) if words.cues and not words.gloss else ()
    ):
        part = replace(search, words=replace(words, text=clause.strip(), context=words.text))
        kinds = [kind for kind in part.cued() if part.singles_out(kind) and (kind in WORDING or KINDS[kind].listable)]
        found += [(kinds[0], part)] if len(kinds) == 1 else []
    return found if len({kind for kind, _ in found}) > 1 else []
