"""Plays one line of a plan: a refined task, a learned skill or a held-out case. Any machine can, from the job alone."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from habitus.agent.models.messages import Backend, Usage
from habitus.bench.lines import Candidate, Cell, Comparison, Line
from habitus.bench.methods.plan import MethodPlan
from habitus.bench.recorder import tried
from habitus.harnesses.evolution.attempts import Attempt
from habitus.harnesses.evolution.refine import search
from habitus.harnesses.evolution.refine.library import Experience
from habitus.harnesses.evolution.socratic import course
from habitus.harnesses.folder.layout import mounted
from habitus.harnesses.folder.trees import as_text, from_text
from habitus.improve import methods
from habitus.improve.families import Family, FamilyCase
from habitus.improve.trials import Exam, Solver
from habitus.worlds.engine import Engine

Facts = dict[str, Any]


@dataclass(frozen=True)
class MethodJob:
    cell: Cell
    case: FamilyCase
    library: Sequence[Experience] = ()
    """What refining the stream's earlier tasks left."""
    package: Mapping[str, str] = field(default_factory=dict)
    """The skill that a held-out case is solved with."""


class MethodPlayer:
    def __init__(self, plan: MethodPlan, engine: Engine | None, backend: Backend, teacher: Backend, jobs: int) -> None:
        self._plan, self._engine, self._backend, self._teacher = plan, engine, backend, teacher
        self._room, self._exams = asyncio.Semaphore(jobs), dict[tuple[str, int], Exam]()

    async def play(self, job: MethodJob) -> Line:
        return await tried(job.cell, self._backend.name, lambda: self._play(job))

    async def _play(self, job: MethodJob) -> Line:
        cell, method = job.cell, self._plan.arms[job.cell.arm]
        family, at = next(pair for pair in self._plan.families if pair[0].name == cell.persona)
        exam = await self._exam(job, at)
        if isinstance(method, search.RefineMethod):
            facts = await self._refine(exam, method, job.library)
        elif cell.phase == "train":
            facts = await self._learn(exam, method, family)
        else:
            facts = _of(exam, await exam.trial.attempt(mounted(family.name, from_text(job.package)), 0))
        return Line(**cell._asdict(), id=cell.id, model=self._backend.name, **facts)

    async def _exam(self, job: MethodJob, at: Path) -> Exam:
        """One for each case and seed, so that the arms share the tries that they have in common."""
        if (key := (job.cell.task, job.cell.seed)) not in self._exams:
            grid = self._plan.grid
            solver = Solver(self._backend, grid.temperature, grid.max_steps, job.cell.seed, room=self._room)
            self._exams.setdefault(key, await Exam.of(job.case, at, solver, self._engine))
        return self._exams[key]

    async def _refine(self, exam: Exam, method: search.RefineMethod, library: Sequence[Experience]) -> Facts:
        refined = await methods.refine(exam.trial, {}, method, self._teacher, library)
        found = refined.search
        places = {attempt.deliverable: place for place, attempt in reversed(list(enumerate(found.attempts)))}
        return _of(exam, refined.chosen) | {
            "tokens": sum((attempt.tokens for attempt in found.attempts), Usage()),
            "attempts": len(found.attempts),
            "edits": found.edits,
            "regret": max(map(exam.score, found.attempts)) - exam.score(refined.chosen),
            "candidates": [
                _candidate(attempt, origin, exam.score(attempt), chosen=attempt is refined.chosen)
                for attempt, origin in found.origins.items()
            ],
            "comparisons": [
                Comparison(a=places[a], b=places[b], **choice.model_dump())
                for (a, b), choice in found.selector.choices.items()
            ],
            "teacher_tokens": refined.editor_tokens,
            "state": refined.experience and refined.experience.model_dump(mode="json"),
        }

    async def _learn(self, anchor: Exam, method: course.SocraticMethod, family: Family) -> Facts:
        taught = await methods.learn(family.brief, anchor, method, self._teacher)
        candidates = []
        for number, (practice, package) in enumerate(zip(taught.practice, taught.packages, strict=True)):
            exam = await anchor.trial.attempt(mounted(family.name, package), 0)  # It has been made, and is looked up.
            candidates.append(_candidate(practice, "practice"))
            candidates.append(_candidate(exam, "exam", anchor.score(exam), chosen=number == taught.best_round))
        return {
            "status": "ok",
            "instruction": anchor.trial.request,
            "score": max(taught.scores),
            "completed": max(taught.scores) == 1,
            "candidates": candidates,
            "reviews": taught.reviews,
            "lessons_in_practice": taught.lessons_in_practice,
            "learner_tokens": taught.student_tokens,
            "teacher_tokens": taught.educator.usage,
            "state": {"package": as_text(taught.package), "scores": taught.scores, "events": taught.events},
        }


def _candidate(attempt: Attempt, origin: str, score: float | None = None, chosen: bool = False) -> Candidate:
    return Candidate(
        origin=origin,
        harness=as_text(attempt.harness),
        trace=attempt.run.calls,
        results=attempt.run.results,
        deliverable=attempt.deliverable,
        score=score,
        fault=attempt.fault,
        chosen=chosen,
    )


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
