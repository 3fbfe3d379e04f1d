"""A run's progress and time left: a bar at a terminal, and a line an episode in a log."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

from habitus.bench.lines import Line
from habitus.cli.terminal import warn


@contextmanager
def episode_progress(done: int, total: int) -> Iterator[Callable[[Line], None]]:
    console, started, count = Console(stderr=True), time.monotonic(), 0
    columns = (BarColumn(), MofNCompleteColumn(), TextColumn("{task.description}", markup=False))
    with Progress(*columns, console=console, disable=not console.is_terminal) as bar:
        task = bar.add_task("", total=total, completed=done)

        def advance(line: Line) -> None:
            nonlocal count
            count += 1
            left = timedelta(seconds=round((time.monotonic() - started) / count * max(total - done - count, 0)))
            bar.update(task, advance=1, description=f"{line.arm}, {left} left")
            if not console.is_terminal:
                warn(f"{done + count}/{total} {line.id} {line.status}, {left} left")

        yield advance
