"""Lends out AppWorld worlds, each fresh, from a pool of worker processes."""

import asyncio
import json
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from habitus.agent.interrupts import interruptible
from habitus.agent.tools.appworld import AppWorldToolset
from habitus.bench.worlds import install
from habitus.checkers.errors import HabitusError
from habitus.checkers.records import Args, User

Data = Literal["bundled", "official"]
TIMEOUT_SECONDS = 300
LOADS_PER_WORKER = 200
"""A worker grows by about 1.3 MB with every world."""


class EngineError(HabitusError):
    """The engine failed. It says nothing about the agent."""


class Worker:
    def __init__(self, process: asyncio.subprocess.Process) -> None:
        self.process = process
        self.loads = 0
        self.failed = False

    async def send(self, method: str, *arguments: Any) -> Any:
        assert self.process.stdin and self.process.stdout
        was_failed, self.failed = self.failed, True  # until an answer comes
        try:
            async with asyncio.timeout(TIMEOUT_SECONDS):  # kept on this side: time is frozen in the worker
                self.process.stdin.write(json.dumps([method, *arguments]).encode() + b"\n")
                await self.process.stdin.drain()
                reply = json.loads(await self.process.stdout.readline())
        except (OSError, ValueError) as error:
            raise EngineError(f"the AppWorld engine stopped answering during `{method}`") from error
        if "error" in reply:
            raise EngineError(f"the AppWorld engine failed during `{method}`: {reply['error']}")
        self.failed = was_failed
        return reply["result"]

    async def stop(self) -> None:
        with suppress(ProcessLookupError):
            self.process.kill()
        await self.process.communicate()


@dataclass(frozen=True)
class World:
    instruction: str
    user: User
    now: datetime
    toolset: AppWorldToolset
    card_names: dict[str, str]
    prior_totals: dict[str, float]
    worker: Worker

    async def completed(self) -> bool:
        """The task's own verdict on the world as it stands."""
        if self.worker.failed:
            raise EngineError("the AppWorld engine failed during a call")
        return bool(await self.worker.send("evaluate"))


class Engine:
    def __init__(self, python: Path, root: Path, data: Data, scratch: Path, workers: int) -> None:
        self.root, self.data = root, data
        self._python, self._scratch = python, scratch
        self._idle: list[Worker] = []
        self._room = asyncio.Semaphore(workers)
        self._docs: list[dict[str, Any]] = []

    @asynccontextmanager
    async def world(self, task: str) -> AsyncIterator[World]:
        async with self._room:
            worker = self._idle.pop() if self._idle else await self._start()
            try:
                yield await self._load(worker, task)
            finally:
                if worker.failed or worker.loads >= LOADS_PER_WORKER:
                    await worker.stop()
                else:
                    self._idle.append(worker)

    async def close(self) -> None:
        while self._idle:
            await self._idle.pop().stop()

    async def _load(self, worker: Worker, task: str) -> World:
        worker.loads += 1
        facts = await worker.send("load", task)
        self._docs = self._docs or await worker.send("docs")

        async def request(app: str, api: str, args: Args) -> tuple[int, Any]:
            status, body = await worker.send("call", app, api, args)
            return status, body

        user, now = User(**facts["user"]), datetime.fromisoformat(facts["now"]).replace(tzinfo=UTC)
        toolset = AppWorldToolset(self._docs, user, request, everyday=self.data == "bundled")
        return World(facts["instruction"], user, now, toolset, facts["card_names"], facts["prior_totals"], worker)

    async def _start(self) -> Worker:
        process = await asyncio.create_subprocess_exec(
            *(self._python, "-I", install.SCRIPTS / "worker.py", tempfile.mkdtemp(dir=self._scratch)),
            cwd=self.root,
            env=install.engine_environment(),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.DEVNULL,  # the engine's libraries warn in every episode
            limit=2**26,
            start_new_session=True,  # Ctrl-C is for Habitus, which then stops its workers
        )
        return Worker(process)


@asynccontextmanager
async def open_engine(cache: Path, data: Data = "bundled", workers: int = 1) -> AsyncIterator[Engine]:
    with interruptible():
        root = install.official_root() if data == "official" else install.bundled_root(cache)
        python = install.engine_python(cache)
    with tempfile.TemporaryDirectory(prefix="habitus-") as scratch:
        engine = Engine(python, root, data, Path(scratch), workers)
        try:
            yield engine
        finally:
            await engine.close()
