"""Picks one of a task's tries, with no answer key. A try keeps its place until another has clearly beaten it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from pydantic import BaseModel

from habitus.agent.concurrency import together
from habitus.agent.models.model import BadOutput, Model
from habitus.agent.models.primers import primer
from habitus.agent.prompts import prompt
from habitus.harnesses.evolution.attempts import Attempt, Task, portion

REPLY_TOKENS = 600


class Choice(BaseModel):
    reason: str
    better: Literal["A", "B", "neither"]


@dataclass
class Selector:
    """It sees two deliverables at a time, and nothing of where they came from."""

    model: Callable[[int], Model]
    task: Task
    choices: dict[tuple[str, str], Choice] = field(default_factory=dict)
    """What it said of each pair of deliverables, in the order in which they were shown."""

    async def select(self, pool: Sequence[Attempt]) -> Attempt:
        """The first sound try is the incumbent, and a challenger takes its place by winning in both orders.

        If every try has a fault, they are compared all the same: a request may be a question, which changes nothing.
        """
        sound = [attempt for attempt in pool if not attempt.fault]
        harmless = [attempt for attempt in pool if attempt.fault == "did nothing"]
        incumbent, *challengers = sound or harmless or pool
        seen = {incumbent.deliverable}
        for challenger in challengers:
            if challenger.deliverable not in seen and await self._beats(challenger, incumbent):
                incumbent = challenger
            seen.add(challenger.deliverable)
        return incumbent

    async def _beats(self, challenger: Attempt, incumbent: Attempt) -> bool:
        orders = [(incumbent.deliverable, challenger.deliverable), (challenger.deliverable, incumbent.deliverable)]
        choices = await together(self._compare(*order) for order in orders)
        self.choices.update(zip(orders, choices, strict=True))  # They are kept as asked, whichever reply came first.
        return [choice.better for choice in choices] == ["B", "A"]

    async def _compare(self, a: str, b: str) -> Choice:
        if (a, b) in self.choices:
            return self.choices[a, b]
        model = self.model(0)
        question = prompt(__file__, "selector", task=self.task, portion=portion(model), a=a, b=b)
        try:
            return await model.fill(question, Choice, REPLY_TOKENS, primer(__file__, "selector"))
        except BadOutput as error:
            return Choice(reason=str(error), better="neither")
