"""Conditions that read the ledger: the earlier calls that the same rule covers."""

import re
from datetime import date, datetime
from decimal import Decimal
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, model_validator

from habitus.checkers import values
from habitus.checkers.conditions.base import Condition, Show, Site
from habitus.checkers.conditions.general import Scalar
from habitus.checkers.forms import Many, Text
from habitus.checkers.records import Args
from habitus.checkers.scene import Scene
from habitus.checkers.sources import Item
from habitus.checkers.totals import Period, Totals, amount, same_period


def _amount(limit: Any) -> Any:
    if (values.number(limit) or 0) < 0 or values.number(limit) is None:
        raise ValueError(f"{values.quote(limit)} is not an amount. Write a number such as 250 or 12.50.")
    return limit


class Historic(Condition):
    reads_history, per_item = True, False
    by: Many[Text] = ()
    """Only earlier calls with the same values in these fields count."""

    def earlier(self, site: Site, per: str | None = None) -> list[Scene]:
        return Totals(site.scene, site.past).alike(self.by, per)

    def earlier_values(self, site: Site, per: str | None = None) -> list[Any]:
        found = (slot.value for scene in self.earlier(site, per) for slot in scene.slots(site.field))
        return [value for value in found if value is not None]

    def scope(self, per: str | None = None) -> str:
        period = "" if per is None else f" per {per}" if per.isalpha() else f" in any {per}"
        return period + (f" for each {' and '.join(self.by)}" if self.by else "")


class Sourced(Historic):
    """With `in`, it reads what a live look-up found instead of the journal."""

    source: Text | None = Field(None, alias="in")

    def found(self, site: Site) -> list[Item]:
        """The items that count, leaving out all-day ones and the one that this call changes."""
        scene, items = site.scene, site.scene.facts.items[self.source or ""]

        def group(args: Args) -> list[object]:
            return [values.identity(slot.value) for field in self.by for slot in scene.with_args(args).slots(field)]

        timed = (item for item in items if isinstance(item.at, datetime) and not _is_changed(item, scene))
        return [item for item in timed if group(item.data) == group(scene.args)]

    def found_in_period(self, site: Site, per: str | None) -> list[Item]:
        """The period is that of the time in the field, if it holds one, and otherwise the present one."""
        own = values.moment(site.slot.value, site.scene.now.tzinfo)
        own = own if isinstance(own, datetime) else site.scene.now
        return [i for i in self.found(site) if isinstance(i.at, datetime) and same_period(per, own, i.at)]

    def scope(self, per: str | None = None) -> str:
        return (f" in {self.source}" if self.source else "") + super().scope(per)


def _is_changed(item: Item, scene: Scene) -> bool:
    ids = (value for name, value in scene.args.items() if re.search(r"(^|_)u?id$|Id$", name))
    return item.id is not None and item.id in map(values.text, ids)


class TotalAtMost(Sourced):
    key, shorthand = "total_at_most", "limit"
    limit: Annotated[Scalar, AfterValidator(_amount)]
    per: Period | None = None

    def test(self, value: Any, site: Site) -> bool:
        readable = all(values.number(item.value) is not None for item in site.slot.items())
        return readable and amount(site.scene, site.field) <= self._left(site)

    def describe(self, show: Show) -> str:
        return f"total at most {self.limit}{self.scope(self.per)}"

    def detail(self, value: Any, site: Site) -> str:
        return f"{max(self._left(site), 0)} is left."

    def _left(self, site: Site) -> Decimal:
        limit = values.number(self.limit) or Decimal(0)
        if not self.source:
            return limit - Totals(site.scene, site.past).total(site.field, self.by, self.per)
        items = self.found_in_period(site, self.per)
        return limit - sum(amount(site.scene.with_args(item.data), site.field) for item in items)


class CountAtMost(Sourced):
    key, shorthand = "count_at_most", "limit"
    limit: int = Field(ge=0)
    per: Period | None = None

    def test(self, value: Any, site: Site) -> bool:
        if not self.source:
            return Totals(site.scene, site.past).count(self.by, self.per) < self.limit
        all_day = type(values.moment(value, site.scene.now.tzinfo)) is date
        return all_day or len(self.found_in_period(site, self.per)) < self.limit

    def describe(self, show: Show) -> str:
        return f"be used at most {self.limit} time{'s' * (self.limit != 1)}{self.scope(self.per)}"


class GapAtLeast(Sourced):
    key = "gap_at_least"
    minutes: int = Field(0, ge=0)
    hours: int = Field(0, ge=0)
    days: int = Field(0, ge=0)

    @model_validator(mode="after")
    def _has_length(self) -> Self:
        if not self.gap:
            raise ValueError("say how long, as in {minutes: 30}.")
        return self

    @property
    def gap(self) -> int:
        return self.minutes + 60 * (self.hours + 24 * self.days)

    def test(self, value: Any, site: Site) -> bool:
        own = values.moment(value, site.scene.now.tzinfo)
        return not self._too_near(own, site) if isinstance(own, datetime) else own is not None

    def detail(self, value: Any, site: Site) -> str:
        own = values.moment(value, site.scene.now.tzinfo)
        near = self._too_near(own, site)[:3] if isinstance(own, datetime) else []
        return " ".join(f"There is one from {start:%Y-%m-%d %H:%M} to {end:%H:%M}." for start, end in near)

    def _too_near(self, own: datetime, site: Site) -> list[tuple[datetime, datetime]]:
        start, end = own.timestamp(), own.timestamp() + _seconds_long(own, site.scene, self.source)
        if self.source:
            spans: list[tuple[Any, Any]] = [(item.at, item.end) for item in self.found(site)]
        else:
            spans = [(at, at) for at in (values.moment(value, own.tzinfo) for value in self.earlier_values(site))]
        timed = ((a, b) for a, b in spans if isinstance(a, datetime) and isinstance(b, datetime))
        return [(a, b) for a, b in timed if max(a.timestamp() - end, start - b.timestamp()) < self.gap * 60]

    def describe(self, show: Show) -> str:
        length = " and ".join(
            f"{n} {unit[: -1 if n == 1 else None]}"
            for unit in ("days", "hours", "minutes")
            if (n := getattr(self, unit))
        )
        return f"be at least {length} from every other{self.scope()}"


def _seconds_long(start: datetime, scene: Scene, source: str | None) -> float:
    """How long the thing that a call makes lasts: by its end, its minutes, or the item that it moves."""
    if not source:
        return 0
    for name in scene.tool.parameters.get("properties", scene.args):
        value = scene.slots(name)[0].value
        if name.lower().startswith("end") and isinstance(end := values.moment(value, start.tzinfo), datetime):
            return end.timestamp() - start.timestamp()
        if re.search(r"(?i)^duration|^minutes$", name) and (minutes := values.number(value)):
            return float(minutes) * 60
    moved = (item for item in scene.facts.items[source] if _is_changed(item, scene))
    return next(((item.end - item.at).total_seconds() for item in moved if type(item.at) is type(item.end)), 0)
