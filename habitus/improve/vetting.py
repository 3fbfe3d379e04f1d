"""Decides whether a finished skill is fit to install, by tries with it and without it."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from habitus.harnesses.folder.trees import Tree
from habitus.improve.trials import Exam

ANCHOR_TRIES = 2
HELD_OUT_CASES = 5


@dataclass(frozen=True)
class Comparison:
    """Mean scores over the same tries."""

    with_skill: float
    without: float

    @property
    def is_no_worse(self) -> bool:
        return self.with_skill >= self.without


@dataclass(frozen=True)
class Vetting:
    anchor: Comparison
    held_out: Comparison | None = None
    """None if the family has no such case, or if the anchor has decided already."""

    @property
    def is_passed(self) -> bool:
        return self.anchor.is_no_worse and (self.held_out is None or self.held_out.is_no_worse)


async def vet(harness: Tree, anchor: Exam, held_out: Sequence[Exam]) -> Vetting:
    """A skill that names the anchor's own values passes there, so only other cases can show its harm."""
    on_anchor = await _compare(harness, [(anchor, draw) for draw in range(ANCHOR_TRIES)])
    if not (on_anchor.is_no_worse and held_out):
        return Vetting(on_anchor)
    return Vetting(on_anchor, await _compare(harness, [(exam, 0) for exam in held_out]))


async def _compare(harness: Tree, tries: Sequence[tuple[Exam, int]]) -> Comparison:
    async def mean_score(under: Tree) -> float:
        return fmean([exam.score(await exam.trial.attempt(under, draw)) for exam, draw in tries])

    return Comparison(with_skill=await mean_score(harness), without=await mean_score({}))
