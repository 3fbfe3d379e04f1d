"""The naive updater: the model writes the whole memory anew after each complaint."""

from collections.abc import Sequence

from pydantic import BaseModel, Field

from habitus.agent.harness import Harness, Learning, Note
from habitus.agent.models.model import BadOutput
from habitus.agent.models.primers import primer
from habitus.agent.prompts import prompt
from habitus.checkers.forms import Frozen, evolve
from habitus.checkers.records import Episode, Feedback, ToolSpec

MAX_CHARACTERS = 1_200


class Memory(Frozen):
    text: str = ""
    updates: int = 0
    parse_failures: int = 0
    truncations: int = 0


class Rewritten(BaseModel):
    memory: list[str] = Field(max_length=20)


class Rewrite:
    def initial(self) -> Memory:
        return Memory()

    async def update(self, state: Memory, episode: Episode, feedback: Feedback, env: Learning) -> Memory:
        if feedback.accepted:
            return state
        question = prompt(__file__, "rewrite", memory=state.text.splitlines(), feedback=feedback)
        try:
            reply = await env.model.fill(question, Rewritten, primer=primer(__file__, "rewrite"))
        except BadOutput:
            return evolve(state, parse_failures=state.parse_failures + 1)
        text = "\n".join(line.strip() for line in reply.memory)
        truncations = state.truncations + (len(text) > MAX_CHARACTERS)
        return evolve(state, text=text[:MAX_CHARACTERS], updates=state.updates + 1, truncations=truncations)

    async def recall(self, state: Memory, task: str, tools: Sequence[ToolSpec]) -> Harness:
        return Harness(notes=[Note(line) for line in state.text.splitlines() if line])
