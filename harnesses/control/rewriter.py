"""The argument rewriter: mends a call in code, which a small model cannot be trusted to do on request."""

from collections.abc import Sequence
from dataclasses import dataclass

from habitus.agent.harness import Control
from habitus.checkers.conditions import Stage
from habitus.checkers.enforcement import Repair, repair
from habitus.checkers.rules import Rule
from habitus.checkers.scene import Scene


@dataclass(frozen=True)
class Rewriter(Control):
    rules: Sequence[Rule]

    async def repair(self, scene: Scene, stage: Stage) -> Repair:
        return repair(self.rules, scene, [stage])
