"""Conditions that work out the one right value from the past: the next of a series, or the habit."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

from pydantic import Field, model_validator

from habitus.checkers import values
from habitus.checkers.conditions.base import Show, Site, Stage
from habitus.checkers.conditions.general import Scalar
from habitus.checkers.conditions.history import Historic
from habitus.checkers.forms import Many, Text
from habitus.checkers.scene import Verdict
from habitus.checkers.totals import Period

DECAY = 0.8
"""How much each verdict discounts those before it, so that a few contrary ones outweigh a habit of any age."""
EVIDENCE = 3


class NextIn(Historic):
    """The value follows the last one used: in a `cycle`, or in a numbered `sequence` given by its last member."""

    key, stage = "next_in", Stage.FILL
    cycle: Many[Scalar] = ()
    sequence: Text | None = None
    within: bool = False
    """Whether the member is part of a longer text, such as a file's name. A text with no member then passes."""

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
        if not self.within:
            return values.same(value, self._next(site))
        member = self._member(value, site)
        return member is None or member.casefold() == values.text(self._next(site)).casefold()

    def describe(self, show: Show) -> str:
        order = (
            f"cycle {values.quote(list(map(show, self.cycle)))}" if self.cycle else f"sequence after {self.sequence}"
        )
        return f"{'name' if self.within else 'be'} the next in the {order}{self.scope()}"

    def detail(self, value: Any, site: Site) -> str:
        return f"The next is {values.quote(self._next(site))}."

    def repair(self, value: Any, site: Site) -> Any:
        if self.within and (member := self._member(value, site)):
            return values.text(value).replace(member, values.text(self._next(site)))
        return site.slot.typed(self._next(site))

    def _member(self, value: Any, site: Site) -> str | None:
        """The member that a longer text holds."""
        if start := _numbered(self.sequence):
            patterns = [re.compile(f"{re.escape(start[1])}[0-9]{{1,18}}{re.escape(start[3])}")]
        else:
            patterns = [values.whole(values.text(site.render(member))) for member in self.cycle]
        return next((match[0] for pattern in patterns if (match := pattern.search(values.text(value)))), None)

    def _next(self, site: Site) -> Any:
        used = [self._member(value, site) if self.within else value for value in self.earlier_values(site)]
        if start := _numbered(self.sequence):
            members = (match for value in used if (match := _numbered(value)))
            numbers = [int(m[2]) for m in (start, *members) if (m[1], m[3]) == (start[1], start[3])]
            return f"{start[1]}{max(numbers) + 1:0{len(start[2])}}{start[3]}"
        cycle = [site.render(member) for member in self.cycle]
        turns = [turn for value in used for turn, member in enumerate(cycle) if values.same(value, member)]
        return cycle[(turns[-1] + 1) % len(cycle) if turns else 0]


def _numbered(value: Any) -> re.Match[str] | None:
    return re.fullmatch(r"(.*?)([0-9]{1,18})([^0-9]*)", values.text(value)[:200])


@dataclass
class Tally:
    """The user's verdicts on one value."""

    value: Any = None
    accepted: int = 0
    refused: int = 0
    weight: float = 0
    """Acceptances less refusals, the recent ones counting most."""

    def __str__(self) -> str:
        return f"{values.quote(self.value)}: accepted {self.accepted}, refused {self.refused}"


def tallies(verdicts: Iterable[Verdict], field: str) -> list[Tally]:
    """The values that the user has judged in `field`, the best first."""
    found = defaultdict[object, Tally](Tally)
    for verdict in verdicts:
        if verdict.field in (None, field) and (value := verdict.args.get(field)) is not None:
            for other in found.values():
                other.weight *= DECAY
            tally = found[values.identity(value)]
            tally.value = value
            tally.accepted += verdict.accepted
            tally.refused += not verdict.accepted
            tally.weight += 1 if verdict.accepted else -1
    return sorted(found.values(), key=lambda tally: -tally.weight)


def favourite(verdicts: Iterable[Verdict], field: str, evidence: int = EVIDENCE) -> Any:
    """The value that the user's verdicts favour, or None until it has been accepted `evidence` times."""
    return next((t.value for t in tallies(verdicts, field)[:1] if t.weight > 0 and t.accepted >= evidence), None)


class Usual(Historic):
    """The value is the habit: the one used most, and at least `evidence` times. With no habit, any passes."""

    key, stage = "usual", Stage.FILL
    evidence: int = Field(EVIDENCE, ge=1)
    per: Period | None = None
    accepted: bool = False
    """Count what the user accepted and refused, instead of what ran. Only this can follow a change of habit."""

    def test(self, value: Any, site: Site) -> bool:
        habit = self._habit(site)
        return habit is None or values.identity(value) == values.identity(habit)

    def describe(self, show: Show) -> str:
        return (
            f"be the one that you usually accept{self.scope()}" if self.accepted else f"be the usual one{self.scope()}"
        )

    def detail(self, value: Any, site: Site) -> str:
        return f"That is {values.quote(self._habit(site))}."

    def repair(self, value: Any, site: Site) -> Any:
        return self._habit(site)

    def _habit(self, site: Site) -> Any:
        if self.accepted:
            scene, verdicts = site.scene, site.scene.history.verdicts([site.scene.tool.name])
            alike = (v for v in verdicts if all(values.same(v.args.get(key), scene.args.get(key)) for key in self.by))
            return favourite(alike, site.field, self.evidence)
        used = self.earlier_values(site, self.per)
        (first, count), (_, second) = [*Counter(map(values.identity, used)).most_common(2), (0, 0), (0, 0)][:2]
        if count < self.evidence or count == second:
            return None
        return next(value for value in used if values.identity(value) == first)
