"""`habitus report A B` and `--pair`: one arm beside another, within a run or across two, on the episodes they share."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from habitus.bench.lines import Line
from habitus.bench.report import scores
from habitus.bench.report.groups import studies
from habitus.bench.report.pooling import pooled
from habitus.bench.report.rates import (
    Measure,
    PairedDifference,
    Rate,
    clean_completion,
    completion,
    forgiving_violations,
    paired,
    shared,
    violations,
)
from habitus.bench.report.summary import aligned, plain, provenance
from habitus.bench.report.tables import Table
from habitus.bench.results import Manifest, read_episodes, read_manifest
from habitus.checkers.errors import InputError
from habitus.checkers.forms import unknown

MEASURES: dict[str, Measure] = {
    "violations": violations,
    "forgiving_violations": forgiving_violations,
    "completion": completion,
    "clean_completion": clean_completion,
}
FAMILIES = "all families"


@dataclass(frozen=True)
class ComparedRun:
    folder: Path
    manifest: Manifest
    final: dict[tuple[str, str], Sequence[Line]]
    """The evaluation episodes of each persona and arm, at the arm's last checkpoint."""
    pool: str | None = None
    """The name under which `final` also has all the personas together."""

    @classmethod
    def read(cls, folder: Path) -> "ComparedRun":
        manifest, lines = read_manifest(folder), read_episodes(folder)
        if manifest.method:
            arms = scores.by_arm(manifest, lines)
            return cls(folder, manifest, {(FAMILIES, arm): own for arm, own in arms.items()})
        found = list(studies(manifest, lines))
        if whole := pooled(found):
            found.append(whole)
        final = {(study.persona, arm): group.lines for study in found for arm, group in study.final.items()}
        return cls(folder, manifest, final, whole.persona if whole else None)

    @property
    def arms(self) -> list[str]:
        return list(dict.fromkeys(arm for _, arm in self.final))

    def __str__(self) -> str:
        commit = f", commit {self.manifest.commit}" if self.manifest.commit else ""
        return f"{self.folder}: {provenance(self.manifest)}{commit}"


@dataclass(frozen=True)
class ComparedMeasure:
    persona: str
    arms: tuple[str, str]
    checkpoints: tuple[int, int]
    measure: str
    first: Rate | float
    second: Rate | float
    difference: PairedDifference | None


@dataclass(frozen=True)
class RunComparison:
    first: ComparedRun
    second: ComparedRun
    rows: Sequence[ComparedMeasure]

    @property
    def cautions(self) -> list[str]:
        """What else differs between the runs, and so may be the cause of a difference."""
        ours, theirs = self.first.manifest.studies, self.second.manifest.studies
        changed = [name for name in ours if name in theirs and ours[name].digest != theirs[name].digest]
        return [f"The runs differ in the rules, tasks, feedback or sampling of {name}." for name in changed]

    def as_data(self) -> dict[str, Any]:
        def side(value: Rate | float) -> Any:
            return plain(value) if isinstance(value, Rate) else value

        about = {"experiment", "model", "agent", "data", "size", "version", "commit"}
        runs = [{"folder": str(r.folder)} | r.manifest.model_dump(include=about) for r in (self.first, self.second)]
        rows = [asdict(row) | {"first": side(row.first), "second": side(row.second)} for row in self.rows]
        data = {
            "runs": runs,
            "cautions": self.cautions,
            "differences": [row for row in rows if row["persona"] != self.first.pool],
        }
        together = [row for row in rows if row["persona"] == self.first.pool]
        return data | {"pooled_differences": together} if together else data

    def __str__(self) -> str:
        sections: dict[str, list[list[object]]] = {}
        for row in self.rows:
            first, second = (f"{arm} at checkpoint {n}" for arm, n in zip(row.arms, row.checkpoints, strict=True))
            values = (value if isinstance(value, Rate) else f"{value:.2f}" for value in (row.first, row.second))
            cells: list[object] = [row.measure.replace("_", " "), *values, row.difference or "n/a"]
            sections.setdefault(f"{row.persona}: A is {first}, B is {second}", []).append(cells)
        tables = [Table(title, "", ["", "A", "B", "A minus B"], rows) for title, rows in sections.items()]
        note = "Only episodes that both sides have are counted. Intervals are 95%, and clustered by task or family."
        heading = "\n".join([f"A is {self.first}", f"B is {self.second}", note, *self.cautions])
        return "\n\n".join([heading, *(f"{table.title}\n{aligned(table)}" for table in tables)])


def compare(folder: Path, other: Path | None, pair: tuple[str, str] | None) -> RunComparison:
    """Each arm beside itself in the other run, or else the `pair`."""
    first = ComparedRun.read(folder)
    second = ComparedRun.read(other) if other else first
    for run, arm in zip((first, second), pair or (), strict=False):
        if arm not in run.arms:
            raise InputError(f"--pair: in {run.folder}, {unknown('arm', arm, run.arms)}")
    pairs = [pair] if pair else [(arm, arm) for arm in first.arms if arm in second.arms]
    if not pairs:
        raise InputError(f"{folder} and {other} have evaluated no arm in common. Name one of each: --pair ARM ARM.")
    personas = dict.fromkeys(persona for persona, _ in first.final)
    rows = [row for persona in personas for arms in pairs for row in _rows(first, second, persona, arms)]
    if not rows:
        raise InputError("the two sides share no episode. Run them on the same persona, tasks and seeds.")
    return RunComparison(first, second, rows)


def _rows(first: ComparedRun, second: ComparedRun, persona: str, arms: tuple[str, str]) -> Iterator[ComparedMeasure]:
    ours, theirs = shared(first.final.get((persona, arms[0]), ()), second.final.get((persona, arms[1]), ()))
    if not ours:
        return
    place = persona, arms, (ours[0].checkpoint, theirs[0].checkpoint)
    if first.manifest.method:
        yield ComparedMeasure(*place, "score", scores.score(ours), scores.score(theirs), scores.gain(ours, theirs))
        return
    for name, measure in MEASURES.items():
        yield ComparedMeasure(*place, name, measure(ours), measure(theirs), paired(ours, theirs, measure))
