"""`score` and `report` on ten times the paper's 3,240 episodes, beside 3,240. Starting Python is left out."""

import io
import shutil
from contextlib import redirect_stdout
from functools import partial
from itertools import count, islice
from pathlib import Path

from benchmarks.measuring import Figure, compare
from habitus.bench.report.write import write_report
from habitus.bench.results import EPISODES, MANIFEST, read_episodes
from habitus.checkers.forms import evolve
from habitus.cli.score import score

PAPER = 3_240
RUN = Path(__file__).parents[1] / "results" / "q3"


def _enlarged(folder: Path, episodes: int) -> Path:
    """The committed Q3 run, again and again under further seeds."""
    lines = read_episodes(RUN)
    copies = (evolve(line, seed=seed, id=f"{seed}/{line.id}") for seed in count() for line in lines)
    folder.mkdir()
    shutil.copy(RUN / MANIFEST, folder)
    with (folder / EPISODES).open("w", encoding="utf-8") as file:
        file.writelines(f"{line.model_dump_json(exclude_none=True)}\n" for line in islice(copies, episodes))
    return folder


async def _score(folder: Path) -> None:
    with redirect_stdout(io.StringIO()):
        score(folder / EPISODES, Path("q3"))


async def _report(folder: Path) -> None:
    write_report(folder)


async def measure(folder: Path) -> list[Figure]:
    large, small = _enlarged(folder / "large", 10 * PAPER), _enlarged(folder / "small", PAPER)
    return [
        Figure(f"Time to {name} {10 * PAPER:,} episodes", *await compare(partial(work, large), partial(work, small), 1))
        for name, work in (("score", _score), ("report", _report))
    ]
