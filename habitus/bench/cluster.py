"""`--scheduler`: episodes as Dask tasks. This process keeps the order and the results; a worker only plays a job.

A job is a pure function of its arguments, so Dask may run it again elsewhere when a worker dies. Each worker lays
the schedule out for itself, so a persona, an experiment or an updater in a file must be at the same path there.
"""

import asyncio
import threading
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from typing import Any

from habitus import folders, plugins
from habitus.agent.models.providers import model_name, open_backend
from habitus.bench.budget import Budget
from habitus.bench.lines import Line
from habitus.bench.player import Job, Player
from habitus.bench.results import Manifest
from habitus.bench.schedule import Order, Schedule, Stream, schedule
from habitus.bench.worlds.engine import open_engine
from habitus.checkers.errors import HabitusError, InputError

CONNECT_SECONDS = 15
WORKERS_SECONDS = 120


@dataclass(frozen=True)
class Setup:
    order: Order
    model: str
    manifest: Manifest


@dataclass(frozen=True)
class Cluster:
    client: Any
    setup: Setup
    budget: Budget
    threads: int

    async def play(self, stream: Stream, job: Job) -> Line:
        self.budget.check()
        try:
            line: Line = await self.client.submit(_on_worker, self.setup, job, pure=False)
        except HabitusError:
            raise
        except Exception as error:
            raise HabitusError(f"the cluster failed with {error!r}. Run again to resume.") from error
        self.budget.spent += (line.tokens + line.learner_tokens).total
        return line


@asynccontextmanager
async def open_cluster(address: str, plan: Schedule, model: str, budget: Budget) -> AsyncIterator[Cluster]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError('--scheduler needs an extra. In the checkout, run `pip install ".[cluster]"`.') from None
    async with AsyncExitStack() as stack:
        try:
            client = await stack.enter_async_context(Client(address, asynchronous=True, timeout=CONNECT_SECONDS))
            await client.wait_for_workers(1, WORKERS_SECONDS)
        except (OSError, ValueError) as error:
            raise HabitusError(f"--scheduler {address}: {error}. Check that it runs, and has workers.") from None
        setup = Setup(plan.order, model, plan.manifest(model_name(model)))
        yield Cluster(client, setup, budget, sum((await client.nthreads()).values()))


class _Station:
    """A worker's engine and model, on a loop of their own. They serve one run, and give way to the next."""

    def __init__(self) -> None:
        self.loop, self._stack, self._opening = asyncio.new_event_loop(), AsyncExitStack(), asyncio.Lock()
        self._open: dict[str, tuple[Player, Schedule]] = {}
        threading.Thread(target=self.loop.run_forever, daemon=True).start()

    async def play(self, setup: Setup, job: Job, threads: int) -> Line:
        async with self._opening:
            if repr(setup) not in self._open:
                self._open.clear()
                await self._stack.aclose()
                self._open[repr(setup)] = await self._start(setup, threads)
        player, plan = self._open[repr(setup)]
        stream = next(s for s in plan.streams if (s.persona.name, s.arm.name, s.seed) == job.cell[:3])
        return await player.play(stream, job)

    async def _start(self, setup: Setup, threads: int) -> tuple[Player, Schedule]:
        plugins.load_conditions()
        plan = schedule(*setup.order)
        if plan.manifest(model_name(setup.model)) != setup.manifest:
            raise InputError("a worker reads the experiment differently. Give each the same Habitus and files.")
        engine = await self._stack.enter_async_context(open_engine(folders.cache(), plan.data, threads))
        return Player(engine, await self._stack.enter_async_context(open_backend(setup.model, folders.cache()))), plan


_stations: list[_Station] = []
_starting = threading.Lock()


def _on_worker(setup: Setup, job: Job) -> Line:
    from distributed import get_worker

    with _starting:
        _stations[:] = _stations or [_Station()]
    playing = _stations[0].play(setup, job, get_worker().state.nthreads)
    return asyncio.run_coroutine_threadsafe(playing, _stations[0].loop).result()
