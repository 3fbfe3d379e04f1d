"""A rule: which calls it covers, what it requires of them, and what happens otherwise."""

import re
from collections.abc import Iterator
from datetime import date, datetime
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from habitus.checkers import templates, values
from habitus.checkers.conditions import Condition, Conditions, Site, Stage
from habitus.checkers.conditions.base import Show, compact
from habitus.checkers.conditions.general import Scalar
from habitus.checkers.conditions.history import CountAtMost, Historic, Sourced
from habitus.checkers.fields import NOW, has_field
from habitus.checkers.forms import AnyCase, Date, Form, Many, Text, misplaced
from habitus.checkers.records import User
from habitus.checkers.roles import Role, role
from habitus.checkers.scene import Scene, matches
from habitus.checkers.totals import Past

Action = Literal["repair", "reject", "ask", "advise"]


def _name(text: str) -> str:
    if not re.fullmatch(r"\S(.{0,98}\S)?", text):
        raise ValueError("a name is one line of 1 to 100 characters, such as sign_texts.")
    return text


def _trigger(text: str) -> str:
    if not re.search(r"\S\.\S|\*", text) or len(text) > 200:
        raise ValueError(f"'{text[:200]}' is not a tool's name. Write server.tool, or a glob such as mail.*.")
    return text.strip()


def _field(text: str) -> str:
    if text.lower() == NOW:
        return NOW
    if not re.fullmatch(r"[^\s.\[\],$]+(\[\])?(\.[^\s.\[\],]+(\[\])?){0,9}", text):
        raise ValueError(f"'{text}' is not a field. Write a name, a path such as files[].path, a list, or $now.")
    return text


def _usual_action(rule: dict[str, Any]) -> Action:
    mends = rule["fill"] is not None or rule["replaces"] or any(condition.stage for condition in rule["require"])
    return "repair" if mends and rule["require"] else "reject"


FieldName = Annotated[Text, AfterValidator(_field)]


class Waiver(Form):
    """Sets a rule aside for a while: up to `until`, or for just the first call after `once_after`."""

    until: Date
    once_after: Date | None = None

    def __str__(self) -> str:
        return f"waived {'for one call, ' * bool(self.once_after)}until {self.until}"


class Rule(Form):
    name: Annotated[Text, AfterValidator(_name)]
    statement: Text | None = None
    trigger: Many[Annotated[Text, AfterValidator(_trigger)]] = Field(min_length=1)
    field: Many[FieldName] = ()
    require: Conditions = ()
    when: dict[FieldName, Conditions] = Field(default_factory=dict)
    unless: dict[FieldName, Conditions] = Field(default_factory=dict)
    about: Annotated[Text, Field(min_length=1, max_length=200)] | None = None
    fill: Scalar | None = None
    replaces: Many[templates.Templated] = ()
    on_violation: AnyCase[Action] = Field(default_factory=_usual_action)
    hint: Text | None = None
    until: Date | None = None
    waived: Waiver | None = None
    complaint: Annotated[Text, templates.checked("value")] | None = None

    @classmethod
    def expand(cls, data: Any) -> Any:
        if isinstance(data, dict) and str(data.get("on_violation")).lower() == "advise":
            return data if any(str(key).lower() == "trigger" for key in data) else data | {"trigger": "*"}
        return data

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        if not self.field and not all(isinstance(condition, CountAtMost) for condition in self.require):
            raise misplaced("require", "say which argument this is about: add `field: NAME`.")
        if not self.require and self.on_violation == "repair":
            raise misplaced("on_violation", "there is nothing to repair. Add `require`, or use reject or ask.")
        for key, scope in (("when", self.when), ("unless", self.unless)):
            if any(_reads_history(condition) for conditions in scope.values() for condition in conditions):
                raise misplaced(key, "the ledger cannot be read here. Move that condition to `require`.")
        if self.sources and not self.field:
            raise misplaced("require", "a look-up needs the argument that it is for: add `field: NAME`.")
        return self

    @cached_property
    def reads_history(self) -> bool:
        return any(map(_reads_history, self.require))

    @cached_property
    def stages(self) -> set[Stage]:
        """Those at which it may repair."""
        own = {condition.stage for condition in self.require if condition.stage}
        extra = {Stage.FILL: self.fill is not None, Stage.REPLACE: self.replaces}
        return own | {stage for stage, given in extra.items() if given}

    @property
    def fields(self) -> tuple[str, ...]:
        """Every field that it reads."""
        grouped = (field for c in self.require if isinstance(c, Historic) for field in c.by)
        return tuple(dict.fromkeys([*self.field, *self.when, *self.unless, *grouped]))

    @cached_property
    def sources(self) -> tuple[str, ...]:
        """The live look-ups that it needs."""
        return tuple(c.source for c in self.require if isinstance(c, Sourced) and c.source)

    def lapsed(self, now: datetime) -> bool:
        return self.until is not None and _past(self.until, now)

    def covers(self, scene: Scene) -> bool:
        """Whether the rule holds for the call. A topic that nobody could judge exempts nothing."""
        return self._concerns(scene) and scene.facts.about.get(self.about or "", True) and not self.set_aside(scene)

    def set_aside(self, scene: Scene) -> bool:
        """Whether a waiver stands. A call that reached the tool spends a one-time waiver, so two cannot share it."""
        if self.waived is None or _past(self.waived.until, scene.now):
            return False
        start = self.waived.once_after
        since = values.moment(start.isoformat(), scene.now.tzinfo) if start else None
        return not isinstance(since, datetime) or not self._past(scene)(since)

    def _past(self, scene: Scene) -> Past:
        scope = self.trigger, self.field, bool(self.require), self.when, self.unless, self.until
        return Past(scene, self.trigger, self._concerns, scope)

    def _concerns(self, scene: Scene) -> bool:
        if not matches(self.trigger, scene.tool.name) or self.lapsed(scene.now):
            return False
        if self.require and self.field and not any(has_field(scene.tool, field) for field in self.field):
            return False
        if not all(any(self._results(scene, field, [c])) for field, cs in self.when.items() for c in cs):
            return False
        sites = ((c, site) for field, cs in self.unless.items() for c in cs for site in self._sites(scene, field, c))
        exempt = [c.test(site.slot.value, site) for c, site in sites if not (c.per_item and _nobody(site))]
        return not (exempt and all(exempt))

    def sites(self, scene: Scene, condition: Condition) -> Iterator[Site]:
        """Each place in the call where a required condition is judged."""
        for field in self.field or (NOW,):
            if has_field(scene.tool, field):
                yield from self._sites(scene, field, condition)

    def failures(self, scene: Scene) -> Iterator[tuple[Condition, Site]]:
        for condition in self.require:
            for site in self.sites(scene, condition):
                if not condition.test(site.slot.value, site):
                    yield condition, site

    def describe(self, user: User | None = None) -> str:
        """What it does, in plain words."""
        show = showing(user or User())

        def clause(fields: tuple[str, ...], verb: str, conditions: tuple[Condition, ...]) -> str:
            subject = " and ".join(fields).replace(NOW, "the time") or "it"
            return f"{subject} {verb} {', and '.join(c.describe(show) for c in conditions)}"

        actions = {"reject": "never use it", "ask": "ask first", "advise": "avoid it"}
        text = clause(self.field, "must", self.require) if self.require else actions[self.on_violation]
        for word, scope in (("when", self.when), ("unless", self.unless)):
            if scope:
                alike = ((tuple(f for f in scope if scope[f] == cs), cs) for cs in scope.values())
                text += f", {word} " + " and ".join(dict.fromkeys(clause(fields, "would", cs) for fields, cs in alike))
        text += f", only for {values.quote(self.about)} (judged by the model)" if self.about else ""
        text += f", until {self.until}" if self.until else ""
        return f"{', '.join(self.trigger)}: {text}{f'; {self.waived}' if self.waived else ''}."

    def written(self) -> dict[str, Any]:
        """The rule as it stands in a file."""
        data = self.model_dump(exclude_defaults=True) | {"on_violation": self.on_violation}
        data |= {"until": self.until.isoformat()} if self.until else {}
        data |= {"waived": {key: day.isoformat() for key, day in self.waived if day}} if self.waived else {}
        return compact({key: list(item) if isinstance(item, tuple) else item for key, item in data.items()})

    def _results(self, scene: Scene, field: str, conditions: Any) -> Iterator[bool]:
        return (c.test(site.slot.value, site) for c in conditions for site in self._sites(scene, field, c))

    def _sites(self, scene: Scene, field: str, condition: Condition) -> Iterator[Site]:
        for slot in scene.slots(field):
            for item in slot.items() if condition.per_item else [slot]:
                yield Site(scene, field, item, self._past(scene))


def showing(user: User) -> Show:
    """Computes the templates that need only the user, and leaves the others as written."""

    def show(value: Any) -> Any:
        try:
            return templates.render(value, lambda: {"user": user.model_dump(exclude_none=True)})
        except templates.RenderError:
            return value

    return show


def _nobody(site: Site) -> bool:
    """An empty `cc` is an empty list of people, also where the tool takes it as text."""
    return site.slot.value in (None, "") and role(site.field, site.slot.schema) is Role.RECIPIENT


def _past(limit: date | datetime, now: datetime) -> bool:
    if isinstance(limit, datetime):
        return now > limit.replace(tzinfo=limit.tzinfo or now.tzinfo)
    return now.date() > limit


def _reads_history(condition: Condition) -> bool:
    written = str(condition.written())
    return condition.reads_history or (templates.is_template(written) and "ledger." in written)
