"""The tree of open questions about a skill, which is all that an issue-guided Educator remembers."""

from dataclasses import dataclass, field
from typing import Literal

Disposition = Literal["changed", "bounded", "rejected"]
OPEN_SHOWN, CLOSED_SHOWN = 3, 2


@dataclass
class Issue:
    id: int
    text: str
    parent: int | None
    state: Literal["open", "changed", "verified", "bounded", "rejected", "silence"] = "open"
    """`changed` is still open: it takes a change and then a passing test to be `verified`."""

    @property
    def is_open(self) -> bool:
        return self.state in ("open", "changed")

    def __str__(self) -> str:
        return f"Issue {self.id}{f' (under {self.parent})' if self.parent else ''}, {self.state}: {self.text[:300]}"


@dataclass
class Issues:
    all: list[Issue] = field(default_factory=list)
    current: Issue | None = None

    def open(self, text: str) -> None:
        """Under the one in hand, if that is still open."""
        parent = self.current.id if self.current and self.current.is_open else None
        self.current = Issue(len(self.all) + 1, text, parent)
        self.all.append(self.current)

    def dispose(self, id: int | None, disposition: Disposition, changed: bool) -> None:
        issue = next((issue for issue in self.all if issue.id == id), self.current)
        if issue and issue.is_open and (changed or disposition != "changed"):
            issue.state, self.current = disposition, issue

    def silence(self) -> None:
        if self.current and self.current.state == "open":
            self.current.state = "silence"

    def examined(self, passed: bool) -> None:
        for issue in (issue for issue in self.all if issue.state == "changed"):
            issue.state = "verified" if passed else "open"
        if not passed and self.current:
            self.current.state = "open"
        elif not passed:
            self.open("A fresh solver fails the practice case.")

    def view(self) -> list[Issue]:
        closed = [issue for issue in self.all if not issue.is_open]
        return [*[issue for issue in self.all if issue.is_open][-OPEN_SHOWN:], *closed[-CLOSED_SHOWN:]]
