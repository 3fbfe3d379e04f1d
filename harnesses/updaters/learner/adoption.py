"""Fits a proposed rule in among those in force, and drops one that a repeated complaint refutes."""

from collections.abc import Sequence

from habitus.checkers.conditions.text import Affix
from habitus.checkers.conflicts import find_conflict
from habitus.checkers.forms import evolve
from habitus.checkers.records import User
from habitus.checkers.rules import Rule
from habitus.checkers.scene import matches
from habitus.harnesses.updaters.learner.lessons import Belief, Change, Operation
from habitus.harnesses.updaters.learner.search import Search, mark, overlap

_STACKING = ("excludes", "includes", "tagged", "contains", "matches", "not_under")
"""A second ending replaces the first. A second banned word does not."""


def adopt(new: Belief, held: Sequence[Belief], user: User) -> list[Change]:
    """The same trigger, field, condition and scope means replace. So does a rule that could not hold beside it."""
    old = next((belief for belief in held if _same_slot(belief.rule, new.rule)), None)
    if old and _says_no_more(new.rule, old.rule):
        return [again(old, new.evidence.words[0])]
    rule = new.rule
    if old:
        affixes = (text for c in old.rule.require if isinstance(c, Affix) and c not in rule.require for text in c.text)
        trigger = (*old.rule.trigger, *(tool for tool in rule.trigger if not matches(old.rule.trigger, tool)))
        rule = evolve(
            rule, name=old.rule.name, trigger=trigger, replaces=tuple(dict.fromkeys([*rule.replaces, *affixes]))
        )
    elif any(belief.rule.name == rule.name for belief in held):
        rule = evolve(rule, name=f"{rule.name[:94]}_{mark(rule.describe())}")
    clashing = (
        b for b in held if b is not old and (clash := find_conflict([b.rule, rule], user)) and len(clash.rules) > 1
    )
    operation: Operation = "replace" if old else "advise" if rule.on_violation == "advise" else "add"
    return [*(Change("revoke", belief, None) for belief in clashing), Change(operation, old, evolve(new, rule=rule))]


def again(belief: Belief, words: str) -> Change:
    return Change(
        "again", belief, evolve(belief, evidence=evolve(belief.evidence, words=(*belief.evidence.words, words)))
    )


def refuted(search: Search) -> Belief | None:
    """The rule that these very words gave before, if the call that they now object to obeyed it."""
    for belief in search.situation.beliefs if search.suspects else ():
        rule = belief.rule
        covered = any(matches(rule.trigger, tool) for tool, _ in search.suspects)
        tested = rule.on_violation != "advise" and not rule.reads_history and not rule.about
        if search.words.text in belief.evidence.words and covered and tested and not search.explains(rule):
            return belief
    return None


def successor(belief: Belief, search: Search) -> Belief | None:
    """The best runner-up that the evidence still supports."""
    left = [rule for rule in belief.evidence.runners_up if search.explains(rule)]
    if not left:
        return None
    best = next((rule for rule in left if search.consistent(rule)), left[0])
    evidence = evolve(
        belief.evidence,
        words=(*belief.evidence.words, search.words.text),
        trials=search.trials(best),
        runners_up=tuple(rule for rule in left if rule is not best),
    )
    return Belief(rule=evolve(best, name=belief.rule.name), evidence=evidence)


def _same_slot(old: Rule, new: Rule) -> bool:
    if "advise" in (old.on_violation, new.on_violation):
        return old.on_violation == new.on_violation and old.statement == new.statement

    def slot(rule: Rule) -> object:
        demands = [c if c.key in _STACKING else (c.key, getattr(c, "per", None)) for c in rule.require]
        return demands, bool(demands) and rule.on_violation == "ask", rule.when, rule.about, rule.until

    fields = not (old.field or new.field) or set(old.field) & set(new.field)
    return bool(fields) and overlap(old.trigger, new.trigger) and slot(old) == slot(new)


def _says_no_more(new: Rule, old: Rule) -> bool:
    same = all(
        getattr(new, key) == getattr(old, key) for key in ("require", "fill", "on_violation", "unless", "waived")
    )
    return same and set(new.field) <= set(old.field) and all(matches(old.trigger, tool) for tool in new.trigger)
