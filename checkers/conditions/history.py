"""Conditions that read the ledger: the earlier calls that the same rule covers."""

import re
from collections import Counter
from datetime import datetime
from decimal import Decimal
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, model_validator

from habitus.checkers import values
from habitus.checkers.conditions.base import Condition, Show, Site, Stage
from habitus.checkers.conditions.general import Scalar
from habitus.checkers.forms import Many, Text, misplaced
from habitus.checkers.scene import Scene
from habitus.checkers.totals import Period, Totals, amount

NO_SOURCES = "live look-ups (`sources` and `in`) are not supported. Remove this to count the journal's calls."


def _amount(limit: Any) -> Any:
    if (values.number(limit) or 0) < 0 or values.number(limit) is None:
        raise ValueError(f"{values.quote(limit)} is not an amount. Write a number such as 250 or 12.50.")
    return limit


class Historic(Condition):
    reads_history, per_item = True, False
    by: Many[Text] = ()
    """Only earlier calls with the same values in these fields count."""

    @classmethod
    def expand(cls, data: Any) -> Any:
        if isinstance(data, dict) and "in" in data:
            raise misplaced("in", NO_SOURCES)
        return super().expand(data)

    def earlier(self, site: Site, per: str | None = None) -> list[Scene]:
        return Totals(site.scene, site.past).alike(self.by, per)

    def earlier_values(self, site: Site, per: str | None = None) -> list[Any]:
        found = (slot.value for scene in self.earlier(site, per) for slot in scene.slots(site.field))
        return [value for value in found if value is not None]

    def scope(self, per: str | None = None) -> str:
        period = "" if per is None else f" per {per}" if per.isalpha() else f" in any {per}"
        return period + (f" for each {' and '.join(self.by)}" if self.by else "")


class TotalAtMost(Historic):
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
        return (values.number(self.limit) or 0) - Totals(site.scene, site.past).total(site.field, self.by, self.per)


class CountAtMost(Historic):
    key, shorthand = "count_at_most", "limit"
    limit: int = Field(ge=0)
    per: Period | None = None

    def test(self, value: Any, site: Site) -> bool:
        return len(self.earlier(site, self.per)) < self.limit

    def describe(self, show: Show) -> str:
        return f"be used at most {self.limit} time{'s' * (self.limit != 1)}{self.scope(self.per)}"


class GapAtLeast(Historic):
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
        own, *others = (values.moment(v, site.scene.now.tzinfo) for v in [value, *self.earlier_values(site)])
        if not isinstance(own, datetime):
            return own is not None
        times = (other.timestamp() for other in others if isinstance(other, datetime))
        return all(abs(own.timestamp() - time) >= self.gap * 60 for time in times)

    def describe(self, show: Show) -> str:
        length = " and ".join(f"{n} {unit}" for unit in ("days", "hours", "minutes") if (n := getattr(self, unit)))
        return f"be at least {length} from every other{self.scope()}"


class NextIn(Historic):
    """The value follows the last one used: in a `cycle`, or in a numbered `sequence` given by its last member."""

    key, stage = "next_in", Stage.FILL
    cycle: Many[Scalar] = ()
    sequence: Text | None = None

    @classmethod
    def expand(cls, data: Any) -> Any:
        if isinstance(data, list | str | int):
            return {"cycle" if isinstance(data, list) else "sequence": data}
        return super().expand(data)

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if bool(self.cycle) == bool(_numbered(self.sequence)):
            raise ValueError("give either a cycle, as in [Sam, Ana], or the last number used, as in INV-0041.")
        return self

    def test(self, value: Any, site: Site) -> bool:
        return values.same(value, self._next(site))

    def describe(self, show: Show) -> str:
        order = f"cycle {values.quote(self.cycle)}" if self.cycle else f"sequence after {self.sequence}"
        return f"be the next in the {order}{self.scope()}"

    def detail(self, value: Any, site: Site) -> str:
        return f"The next is {values.quote(self._next(site))}."

    def repair(self, value: Any, site: Site) -> Any:
        return site.slot.typed(self._next(site))

    def _next(self, site: Site) -> Any:
        used = self.earlier_values(site)
        if start := _numbered(self.sequence):
            members = (match for value in used if (match := _numbered(value)))
            numbers = [int(m[2]) for m in (start, *members) if (m[1], m[3]) == (start[1], start[3])]
            return f"{start[1]}{max(numbers) + 1:0{len(start[2])}}{start[3]}"
        cycle = [site.render(member) for member in self.cycle]
        turns = [turn for value in used for turn, member in enumerate(cycle) if values.same(value, member)]
        return cycle[(turns[-1] + 1) % len(cycle) if turns else 0]


def _numbered(value: Any) -> re.Match[str] | None:
    return re.fullmatch(r"(.*?)([0-9]{1,18})([^0-9]*)", values.text(value)[:200])


class Usual(Historic):
    """The value is the habit: the one used most, and at least `evidence` times. With no habit, any passes."""

    key, stage = "usual", Stage.FILL
    evidence: int = Field(3, ge=1)
    per: Period | None = None

    def test(self, value: Any, site: Site) -> bool:
        habit = self._habit(site)
        return habit is None or values.identity(value) == values.identity(habit)

    def describe(self, show: Show) -> str:
        return f"be the usual one{self.scope()}"

    def detail(self, value: Any, site: Site) -> str:
        return f"That is {values.quote(self._habit(site))}."

    def repair(self, value: Any, site: Site) -> Any:
        return self._habit(site)

    def _habit(self, site: Site) -> Any:
        used = self.earlier_values(site, self.per)
        (first, count), (_, second) = [*Counter(map(values.identity, used)).most_common(2), (0, 0), (0, 0)][:2]
        if count < self.evidence or count == second:
            return None
        return next(value for value in used if values.identity(value) == first)
