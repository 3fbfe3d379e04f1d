"""A file of rules: what `habitus rules import` reads, what `export` prints, and what a persona is."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from pydantic import ValidationError

from habitus.checkers.conditions.history import NO_SOURCES
from habitus.checkers.conflicts import find_conflict
from habitus.checkers.documents import Document, first_problem
from habitus.checkers.forms import Form, Text, misplaced, unknown
from habitus.checkers.records import User
from habitus.checkers.rules import Rule

MAX_RULES = 2_000


class _Outline(Form):
    name: Text | None = None
    user: User = User()
    rules: list[Any] = []  # noqa: RUF012

    @classmethod
    def expand(cls, data: Any) -> Any:
        if isinstance(data, dict) and "sources" in data:
            raise misplaced("sources", NO_SOURCES)
        if not isinstance(data, dict) or not data:
            raise ValueError("expected a list under `rules:`, as in `rules: [sms_signoff]`.")
        return data


@dataclass(frozen=True)
class RuleFile:
    name: str | None
    user: User
    rules: tuple[Rule, ...]
    document: Document
    places: Mapping[str, int]

    @classmethod
    def read(cls, document: Document, catalogue: Mapping[str, Rule]) -> "RuleFile":
        outline = document.read(_Outline)
        if len(outline.rules) > MAX_RULES:
            raise document.error(("rules",), f"over the limit of {MAX_RULES:,} rules. Remove some.")
        rules, places = [], {}
        for index, entry in enumerate(outline.rules):
            if entry is None:
                continue
            if isinstance(entry, str) and entry.lower() not in catalogue:
                raise document.error(("rules", index), unknown("catalogue rule", entry, catalogue))
            try:
                rule = catalogue[entry.lower()] if isinstance(entry, str) else Rule.model_validate(entry)
            except ValidationError as error:
                place, message = first_problem(error)
                named = f"in rule {entry['name']}, " if isinstance(entry, dict) and "name" in entry else ""
                raise document.error(("rules", index, *place), named[:120] + message) from None
            if rule.name in places:
                raise document.error(("rules", index), f"two rules are named {rule.name}. Rename one.")
            rules.append(rule)
            places[rule.name] = index
        return cls(outline.name, outline.user, tuple(rules), document, places)

    def refuse_conflicts(self, user: User, stored: Sequence[Rule], now: datetime) -> None:
        """Raise if these rules cannot hold together, or beside the `stored` ones that they do not replace."""
        kept = [rule for rule in stored if rule.name not in self.places]
        if conflict := find_conflict([rule for rule in (*kept, *self.rules) if not rule.lapsed(now)], user):
            places = [self.places[name] for name in conflict.rules if name in self.places]
            old = [name for name in conflict.rules if name not in self.places]
            hint = f" `habitus rules revoke {old[0]}` retires the stored one." if old else ""
            raise self.document.error(("rules", max(places)) if places else ("user",), conflict.message + hint)


def outline(rules: Sequence[Rule], user: User) -> dict[str, Any]:
    profile = user.model_dump(exclude_none=True)
    return ({"user": profile} if profile else {}) | {"rules": [rule.written() for rule in rules]}
