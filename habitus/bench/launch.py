"""Opens a run's folder, models and engine, and runs what is left of its plan."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from habitus.agent.models.providers import model_name, open_backend
from habitus.bench.budget import Budget, Metered
from habitus.bench.lines import Line
from habitus.bench.methods.plan import Plan
from habitus.bench.methods.runner import Runner as MethodRunner
from habitus.bench.player import Player
from habitus.bench.recorder import Recorder
from habitus.bench.results import open_results
from habitus.bench.runner import Runner
from habitus.bench.schedule import Schedule
from habitus.bench.worlds.engine import open_engine
from habitus.improve.opening import open_parts

Progress = Callable[[int, int], AbstractContextManager[Callable[[Line], None]]]


@dataclass(frozen=True)
class Launch:
    cache: Path
    model: str
    teacher: str | None
    jobs: int
    max_tokens: int | None
    scheduler: str | None

    async def run(self, plan: Plan | Schedule, out: Path, progress: Progress) -> None:
        manifest, budget = plan.manifest(model_name(self.model)), Budget(self.max_tokens)
        with open_results(out, manifest) as results:
            if (done := sum(cell.id in results for cell in plan.cells())) == manifest.planned:
                return
            if isinstance(plan, Plan):
                parts = open_parts(self.cache, self.model, self.teacher, self.jobs * plan.needs_the_engine)
                async with parts as (solver, teacher, engine):
                    with progress(done, manifest.planned) as advance:
                        models = Metered(solver, budget), Metered(teacher, budget)
                        await MethodRunner(plan, engine, *models, Recorder(results, advance), self.jobs).run()
            elif self.scheduler:
                from habitus.bench.cluster import open_cluster

                async with open_cluster(self.scheduler, plan, self.model, budget) as cluster:
                    with progress(done, manifest.planned) as advance:
                        jobs = max(self.jobs, cluster.threads)
                        await Runner(cluster.play, Recorder(results, advance), jobs).run(plan)
            else:
                async with (
                    open_engine(self.cache, plan.data, self.jobs) as worlds,
                    open_backend(self.model, self.cache) as backend,
                ):
                    with progress(done, manifest.planned) as advance:
                        player = Player(worlds, Metered(backend, budget), results.rollout)
                        await Runner(player.play, Recorder(results, advance), self.jobs).run(plan)
