"""What a method may know of a task, and of one try at it. No check and no score is here."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from habitus.agent.loop import Run
from habitus.agent.models.messages import Usage
from habitus.agent.models.model import Model
from habitus.checkers.values import quote
from habitus.harnesses.folder.trees import Tree

SHOWN_STEPS = 12
Watch = Callable[[str], Awaitable[str]]
"""Is told each call as it is made. What it returns is added to the call's result."""
Fault = Literal["did nothing", "destroyed its own output"]


@dataclass(frozen=True, eq=False)
class Attempt:
    harness: Tree
    run: Run
    deliverable: str
    """What it changed, in a form that does not show which harness made it."""
    files: Tree
    notes: tuple[str, ...]
    tokens: Usage
    fault: Fault | None = None
    """What code can see to be wrong with it, without knowing the right result."""

    @property
    def trajectory(self) -> str:
        """Numbered steps, the last of which is the answer."""
        calls = [step(c.tool, c.args, result) for c, result in zip(self.run.calls, self.run.results, strict=True)]
        steps = [*calls[:SHOWN_STEPS], f"Answered: {self.run.answer[:200]}"]
        return "\n".join(f"{number}. {text}" for number, text in enumerate(steps, 1))

    @property
    def steps(self) -> int:
        return min(len(self.run.calls), SHOWN_STEPS) + 1


@dataclass(frozen=True)
class ScriptRun:
    """A script's run on a copy of the task's files, with no agent."""

    failed: bool
    output: str
    """What it printed. After a failure, that ends with the traceback."""
    changes: str


class Task(Protocol):
    @property
    def request(self) -> str: ...

    @property
    def solver_is_small(self) -> bool: ...

    @property
    def runs_scripts(self) -> bool: ...

    def sources(self, characters: int) -> str:
        """The material that comes with the request."""

    async def tools(self) -> Sequence[str]:
        """A line for each tool that the agent has without a harness."""

    async def attempt(self, harness: Tree, draw: int, watch: Watch | None = None) -> Attempt:
        """In a fresh copy. Two tries with one `draw` are sampled alike."""

    async def run_script(self, harness: Tree, script: str, arguments: Sequence[str] = ()) -> ScriptRun: ...


def step(tool: str, args: object, result: str) -> str:
    return f"{tool} {quote(args, 400)} -> {quote(result, 300)}"


def portion(model: Model) -> int:
    """How many characters of any one thing, such as a task's files or a deliverable, the model is shown."""
    return min(model.room // 10, 20_000)
