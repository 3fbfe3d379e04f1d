"""Repairs a call and checks the result.

A repair acts only on a value that fails, and stages and rules run in a fixed order. So the order of a file
changes nothing, and a call that passes every rule is left alone by a second pass.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

from habitus.checkers import values
from habitus.checkers.conditions import Condition, Site, Stage
from habitus.checkers.conditions.general import is_empty
from habitus.checkers.conditions.text import Affix, Computed, Lowercase, MaxWords, Tagged, Uppercase
from habitus.checkers.fields import NOW, assign
from habitus.checkers.records import Args
from habitus.checkers.rules import Rule, showing
from habitus.checkers.scene import Scene
from habitus.checkers.templates import RenderError

_BLANK = "…"


@dataclass(frozen=True)
class Repair:
    args: Args
    rules: tuple[str, ...] = ()
    """The rules that changed something."""


@dataclass(frozen=True)
class Finding:
    """A rule's objection to a call. `advise` is recorded and stops nothing."""

    rule: str
    action: Literal["reject", "ask", "advise"]
    reason: str


def repair(rules: Iterable[Rule], scene: Scene, stages: Iterable[Stage] = Stage) -> Repair:
    ordered = sorted((rule for rule in rules if rule.on_violation == "repair"), key=lambda rule: rule.name)
    acted: dict[str, None] = {}
    for stage in stages:
        for rule in (rule for rule in ordered if stage in rule.stages):
            with suppress(RenderError):  # the check reports it
                sure = rule.covers(scene) and not _doubt(rule, scene)
                if sure and (args := _apply(rule, scene, stage)) is not scene.args:
                    scene, acted[rule.name] = scene.with_args(args), None
    return Repair(scene.args, tuple(acted))


def check(rules: Iterable[Rule], scene: Scene, beside: Sequence[Rule] = ()) -> list[Finding]:
    """What `rules` object to. A reason also names the rules among `beside` that shape the same field."""
    findings = (_finding(rule, scene, beside) for rule in sorted(rules, key=lambda rule: rule.name))
    return [finding for finding in findings if finding]


def _finding(rule: Rule, scene: Scene, beside: Sequence[Rule]) -> Finding | None:
    action = "reject" if rule.on_violation == "repair" else rule.on_violation
    doubt: str | None
    try:
        if not rule.covers(scene):
            return None
        if failed := [name for name in rule.sources if name not in scene.facts.items]:
            reasons, doubt = [rule.describe(scene.user)], f"The look-up {failed[0]} failed, so this is unchecked."
        else:
            reasons = list(dict.fromkeys(_objections(rule, scene, beside if action == "reject" else ())))
            doubt = _doubt(rule, scene)
    except RenderError as error:
        reasons, doubt = [f"{error}."], None
    if not reasons:
        return None
    action = "ask" if doubt and action == "reject" else action
    return Finding(rule.name, action, " ".join(filter(None, [*reasons, doubt, rule.hint])))


def _doubt(rule: Rule, scene: Scene) -> str | None:
    if rule.about and rule.about not in scene.facts.about:
        return f"No model could judge whether this is about {values.quote(rule.about)}."
    return None


def _apply(rule: Rule, scene: Scene, stage: Stage) -> Args:
    """The arguments after one rule's repairs of one stage: the same object if there were none."""
    args = scene.args
    for condition in rule.require:
        fills, replaces = (
            stage is Stage.FILL and rule.fill is not None,
            stage is Stage.REPLACE and rule.replaces,
        )
        if condition.stage is not stage and not fills and not replaces:
            continue
        for site in rule.sites(scene.with_args(args), condition):
            value = site.slot.value
            textual = isinstance(condition, Affix | Computed | Lowercase | Uppercase | Tagged)
            if site.field == NOW or condition.test(value, site) or (textual and not isinstance(value, str | None)):
                continue
            if fills and is_empty(value):
                fill = site.render(rule.fill)
                repaired = [fill] if value == [] else site.slot.typed(fill)
            elif replaces:
                repaired = _remove(value, map(site.render, rule.replaces), condition)
            else:
                repaired = condition.repair(value, site) if condition.stage is stage else value
            if repaired != value or type(repaired) is not type(value):
                args = assign(args, site.slot.path, repaired)
    return args


def _remove(value: Any, phrases: Iterable[str], condition: Condition) -> Any:
    """Takes out what a rule `replaces`: only at its own end of the text for a prefix or a suffix."""
    for phrase in sorted(filter(None, phrases), key=len, reverse=True) if isinstance(value, str) else ():
        if not isinstance(condition, Affix):
            pattern, spared = f" ?{re.escape(phrase)}(?= |$)|{re.escape(phrase)} ?", getattr(condition, "spares", None)
            lines = value.split("\n") if spared else [value]
            value = "\n".join(t if spared and spared(t) else re.sub(pattern, _gap, t) for t in lines).strip()
            continue
        for text in (value, value.rstrip().rstrip(".!")):
            if (rest := condition.without(text, phrase)) is not None:
                return rest
    return value


def _gap(match: re.Match[str]) -> str:
    """A space where a removal would otherwise join two words."""
    before, after = match.string[: match.start()][-1:], match.string[match.end() :][:1]
    return " " if before.strip() and after.isalnum() else ""


def _objections(rule: Rule, scene: Scene, beside: Sequence[Rule]) -> Iterator[str]:
    if not rule.require and rule.on_violation != "advise":
        yield rule.statement or rule.describe(scene.user)
    show, neighbours = showing(scene.user), dict[str, Rule]()
    for condition, site in rule.failures(scene):
        subject = scene.tool.name if not rule.field else "The time" if site.field == NOW else site.field
        given = "missing" if site.slot.value is None else values.quote(site.slot.value, 80)
        yield f"{subject} must {condition.describe(show)}" + (f" (given: {given})." if rule.field else ".")
        others = [r for r in beside if r is not rule and site.field in r.field and _binds(r, scene)]
        neighbours |= {other.name: other for other in others}
        yield from filter(None, [condition.detail(site.slot.value, site)])
        if isinstance(condition, MaxWords):
            yield from _room(condition, site, [rule, *others])
    for name, other in sorted(neighbours.items())[:5]:
        yield f"Rule {name} also applies: it must {', and '.join(c.describe(show) for c in other.require)}."


def _binds(rule: Rule, scene: Scene) -> bool:
    return bool(rule.require) and rule.on_violation in ("repair", "reject") and rule.covers(scene)


def _room(limit: MaxWords, site: Site, rules: Sequence[Rule]) -> Iterator[str]:
    """How many words are left once the repairs have added theirs."""
    blank = site.scene.with_args(assign(site.scene.args, site.slot.path, _BLANK))
    repaired = blank.with_args(repair(rules, blank).args)
    items = (item for slot in repaired.slots(site.field) for item in slot.items())
    frame = next((values.text(item.value) for item in items if item.path == site.slot.path), "")
    if added := [values.quote(part.strip()) for part in frame.split(_BLANK) if part.strip()]:
        left = max(limit.limit - values.word_count(frame), 0)
        yield f"That leaves {left} word{'s' * (left != 1)} besides {' and '.join(added)}."
