"""Sums and counts over earlier calls, by the user's calendar."""

import hashlib
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from typing import Annotated

from pydantic import AfterValidator

from habitus.checkers import values
from habitus.checkers.forms import AnyCase
from habitus.checkers.scene import Entry, Scene, Tally


def period_start(per: str | None, now: datetime) -> datetime | None:
    """When the period that holds `now` began. A week starts on Monday; `7d` and `12h` are rolling."""
    if per is None:
        return None
    day = now.replace(hour=0, minute=0, second=0, microsecond=0, fold=0)
    starts = {
        "day": day,
        "week": day - timedelta(day.weekday()),
        "month": day.replace(day=1),
        "year": day.replace(month=1, day=1),
    }
    if per in starts:
        return starts[per]
    if rolling := re.fullmatch(r"([1-9]\d{0,3}) ?([dh])", per):
        return now.astimezone(UTC) - timedelta(hours=int(rolling[1]) * (24 if rolling[2] == "d" else 1))
    raise ValueError(f"unknown period '{per}'. Use day, week, month, year, or a rolling one such as 7d.")


def same_period(per: str | None, one: datetime, other: datetime) -> bool:
    """Whether `other` counts in the period of `one`. A calendar period also holds what comes later in it."""
    start = period_start(per, one)
    if per is None or start is None:
        return True
    return period_start(per, other) == start if per.isalpha() else start <= other <= one


def _known_period(per: str) -> str:
    period_start(per, datetime(2000, 1, 1, tzinfo=UTC))
    return per


Period = Annotated[AnyCase[str], AfterValidator(_known_period)]


@dataclass(frozen=True)
class Past:
    """The earlier calls that one rule covers."""

    scene: Scene
    triggers: Sequence[str]
    concerns: Callable[[Scene], bool]
    scope: object
    """All of the rule that `concerns` depends on."""

    def __call__(self, since: datetime | None) -> list[Scene]:
        return list(filter(self.concerns, map(self.scene.earlier, self.scene.history.entries(self.triggers, since))))

    def tally(self, field: str | None, by: str | Sequence[str], per: str | None) -> Tally:
        scene = self.scene

        def measure(entry: Entry) -> tuple[str, Decimal] | None:
            earlier = scene.earlier(entry)
            return (
                (_party(earlier, by), amount(earlier, field) if field else Decimal(0))
                if self.concerns(earlier)
                else None
            )

        known = (self.scope, field, by, per, scene.tool.name, scene.tool.parameters, scene.user, str(scene.now.tzinfo))
        key = hashlib.sha256(repr(known).encode()).hexdigest()
        return scene.history.tally(self.triggers, period_start(per, scene.now), _party(scene, by), measure, key)


@dataclass(frozen=True)
class Totals:
    """The `ledger` of templates. Its figures leave out the call being judged."""

    _scene: Scene
    _past: Past

    def total(self, field: str, by: str | Sequence[str] = (), per: str | None = None) -> Decimal:
        return self._past.tally(field, by, per).total

    def count(self, by: str | Sequence[str] = (), per: str | None = None) -> int:
        return self._past.tally(None, by, per).calls

    def alike(self, by: str | Sequence[str] = (), per: str | None = None) -> list[Scene]:
        """The earlier calls of this period that share this call's values in the fields `by`."""
        own = _party(self._scene, by)
        return [scene for scene in self._past(period_start(per, self._scene.now)) if _party(scene, by) == own]


def _party(scene: Scene, by: str | Sequence[str]) -> str:
    def spelt(identity: object) -> str:
        if isinstance(identity, frozenset):
            return str(sorted(map(spelt, identity)))
        return str(identity.as_integer_ratio()) if isinstance(identity, Decimal) else repr(identity)

    fields = [by] if isinstance(by, str) else by
    return " ".join(spelt(values.identity(slot.value)) for field in fields for slot in scene.slots(field))


def amount(scene: Scene, field: str) -> Decimal:
    """What a call adds to a total. A negative amount adds nothing, so it cannot make room in a budget."""
    found = (values.number(item.value) for slot in scene.slots(field) for item in slot.items())
    return sum((number for number in found if number and number > 0), Decimal(0))
