"""Runs a schedule. A finished line is never run again, so stopping at any moment loses only what was under way."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field
from random import Random
from typing import Any

from habitus.agent.harness import Learning, Updater
from habitus.agent.logs import log
from habitus.agent.models.messages import Backend, ModelError
from habitus.agent.models.model import BadOutput, Model
from habitus.bench.arms import Situation
from habitus.bench.episodes import brief_for, play
from habitus.bench.judging import recording
from habitus.bench.lines import POOL, Cell, Exchange, Line
from habitus.bench.pool import Pool, gather
from habitus.bench.results import Results
from habitus.bench.rollouts import Brief, Rollouts, seed_from
from habitus.bench.schedule import Schedule, Stream
from habitus.bench.worlds.engine import Engine, EngineError
from habitus.checkers.errors import HabitusError
from habitus.checkers.forms import evolve
from habitus.checkers.records import Episode, Feedback
from habitus.personas import user
from habitus.plugins import blaming

TRIES = 2
MAX_FAILURES_IN_A_ROW = 5


@dataclass
class Learner:
    """An updater's progress along one stream. Its state is held as saved, so a resumed run is the same run."""

    updater: Updater[Any]
    saved: dict[str, Any] | None = None
    history: list[tuple[Episode, Feedback]] = field(default_factory=list)
    asked: list[Exchange] = field(default_factory=list)

    def state(self) -> Any:
        """A copy of its own for each caller, which is what keeps a frozen updater frozen."""
        initial = self.updater.initial()
        return initial if self.saved is None else initial.model_validate(deepcopy(self.saved))


class Runner:
    def __init__(
        self, engine: Engine, backend: Backend, results: Results, jobs: int, on_line: Callable[[Line], None]
    ) -> None:
        self._backend, self._results, self._on_line = backend, results, on_line
        self._rollouts = Rollouts(engine, backend, results.lines.values())
        self._streams, self._episodes = asyncio.Semaphore(jobs), asyncio.Semaphore(jobs)
        self._failures = 0

    async def run(self, schedule: Schedule) -> None:
        await _together(self._stream(stream, {}) for stream in schedule.streams if stream.arm.name == POOL)
        collected = sorted((line for line in self._results.lines.values() if line.arm == POOL), key=lambda c: c.id)
        pools = {
            name: gather(line for line in collected if line.persona == name) for name in {c.persona for c in collected}
        }
        rest = (stream for stream in schedule.streams if stream.arm.name != POOL)
        await _together(self._stream(stream, pools.get(stream.persona.name, {})) for stream in rest)

    async def _stream(self, stream: Stream, pool: Pool) -> None:
        async with self._streams:
            if stream.arm.updater is None:
                cells = (cell for checkpoint in stream.checkpoints for cell in stream.evaluation(checkpoint))
                await _together(self._line(stream, cell, pool, None) for cell in cells)
                return
            learner, position, tries = Learner(stream.arm.updater(stream.seed)), 0, 0
            for index in range(stream.training_episodes + 1):
                if index in stream.checkpoints:
                    await _together(self._line(stream, cell, pool, learner) for cell in stream.evaluation(index))
                if index == stream.training_episodes:
                    break
                line = await self._line(stream, stream.training(index, position), pool, learner)
                if line.feedback:
                    learner.saved = line.state
                    learner.asked += line.questions
                    learner.history.append((_episode(await self._rollouts.brief(line.task), line), line.feedback))
                tries += 1
                if tries == stream.arm.tries or not line.feedback or line.feedback.accepted:
                    position, tries = position + 1, 0

    async def _line(self, stream: Stream, cell: Cell, pool: Pool, learner: Learner | None) -> Line:
        if cell.id in self._results.lines:
            return self._results.lines[cell.id]
        async with self._episodes:
            for _ in range(TRIES):
                try:
                    line = await self._play(stream, cell, pool, learner)
                    break
                except (ModelError, EngineError) as error:
                    log.info("episode_failed", id=cell.id, error=str(error))
                    line = Line(
                        **cell._asdict(),
                        id=cell.id,
                        model=self._backend.name,
                        status="infra_error",
                        error=str(error),
                    )
        self._results.add(line)
        self._on_line(line)
        self._failures = self._failures + 1 if line.status == "infra_error" else 0
        if self._failures >= MAX_FAILURES_IN_A_ROW:
            raise HabitusError(
                f"stopped after {self._failures} failed episodes in a row: {line.error}. Run again to resume."
            )
        return line

    async def _play(self, stream: Stream, cell: Cell, pool: Pool, learner: Learner | None) -> Line:
        brief = await brief_for(self._rollouts, stream, cell.task)
        harness = stream.arm.given(
            Situation(stream.persona_for(cell.phase, cell.checkpoint), brief, cell.seed, cell.checkpoint, pool)
        )
        if learner:
            with blaming(stream.arm.name):
                harness += await learner.updater.recall(learner.state(), brief.instruction, brief.tools)
        line = await play(self._rollouts, stream, cell, brief, harness, self._backend.name)
        return await self._learn(stream, line, brief, learner) if learner and cell.phase == "train" else line

    async def _learn(self, stream: Stream, line: Line, brief: Brief, learner: Learner) -> Line:
        persona, tier = stream.persona_for(line.phase, line.checkpoint), stream.arm.feedback or stream.feedback
        complaints, asked = user.complaints(persona, recording(brief, line.trace), tier), list[Exchange]()

        async def ask(question: str) -> str:
            rule, text = user.answer(persona, brief.user, complaints, question) or (None, "")
            fresh = rule is not None and all(rule != earlier.rule for earlier in (*learner.asked, *asked))
            asked.append(Exchange(question=question, answer=text, rule=rule) if fresh else Exchange(question=question))
            return asked[-1].answer

        seed, feedback = seed_from("learning", line.seed, line.checkpoint), user.as_feedback(complaints)
        model = Model(self._backend, stream.grid.temperature, seed)
        env = Learning(model, tuple(learner.history), Random(seed), ask if stream.arm.asks else None)
        with blaming(stream.arm.name):
            state = learner.state()
            with suppress(BadOutput):  # a reply that cannot be used changes nothing
                state = await learner.updater.update(learner.state(), _episode(brief, line), feedback, env)
            saved = state.model_dump(mode="json", by_alias=True)
        said = {"feedback": feedback, "complaints": complaints, "questions": tuple(asked)}
        return evolve(line, **said, state=saved, learner_tokens=model.usage)


def _episode(brief: Brief, line: Line) -> Episode:
    return Episode(
        task=brief.instruction, user=brief.user, now=brief.now, tools=brief.tools, calls=line.trace
    ).model_copy(deep=True)


async def _together(jobs: Iterable[Awaitable[object]]) -> None:
    """Runs them all. The first failure cancels the rest and is raised as it is."""
    tasks = [asyncio.ensure_future(job) for job in jobs]
    try:
        await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
