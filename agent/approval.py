"""What the user is asked about a call, and what they may answer."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Literal

from habitus.agent.prompts import as_json
from habitus.checkers.records import Args, redact
from habitus.checkers.values import differences

Choice = Literal["yes", "no", "edit", "conversation", "once"]


@dataclass(frozen=True)
class Question:
    """May this call run? With no `reasons`, it is asked only because the call is a write."""

    tool: str
    proposed: Args
    args: Args
    reasons: tuple[str, ...]
    choices: tuple[Choice, ...] = ("yes", "no", "edit")
    recipients: tuple[str, ...] = ()
    """Whom an answer for the whole conversation would cover."""

    @property
    def blocked(self) -> bool:
        """Whether a rule rejects the call, so that only a one-time waiver lets it through."""
        return "once" in self.choices

    def shown(self) -> str:
        """The exact arguments, what the rules changed, and why it is asked."""
        changes = differences(redact(self.proposed), redact(self.args))
        changed = [f"Your rules changed {change}" for change in changes]
        return "\n  ".join([f"{self.tool} {as_json(redact(self.args))}", *changed, *self.reasons])


@dataclass(frozen=True)
class Answer:
    """What a person said. It counts as their verdict on the call."""

    choice: Choice
    args: Args | None = None
    """For an edit: the arguments as the user wants them."""


Approver = Callable[[Question], Awaitable[Answer | bool | None]]
"""A plain True or False decides without being anyone's verdict, and never waives a rule. None: nobody is there."""


async def approve_writes(question: Question) -> bool | None:
    """Lets ordinary writes through, and never answers for a rule."""
    return None if question.reasons else True
