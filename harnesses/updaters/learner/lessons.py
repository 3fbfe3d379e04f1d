"""What the learner is given, and what it gives back."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import PlainSerializer

from habitus.checkers import roles
from habitus.checkers.forms import Frozen
from habitus.checkers.records import Call, ToolSpec, User
from habitus.checkers.roles import Role
from habitus.checkers.rules import Rule
from habitus.checkers.scene import Verdict, matches
from habitus.checkers.sources import Source

StoredRule = Annotated[Rule, PlainSerializer(lambda rule: rule.written())]
Operation = Literal["add", "advise", "again", "replace", "narrow", "waive", "revoke", "undo"]


class Trial(Frozen):
    """A call that a rule was tried on before it was adopted."""

    tool: str
    value: Any
    """The argument that the rule is about, or all of them."""
    said: Literal["complained", "accepted", "nothing"]
    passes: bool


class Evidence(Frozen):
    words: tuple[str, ...] = ()
    """Each time that the user asked for it."""
    trials: tuple[Trial, ...] = ()
    runners_up: tuple[StoredRule, ...] = ()
    kinds: tuple[str, ...] = ()
    """How the words were read, and before that how they were misread."""


class Belief(Frozen):
    rule: StoredRule
    evidence: Evidence = Evidence()


@dataclass(frozen=True)
class Situation:
    """All that the learner may see. There is no tool's result in it, so nothing that one says can teach."""

    user: User
    now: datetime
    tools: Sequence[ToolSpec]
    beliefs: Sequence[Belief] = ()
    task: str = ""
    calls: Sequence[Call] = ()
    """The writes of the last task."""
    complaint: bool = False
    """The words are known to object to one of those calls."""
    verdicts: Callable[[str], Sequence[Verdict]] = lambda tool: ()
    people: Callable[[], Collection[str]] = tuple
    """The addresses and numbers that have been written to."""
    previous: Mapping[str, Belief | None] = field(default_factory=dict)
    """How the rules that the latest change touched stood before it."""
    sources: Mapping[str, Source] = field(default_factory=dict)

    @property
    def rules(self) -> list[Rule]:
        return [belief.rule for belief in self.beliefs if not belief.rule.lapsed(self.now)]


@dataclass(frozen=True)
class Change:
    operation: Operation
    before: Belief | None
    after: Belief | None

    @property
    def name(self) -> str:
        return next(belief.rule.name for belief in (self.after, self.before) if belief)

    def risk(self, tools: Sequence[ToolSpec]) -> str | None:
        """Why only an explicit confirmation may keep it."""
        if self.operation == "again":
            return None
        if self.before or not self.after:
            return "it replaces a rule" if self.operation == "replace" else "it loosens a rule"
        rule = self.after.rule
        covered = (tool for tool in tools if matches(rule.trigger, tool.name))
        weighty = {name for tool in covered for name in roles.arguments(tool, Role.RECIPIENT, Role.AMOUNT)}
        alters = rule.on_violation == "repair" and weighty & set(rule.field)
        return "it could change who receives something, or how much" if alters else None


@dataclass(frozen=True)
class Lesson:
    words: str
    """The user's own part of the message."""
    changes: tuple[Change, ...] = ()
    question: str | None = None
    """What is still open, if the user could not be asked or did not settle it."""
    wishes: tuple[str, ...] = ()
    """How the words were read, such as `ending` or `thanks`."""
    pasted: bool = False
    foreign: bool = False
    blames: bool = False
    """Whether the words speak of something that was done wrong."""

    @property
    def is_repeat(self) -> bool:
        """It only adds to the evidence for rules in force."""
        return all(change.operation == "again" for change in self.changes)

    def risk(self, tools: Sequence[ToolSpec]) -> str | None:
        risks = [change.risk(tools) for change in self.changes]
        return next(filter(None, risks), "the message holds pasted text" if self.pasted else None)


def applied(beliefs: Sequence[Belief], changes: Sequence[Change]) -> tuple[Belief, ...]:
    held: dict[str, Belief | None] = {belief.rule.name: belief for belief in beliefs}
    for change in changes:
        held[change.name] = change.after
    return tuple(belief for belief in held.values() if belief)
