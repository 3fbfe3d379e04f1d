"""The life of a rule after its birth: changed, narrowed, waived, revoked or undone."""

from collections.abc import Sequence
from typing import Any

from habitus.checkers import values
from habitus.checkers.forms import evolve
from habitus.checkers.rules import Rule
from habitus.harnesses.updaters.learner.lessons import Belief, Change, Operation
from habitus.harnesses.updaters.learner.quantities import numbers
from habitus.harnesses.updaters.learner.reader import MAX_LISTED, NOT_SAID, Reader
from habitus.harnesses.updaters.learner.relevance import leaders, relevance
from habitus.harnesses.updaters.learner.scopes import Open, Scopes, rewritten, topic
from habitus.harnesses.updaters.learner.search import Search

REVISIONS = ("cancel", "undo", "once", "new_limit", "narrow")
ONCE = r"this (?:one|time|once)|just (?:this|once)|for once|an exception|one.off"
_LIMITS = ("limit", "minutes", "hours", "days")
_CUES = {
    "cancel": r"forget|\bdrop|\bstop|no longer|any ?more|never mind|n[o']?t (?:need|have to|bother|want)"
    r"|no need|remove|\bquit|rid of|cancel|\bfine\b|\bok|\bcan\b|\bmay\b|allowed|\bskip|scrap"
    r"|delete (?:th|my).*rule|enough|ignore|suspend|pause|\bdon'?t\b|do not|\blift",
    "once": ONCE,
    "undo": r"undo|take .*back|revert|go back|reverse|put .*back|didn'?t mean",
    "new_limit": r"make (?:it|that)|raise|lower|change|instead|go with|limit|too \w+|up to|down to",
    "narrow": r"\bonly\b|\bjust (?:for|the|my)",
}


def possible(search: Search) -> list[str]:
    """The revisions that the words point to. A complaint can only cancel what a rule did to the call."""
    held, words = _revisable(search), search.words
    fits = {
        "cancel": held,
        "once": held and not search.suspects,
        "undo": search.situation.previous and not search.suspects,
        "new_limit": not search.suspects and numbers(words) and any(_limit(belief.rule) for belief in held),
        "narrow": not search.suspects and any(topic(search, belief.rule) for belief in held),
    }
    return [wish for wish, cue in _CUES.items() if fits[wish] and words.allows(cue)]


async def revise(wish: str, search: Search, reader: Reader) -> list[Change]:
    """Cancelling for a person is an exemption, and for a while a waiver. Undoing "but for X" narrows."""
    situation, scopes = search.situation, Scopes(search, reader)
    narrows = "narrow" in possible(search) and search.words.cues and wish != "once"
    if wish == "undo" and not narrows:
        now = {belief.rule.name: belief for belief in situation.beliefs}
        return [Change("undo", now.get(name), before) for name, before in situation.previous.items()]
    held = [belief for belief in _revisable(search) if wish != "new_limit" or _limit(belief.rule)]
    belief = await _which(held, wish == "once", search, reader)
    if belief is None:
        return []

    def change(operation: Operation, rule: Rule) -> list[Change]:
        evidence = evolve(belief.evidence, words=(*belief.evidence.words, search.words.text), runners_up=())
        return [Change(operation, belief, Belief(rule=rule, evidence=evidence))] if rule != belief.rule else []

    rule = belief.rule
    if wish == "once":
        return change("waive", rewritten(rule, waived={"until": situation.now.date(), "once_after": situation.now}))
    if wish == "new_limit":
        return change("replace", await _with_new_limit(rule, search, reader))
    if day := await scopes.last_day():
        return change("waive", rewritten(rule, waived={"until": day}))
    if narrows:
        return change("narrow", rewritten(rule, about=topic(search, rule) or rule.about))
    if not search.suspects and (spared := await scopes.for_person(rule, exempt=True)) is not rule:
        return change("narrow", spared)
    return [Change("revoke", belief, None)]


def _revisable(search: Search) -> list[Belief]:
    acted = {name for call in search.situation.calls for name in call.rules}
    live = (belief for belief in search.situation.beliefs if not belief.rule.lapsed(search.situation.now))
    return [belief for belief in live if not search.suspects or belief.rule.name in acted]


async def _which(held: Sequence[Belief], optional: bool, search: Search, reader: Reader) -> Belief | None:
    """The rule that the words are about: by what they say, then by what just happened, and never by a guess."""
    by_name, situation = {belief.rule.name: belief for belief in held}, search.situation
    if not by_name:
        return None
    scores = relevance(
        search.words, {name: f"{name} {b.rule.statement} {b.rule.describe()}" for name, b in by_name.items()}
    )
    names, named = leaders(scores, 0.7), any(scores.values())
    fired = {name for call in situation.calls for name in call.rules}
    recent = [n for n in names if n in fired] or [
        n for n in names if n in situation.previous and len(situation.previous) == 1
    ]
    likely = names if named and len(names) == 1 else [] if optional else recent
    if search.words.cues and len(likely) == 1:
        return by_name[likely[0]]
    shown = {
        str(n): by_name[name] for n, name in enumerate(sorted(names, key=lambda n: n not in recent)[:MAX_LISTED], 1)
    }
    meanings = {n: (belief.rule.statement or belief.rule.describe())[:100] for n, belief in shown.items()}
    if optional or not search.words.has(r"\b(?:that|this|the) (?:rule|one)\b") or named:
        question = "Which rule does that go against?" if optional else "Which rule is that about?"
        if (choice := await reader.pick(question, meanings | {NOT_SAID: ""})) != NOT_SAID:
            return shown[choice]
    if optional:
        return None
    raise Open(f"Which rule do you mean: {' or '.join(map(values.quote, list(meanings.values())[:4]))}?")


def _limit(rule: Rule) -> tuple[str, str, Any] | None:
    """The one number in a rule: its condition, its key and its value."""
    found = [(c.key, key, value) for c in rule.require for key in _LIMITS if values.number(value := getattr(c, key, 0))]
    return found[0] if len(found) == 1 and len(rule.require) == 1 else None


async def _with_new_limit(rule: Rule, search: Search, reader: Reader) -> Rule:
    condition, key, old = _limit(rule) or ("", "", None)
    options = {str(number): number for number in numbers(search.words) if not values.same(number, old)}
    if not options:
        raise Open("What should the new limit be?")
    new, written = options[await reader.pick("What is the new limit?", list(options))], rule.require[0].written()
    try:
        return rewritten(
            rule, statement=None, require={condition: written | {key: new} if isinstance(written, dict) else new}
        )
    except ValueError:
        raise Open(f"{new} does not fit that rule. What should the new limit be?") from None
