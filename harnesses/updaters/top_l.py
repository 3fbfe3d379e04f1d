"""Top-L: picks the few statements, out of a given bank, that the user's corrections have borne out most."""

from collections.abc import Sequence
from dataclasses import dataclass

from habitus.agent.harness import Harness, Learning, Note
from habitus.checkers.forms import Frozen
from habitus.checkers.records import Episode, Feedback, ToolSpec

PRIOR = (1, 3)


class Beliefs(Frozen):
    corrections: dict[str, int]

    def posterior(self, statement: str) -> float:
        return (PRIOR[0] + self.corrections[statement]) / (sum(PRIOR) + self.corrections[statement])


@dataclass(frozen=True)
class TopL:
    bank: Sequence[str]
    """Ties go to the earlier statement, so shuffle it."""
    size: int = 3

    def initial(self) -> Beliefs:
        return Beliefs(corrections=dict.fromkeys(self.bank, 0))

    async def update(self, state: Beliefs, episode: Episode, feedback: Feedback, env: Learning) -> Beliefs:
        return Beliefs(corrections={text: n + (text in feedback.lines) for text, n in state.corrections.items()})

    async def recall(self, state: Beliefs, task: str, tools: Sequence[ToolSpec]) -> Harness:
        ranked = sorted(self.bank, key=state.posterior, reverse=True)
        return Harness(notes=[Note(text) for text in ranked[: self.size]])
