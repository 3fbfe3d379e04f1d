"""What a method may know of a task, and of one try at it. No check and no score is here."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Protocol

from habitus.agent.loop import Run
from habitus.agent.models.messages import Usage
from habitus.checkers.values import quote
from habitus.harnesses.folder.trees import Tree

SHOWN_STEPS = 12
Watch = Callable[[str], Awaitable[str]]
"""Is told each call as it is made. What it returns is added to the call's result."""


@dataclass(frozen=True, eq=False)
class Attempt:
    harness: Tree
    run: Run
    deliverable: str
    """What it changed, in a form that does not show which harness made it."""
    files: Tree
    notes: tuple[str, ...]
    tokens: Usage

    @property
    def trajectory(self) -> str:
        """Numbered steps, the last of which is the answer."""
        calls = [step(c.tool, c.args, result) for c, result in zip(self.run.calls, self.run.results, strict=True)]
        steps = [*calls[:SHOWN_STEPS], f"Answered: {self.run.answer[:200]}"]
        return "\n".join(f"{number}. {text}" for number, text in enumerate(steps, 1))

    @property
    def steps(self) -> int:
        return min(len(self.run.calls), SHOWN_STEPS) + 1


class Task(Protocol):
    @property
    def request(self) -> str: ...

    @property
    def sources(self) -> str:
        """The material that comes with the request."""

    async def attempt(self, harness: Tree, draw: int, watch: Watch | None = None) -> Attempt:
        """In a fresh copy. Two tries with one `draw` are sampled alike."""


def step(tool: str, args: object, result: str) -> str:
    return f"{tool} {quote(args, 400)} -> {quote(result, 300)}"
