"""Runs a plan. A line is one refined task, one learned skill or one held-out case, and is never run again."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import Any

from habitus.agent.concurrency import together
from habitus.agent.models.messages import Backend, Usage
from habitus.bench.lines import Cell, Line
from habitus.bench.methods.plan import Plan
from habitus.bench.recorder import Recorder, tried
from habitus.bench.worlds.engine import Engine
from habitus.harnesses.evolution.attempts import Attempt
from habitus.harnesses.evolution.refine import search
from habitus.harnesses.evolution.refine.library import Experience
from habitus.harnesses.evolution.socratic import course
from habitus.harnesses.folder.layout import mounted
from habitus.harnesses.folder.trees import as_text, from_text
from habitus.improve import methods
from habitus.improve.families import Case, Family
from habitus.improve.trials import Exam, Solver

Facts = dict[str, Any]


@dataclass
class Runner:
    plan: Plan
    engine: Engine | None
    backend: Backend
    teacher: Backend
    recorder: Recorder
    jobs: int
    _exams: dict[tuple[str, int], Exam] = field(default_factory=dict)

    async def run(self) -> None:
        self._room, streams = asyncio.Semaphore(self.jobs), asyncio.Semaphore(self.jobs)

        async def in_turn(work: Callable[..., Awaitable[None]], *arguments: Any) -> None:
            async with streams:
                await work(*arguments)

        pairs = [(arm, seed) for seed in range(self.plan.grid.seeds) for arm in self.plan.arms]
        if self.plan.experiment.method == "refine":
            await together(in_turn(self._refining, *pair) for pair in pairs)
        else:
            await together(in_turn(self._learning, *family, *pair) for family in self.plan.families for pair in pairs)

    async def _refining(self, arm: str, seed: int) -> None:
        """The tasks go in order, because the library carries over. Every seed but 0 shuffles them."""
        method, library = self.plan.arms[arm], list[Experience]()
        assert isinstance(method, search.Method)
        tasks = [(*pair, at) for family, at in self.plan.families for pair in self.plan.held_out(family, arm, seed)]
        if seed:
            Random(seed).shuffle(tasks)

        async def refine(exam: Exam) -> Facts:
            refined = await methods.refine(exam.trial, {}, method, self.teacher, library)
            found = refined.search
            return _of(exam, refined.chosen) | {
                "tokens": sum((attempt.tokens for attempt in found.attempts), Usage()),
                "attempts": len(found.attempts),
                "edits": found.edits,
                "regret": max(map(exam.score, found.pool)) - exam.score(refined.chosen),
                "teacher_tokens": refined.editor_tokens,
                "state": refined.experience and refined.experience.model_dump(mode="json"),
            }

        for cell, case, at in tasks:
            if state := (await self._line(cell, case, at, refine)).state:
                library.append(Experience.model_validate(state))

    async def _learning(self, family: Family, at: Path, arm: str, seed: int) -> None:
        method = self.plan.arms[arm]
        assert isinstance(method, course.Method)

        async def learn(anchor: Exam) -> Facts:
            taught = await methods.learn(family.brief, anchor, method, self.teacher)
            return {
                "status": "ok",
                "instruction": anchor.trial.request,
                "score": taught.scores[-1],
                "completed": taught.scores[-1] == 1,
                "reviews": taught.reviews,
                "learner_tokens": taught.student_tokens,
                "teacher_tokens": taught.educator.usage,
                "state": {"package": as_text(taught.package), "scores": taught.scores, "events": taught.events},
            }

        cell = self.plan.course(family, arm, seed)
        state = (await self._line(cell, family.anchor, at, learn)).state if cell else {"package": {}}
        harness = mounted(family.name, from_text(state["package"])) if state else {}

        async def solve(exam: Exam) -> Facts:
            return _of(exam, await exam.trial.attempt(harness, 0))

        held_out = self.plan.held_out(family, arm, seed) if state else ()
        await together(self._line(cell, case, at, solve) for cell, case in held_out)

    async def _line(self, cell: Cell, case: Case, at: Path, work: Callable[[Exam], Awaitable[Facts]]) -> Line:
        if cell.id in self.recorder.lines:
            return self.recorder.lines[cell.id]

        async def play() -> Line:
            if (key := (cell.task, cell.seed)) not in self._exams:
                grid = self.plan.grid
                solver = Solver(self.backend, grid.temperature, grid.max_steps, cell.seed, room=self._room)
                self._exams.setdefault(key, await Exam.of(case, at, solver, self.engine))
            return Line(**cell._asdict(), id=cell.id, model=self.backend.name, **await work(self._exams[key]))

        return self.recorder.keep(await tried(cell, self.backend.name, play))


def _of(exam: Exam, attempt: Attempt) -> Facts:
    checks = exam.checks(attempt)
    return {
        "status": attempt.run.status,
        "instruction": exam.trial.request,
        "notes": attempt.notes,
        "trace": attempt.run.calls,
        "answer": attempt.run.answer,
        "tokens": attempt.tokens,
        "verdicts": {f"check {number}": "pass" if passed else "violation" for number, passed in enumerate(checks, 1)},
        "score": exam.score(attempt),
        "completed": all(checks),
    }
