"""A run's folder: `run.json` says what is being measured, and `episodes.jsonl` grows a line at a time."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import ValidationError

from habitus.bench.lines import POOL, Line
from habitus.checkers.errors import InputError
from habitus.checkers.forms import Frozen, evolve
from habitus.files import read_lines

EPISODES, MANIFEST = "episodes.jsonl", "run.json"


class RuleFacts(Frozen):
    name: str
    withheld: bool
    """Whether instance feedback leaves out what would pass."""
    custom: bool
    flips: bool = False
    beyond: bool = False
    """Whether it is outside what the learner's vocabulary can express."""


class StudyFacts(Frozen):
    rules: tuple[RuleFacts, ...]
    flips_after: int | None = None
    digest: str
    """Of the persona's rules and of everything else that must not change while a run is resumed."""


class Manifest(Frozen):
    experiment: str
    title: str
    size: str
    data: str
    model: str
    studies: dict[str, StudyFacts]
    arms: dict[str, str]
    """What each arm gets that the others do not, if anything."""
    planned: int
    method: str | None = None
    """`refine` or `skill`, for a run on task families."""


class Results:
    def __init__(self, path: Path, lines: list[Line]) -> None:
        self._path = path
        self.lines = {line.id: line for line in lines}

    def add(self, line: Line) -> None:
        with self._path.open("ab") as file:
            file.write(_encode(line))
            file.flush()
            os.fsync(file.fileno())
        self.lines[line.id] = line


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Makes the folder, and keeps other runs out of it."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"--out: {folder} is a file. Name a folder.")
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / ".lock").acquire(timeout=0)
    except Timeout:
        raise InputError(f"another run is writing to {folder}. Wait for it, or choose another --out.") from None
    with lock:
        yield


@contextmanager
def open_results(folder: Path, manifest: Manifest) -> Iterator[Results]:
    """Start a run in `folder`, or take up the one that is there. Arms and seeds may be added to it."""
    with locked(folder):
        path = folder / EPISODES
        if (folder / MANIFEST).exists():
            manifest = _continued(read_manifest(folder), manifest, folder)
        elif path.exists():
            raise InputError(f"{path} exists, but {MANIFEST} beside it does not. Choose another --out.")
        _replace(folder / MANIFEST, manifest.model_dump_json(indent=1, exclude_none=True).encode() + b"\n")
        lines = _worth_keeping(read_episodes(folder)) if path.exists() else []
        _replace(path, b"".join(map(_encode, lines)))
        yield Results(path, lines)


def read_manifest(folder: Path) -> Manifest:
    try:
        return Manifest.model_validate_json((folder / MANIFEST).read_bytes())
    except (OSError, ValidationError):
        raise InputError(f"{folder} holds no readable {MANIFEST}. Name a folder that `habitus bench` wrote.") from None


def read_episodes(folder: Path) -> list[Line]:
    """The finished episodes. A last line that a crash cut short is not one."""
    return list({line.id: line for line in read_lines(folder / EPISODES, Line, whole_only=True)}.values())


def _continued(old: Manifest, new: Manifest, folder: Path) -> Manifest:
    for field in ("experiment", "size", "data", "model", "studies"):
        if getattr(old, field) != getattr(new, field):
            what = "other rules, tasks or settings" if field == "studies" else f"the {field} {getattr(old, field)}"
            raise InputError(f"{folder} holds a run with {what}. Choose another --out, or repeat that run's options.")
    arms = new.arms if old.arms.keys() <= new.arms.keys() else old.arms | new.arms
    return evolve(new, arms=arms, planned=max(old.planned, new.planned))


def _worth_keeping(lines: list[Line]) -> list[Line]:
    """Failed episodes are tried again, except training episodes that later ones have gone on without."""
    finished = [line for line in lines if line.status != "infra_error"]

    def passed_over(failed: Line) -> bool:
        study = (line for line in finished if line.persona == failed.persona)
        return failed.phase == "train" and any(
            ((line.arm, line.seed) == (failed.arm, failed.seed) and line.checkpoint > failed.checkpoint)
            or (failed.arm == POOL and line.phase == "eval")
            for line in study
        )

    return [line for line in lines if line.status != "infra_error" or passed_over(line)]


def _encode(line: Line) -> bytes:
    return line.model_dump_json(exclude_none=True).encode() + b"\n"


def _replace(path: Path, content: bytes) -> None:
    with (partial := path.with_suffix(".partial")).open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    partial.replace(path)
