"""Everything that a rule may look at while it judges one call."""

import os.path
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from fnmatch import fnmatchcase
from typing import Protocol

from habitus.checkers.fields import NOW, Slot, locate
from habitus.checkers.records import Args, ToolSpec, User


@dataclass(frozen=True)
class Entry:
    """An earlier call that counts: it succeeded, or nobody knows that it did not."""

    tool: str
    args: Args
    at: datetime


class History(Protocol):
    def entries(self, triggers: Sequence[str], since: datetime | None) -> Iterable[Entry]:
        """The calls to matching tools from `since` on, oldest first."""


@dataclass(frozen=True)
class ListedHistory:
    calls: Sequence[Entry] = ()

    def entries(self, triggers: Sequence[str], since: datetime | None) -> Iterable[Entry]:
        return [e for e in self.calls if matches(triggers, e.tool) and (since is None or e.at >= since)]


@dataclass(frozen=True)
class Scene:
    tool: ToolSpec
    args: Args
    user: User
    now: datetime
    """In the user's time zone."""
    history: History = ListedHistory()
    resolve_path: Callable[[str], str] = os.path.normpath

    def with_args(self, args: Args) -> "Scene":
        return replace(self, args=args)

    def slots(self, field: str) -> list[Slot]:
        return [Slot((), self.now.isoformat(), {})] if field == NOW else locate(field, self.args, self.tool)

    def earlier(self, entry: Entry) -> "Scene":
        tool = self.tool if entry.tool == self.tool.name else ToolSpec(name=entry.tool)
        return replace(self, tool=tool, args=entry.args, now=entry.at.astimezone(self.now.tzinfo))


def matches(triggers: Sequence[str], tool: str) -> bool:
    return any(fnmatchcase(tool.lower(), trigger.lower()) for trigger in triggers)
