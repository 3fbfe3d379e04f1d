"""Runs a schedule. A finished line is never run again, so stopping at any moment loses only what was under way."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable

from habitus.agent.concurrency import together
from habitus.bench.lines import POOL, Line
from habitus.bench.player import Job
from habitus.bench.pool import Pool, gather
from habitus.bench.recorder import Recorder
from habitus.bench.schedule import Schedule, Stream


class Runner:
    def __init__(self, play: Callable[[Job], Awaitable[Line]], recorder: Recorder, jobs: int) -> None:
        self._play, self._recorder, self._jobs = play, recorder, jobs
        self._streams, self._episodes = asyncio.Semaphore(jobs), asyncio.Semaphore(jobs)

    async def run(self, schedule: Schedule) -> None:
        await together(self._stream(stream, {}) for stream in schedule.streams if stream.arm.name == POOL)
        lines = self._recorder.lines  # with the pool's seeds from an earlier, larger run in this folder
        collected = [line for id in sorted(lines) if f"/{POOL}/" in id and (line := lines[id]).arm == POOL]
        pools = {
            name: gather(line for line in collected if line.persona == name) for name in {c.persona for c in collected}
        }
        rest = (stream for stream in schedule.streams if stream.arm.name != POOL)
        await together(self._stream(stream, pools.get(stream.persona.name, {})) for stream in rest)

    async def _stream(self, stream: Stream, pool: Pool) -> None:
        async with self._streams:
            if stream.arm.updater is None:
                cells = (cell for checkpoint in stream.checkpoints for cell in stream.evaluation(checkpoint))
                await self._evaluate(Job(cell, pool) for cell in cells)
                return
            trained, position, tries = list[Line](), 0, 0
            for index in range(stream.training_episodes + 1):
                if index in stream.checkpoints:
                    await self._evaluate(Job(cell, pool, trained[-1:]) for cell in stream.evaluation(index))
                if index == stream.training_episodes:
                    break
                job = Job(stream.training(index, position), pool, tuple(trained))
                line = self._recorder.lines.get(job.cell.id) or await self._line(job)
                trained += [line] if line.feedback else []
                tries += 1
                if tries == stream.arm.tries or not line.feedback or line.feedback.accepted:
                    position, tries = position + 1, 0

    async def _evaluate(self, jobs: Iterable[Job]) -> None:
        left = (job for job in jobs if job.cell.id not in self._recorder.lines)

        async def work() -> None:
            for job in left:
                await self._line(job)

        await together(work() for _ in range(self._jobs))

    async def _line(self, job: Job) -> Line:
        async with self._episodes:
            return self._recorder.keep(await self._play(job))
