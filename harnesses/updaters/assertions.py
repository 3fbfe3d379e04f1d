"""Writes one general statement per complaint and shows none of them: the raw material of the length sweep."""

from collections.abc import Sequence
from contextlib import suppress

from habitus.agent.harness import Harness, Learning
from habitus.agent.models.model import BadOutput
from habitus.agent.models.primers import primer
from habitus.checkers.forms import Frozen
from habitus.checkers.records import Episode, Feedback, ToolSpec


class Assertion(Frozen):
    complaint: str
    text: str


class Collected(Frozen):
    assertions: tuple[Assertion, ...] = ()


class Assertions:
    def initial(self) -> Collected:
        return Collected()

    async def update(self, state: Collected, episode: Episode, feedback: Feedback, env: Learning) -> Collected:
        found = []
        for line in feedback.lines:
            with suppress(BadOutput):
                text = " ".join((await env.model.write(line, 96, primer(__file__, "assertions"))).split())
                found.append(Assertion(complaint=line, text=text.strip('"')))
        return Collected(assertions=(*state.assertions, *found))

    async def recall(self, state: Collected, task: str, tools: Sequence[ToolSpec]) -> Harness:
        return Harness()
