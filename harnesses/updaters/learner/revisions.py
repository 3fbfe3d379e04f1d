"""The life of a rule after its birth: changed, narrowed, waived, revoked or undone."""

from collections.abc import Sequence
from typing import Any

from habitus.checkers import values
from habitus.checkers.forms import evolve
from habitus.checkers.rules import Rule
from habitus.harnesses.updaters.learner.lessons import Belief, Change, Operation
from habitus.harnesses.updaters.learner.quantities import numbers
from habitus.harnesses.updaters.learner.reader import MAX_LISTED, NOT_SAID, Reader
from habitus.harnesses.updaters.learner.scopes import SCOPES, Open, last_day, rewritten, scoped
from habitus.harnesses.updaters.learner.search import Search, leaders, relevance

REVISIONS = ("revoke", "undo", "new_limit", "just_once", "pause")
_LIMITS = ("limit", "minutes", "hours", "days")


def possible(search: Search) -> list[str]:
    """A complaint can only undo what a rule did to the call."""
    situation, held = search.situation, _revisable(search)
    if search.suspects:
        return ["revoke"] if held else []
    kinds = ["revoke", "just_once", "pause"] if held else []
    kinds += ["new_limit"] if numbers(search.words) and any(_limit(belief.rule) for belief in held) else []
    return kinds + (["undo"] if situation.previous else [])


async def revise(wishes: Sequence[str], search: Search, reader: Reader) -> list[Change]:
    """With no wish for a new rule, a scope is one for a rule in force."""
    situation, scopes = search.situation, [wish for wish in wishes if wish in SCOPES]
    wish = next((wish for wish in wishes if wish in REVISIONS), None)
    wish = "pause" if wish in ("revoke", "just_once") and "temporary" in scopes else wish
    scopes = [scope for scope in scopes if wish is None or (scope != "temporary" and wish in ("revoke", "undo"))]
    if wish == "undo" and not scopes:
        now = {belief.rule.name: belief for belief in situation.beliefs}
        return [Change("undo", now.get(name), before) for name, before in situation.previous.items()]
    held = [belief for belief in _revisable(search) if wish != "new_limit" or _limit(belief.rule)]
    belief = await _which(held, wish == "just_once", search, reader)
    if belief is None:
        return []

    def change(operation: Operation, rule: Rule) -> list[Change]:
        evidence = evolve(belief.evidence, words=(*belief.evidence.words, search.words.text), runners_up=())
        return [Change(operation, belief, Belief(rule=rule, evidence=evidence))] if rule != belief.rule else []

    rule = belief.rule
    if scopes:
        for scope in scopes:  # "stop doing it for Omar" exempts him
            rule = await scoped(
                rule, "except_person" if (wish, scope) == ("revoke", "for_person") else scope, search, reader
            )
        return change("narrow", rule)
    if wish == "new_limit":
        return change("replace", await _with_new_limit(rule, search, reader))
    if wish == "pause":
        return change("waive", rewritten(rule, waived={"until": await last_day(search, reader)}))
    if wish == "just_once":
        return change("waive", rewritten(rule, waived={"until": situation.now.date(), "once_after": situation.now}))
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
    if not optional and search.words.english and len(likely := names if named and len(names) == 1 else recent) == 1:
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
