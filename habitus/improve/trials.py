"""One try at a task under a harness folder, by the same loop and pipeline as any other, in a fresh copy.

No real account is connected here. The journal is a throwaway one, and the user's rules hold as they do outside.
"""

import asyncio
import tempfile
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path

from habitus.agent.harness import Harness
from habitus.agent.loop import Agent
from habitus.agent.models.messages import Backend
from habitus.agent.models.model import Model
from habitus.agent.models.steps import signature, without
from habitus.agent.permission import Permission
from habitus.agent.pipeline import Pipeline
from habitus.agent.tools.files import Files
from habitus.agent.tools.toolset import Combined, Result, Toolset
from habitus.checkers.records import Args, ToolSpec, User
from habitus.checkers.rules import Rule
from habitus.checkers.values import quote
from habitus.harnesses.context.memory import stated, worth_stating
from habitus.harnesses.evolution.attempts import Attempt, ScriptRun, Watch, step
from habitus.harnesses.folder import sandbox, trees
from habitus.harnesses.folder.mount import Mount
from habitus.harnesses.folder.trees import Tree
from habitus.home import folders
from habitus.home.gates import users_gate
from habitus.improve.families import FamilyCase
from habitus.improve.faults import fault_in_folder
from habitus.memory_store.store import open_store
from habitus.worlds.engine import Engine, World
from habitus.worlds.seeds import digest, seed_from, today


@dataclass(frozen=True)
class Solver:
    backend: Backend
    temperature: float = 0.3
    max_steps: int = 12
    seed: int = 0
    rules: Sequence[Rule] = ()
    user: User = field(default_factory=User)
    now: datetime = datetime(2026, 1, 5, 12, tzinfo=UTC)
    base: Path = Path()
    """The folder that the copies stand for, by which rules read a path."""
    room: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(4))

    def model(self, *draw: object, backend: Backend | None = None) -> Model:
        return Model(backend or self.backend, self.temperature, seed_from(self.seed, *draw))


@dataclass(frozen=True)
class Trial:
    """A `Task`: what the methods are handed."""

    solver: Solver
    request: str
    files: Tree = field(default_factory=dict)
    world: tuple[Engine, str] | None = None
    _done: dict[str, "asyncio.Future[Attempt]"] = field(default_factory=dict)
    completed: set[Attempt] = field(default_factory=set)
    """By the world's own verdict. It is for `Exam`, and no part of a `Task`."""

    @property
    def solver_is_small(self) -> bool:
        return self.solver.backend.small

    @property
    def runs_scripts(self) -> bool:
        return not self.world and sandbox.available()

    def sources(self, characters: int) -> str:
        return trees.listing(self.files, characters)

    async def tools(self) -> list[str]:
        if self.world:
            async with self._copy() as (toolset, _, _):
                specs = toolset.tools
        else:
            specs = Files.workspace(Path()).toolset().tools
        return [signature(tool.name, without(tool, tool.extras)) for tool in specs]

    async def run_script(self, harness: Tree, script: str, arguments: Sequence[str] = ()) -> ScriptRun:
        outcome = await sandbox.run(harness, script, arguments, self.files)
        return ScriptRun(outcome.failed, outcome.output, trees.diff(self.files, outcome.files))

    async def attempt(self, harness: Tree, draw: int, watch: Watch | None = None) -> Attempt:
        """Arms that need the very same try share it."""
        if watch:
            return await self._attempt(harness, draw, watch)
        key = digest(sorted(harness.items()), draw)
        if key not in self._done or (
            self._done[key].done() and (self._done[key].cancelled() or self._done[key].exception())
        ):
            self._done[key] = asyncio.ensure_future(self._attempt(harness, draw, None))
        return await self._done[key]

    async def _attempt(self, harness: Tree, draw: int, watch: Watch | None) -> Attempt:
        solver, model = self.solver, self.solver.model(self.request, draw)
        async with solver.room, self._copy() as (tools, folder, world):
            mount = Mount(harness, folder)
            toolset = _Watched(Combined([tools, mount.toolset(self.request)]), watch)
            user, now = (world.user, world.now) if world else (solver.user, solver.now)
            told = [note.text for note in stated(worth_stating(solver.rules, self.request, toolset.tools, now), user)]
            with open_store(None) as store:
                store.rules.save([], "import", "", user=user)
                binding = Harness(rules=solver.rules, controls=mount.controls)
                gate = users_gate(
                    store,
                    folders.home(),
                    toolset,
                    Permission(trusting=True, one_task=True),
                    model=model,
                    extra=binding,
                    clock=lambda: now,
                    workspace=solver.base,
                )
                pipeline = Pipeline(gate)
                agent = Agent(model, pipeline, toolset.tools, "try", solver.max_steps)
                run = await mount.run(agent, self.request, told, when=today(now))
                done = [r.call for r in store.journal.of_thread("try") if r.writes and r.call.outcome == "ok"]
            if folder:
                files = trees.read_tree(folder)
                made, fault = trees.diff(self.files, files), fault_in_folder(self.request, done, self.files, files)
            else:
                files = {}
                made = "\n".join(f"{call.tool} {quote(call.args, 600)}" for call in done)
                fault = None if done else "did nothing"
            deliverable = made or f"Nothing changed. Answer: {run.answer}"
            notes = (*mount.notes(self.request), *told)
            attempt = Attempt(harness, run, deliverable, files, notes, model.usage, fault)
            if world and await world.completed():
                self.completed.add(attempt)
        return attempt

    @asynccontextmanager
    async def _copy(self) -> AsyncIterator[tuple[Toolset, Path | None, World | None]]:
        if self.world:
            async with self.world[0].world(self.world[1]) as world:
                yield world.toolset, None, world
            return
        with tempfile.TemporaryDirectory(prefix="habitus-") as folder:
            trees.write_tree(Path(folder), self.files)
            yield Files.workspace(Path(folder), scratch=True).toolset(), Path(folder), None


@dataclass(frozen=True)
class Exam:
    """A trial with its checks. Only the benchmark and the installer hold one."""

    trial: Trial
    case: FamilyCase

    @classmethod
    async def of(cls, case: FamilyCase, beside: Path, solver: Solver, engine: Engine | None) -> "Exam":
        if not case.world:
            return cls(Trial(solver, case.task, case.tree(beside)), case)
        assert engine
        async with engine.world(case.world) as world:
            return cls(Trial(solver, world.instruction, world=(engine, case.world)), case)

    def checks(self, attempt: Attempt) -> list[bool]:
        if self.case.world:
            return [attempt in self.trial.completed]
        return [check.passes(attempt.files, self.trial.files) for check in self.case.checks]

    def score(self, attempt: Attempt) -> float:
        if self.case.world:
            return float(attempt in self.trial.completed)
        return self.case.score(self.trial.files, attempt.files)


@dataclass(frozen=True)
class _Watched:
    inner: Toolset
    watch: Watch | None

    @property
    def tools(self) -> Sequence[ToolSpec]:
        return self.inner.tools

    async def call(self, tool: str, args: Args) -> Result:
        result = await self.inner.call(tool, args)
        said = await self.watch(step(tool, args, result.text)) if self.watch else ""
        return replace(result, text=f"{result.text}\n{said}") if said else result
