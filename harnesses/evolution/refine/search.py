"""Spends a budget of k on one task: 4k rollouts and 3k edits, in width or in depth."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from pydantic import Field

from habitus.agent.concurrency import together
from habitus.checkers.forms import AnyCase, Form
from habitus.harnesses.evolution.attempts import Attempt
from habitus.harnesses.evolution.refine.edits import HarnessEdit, applied
from habitus.harnesses.evolution.refine.improver import Improver, ProbeRun, Scope, adopted
from habitus.harnesses.evolution.refine.selector import Selector
from habitus.harnesses.folder.trees import Tree

Origin = Literal["base", "composer"] | Scope


class RefineMethod(Form):
    recursion: AnyCase[Literal["parallel", "sequential", "best_of_n", "none"]] = "parallel"
    """`best_of_n` spends the same 4k rollouts on the base harness, and `none` makes one."""
    k: int = Field(1, ge=1, le=20)
    early_stop: bool = True
    """A harness that is unchanged is not run again, and a step that changes nothing is the last."""
    library: bool = True
    scoped: bool = True
    composer: bool = True


@dataclass
class Search:
    improver: Improver
    selector: Selector
    method: RefineMethod
    origins: dict[Attempt, Origin] = field(default_factory=dict)
    """Every try, in the order in which it challenges the incumbent, and who wrote its harness."""
    edits: int = 0
    """How often an editor or a composer was called on."""
    probes: list[ProbeRun] = field(default_factory=list)
    decisions: list[tuple[HarnessEdit, str]] = field(default_factory=list)

    @property
    def attempts(self) -> list[Attempt]:
        return list(self.origins)

    async def run(self, harness: Tree) -> Attempt:
        """Any try can be chosen. The paper's pool has only the composed ones, so there adapting cannot be declined."""
        recursion, k = self.method.recursion, self.method.k
        count = {"none": 1, "best_of_n": 4 * k}.get(recursion, k)
        bases = await together(self.improver.task.attempt(harness, draw) for draw in range(count))
        self._record(bases, "base")
        if recursion == "parallel":
            pairs = await together(self._propose(base, draw) for draw, base in enumerate(bases))
            for pair in pairs:
                self._record_probes(pair)
            composed = await together(self._compose(base, self.probes, draw) for draw, base in enumerate(bases))
            self._record(composed, "composer")
        elif recursion == "sequential":
            await self._deepen(bases[0])
        return await self.selector.select(self.attempts)

    async def _deepen(self, current: Attempt) -> None:
        for draw in range(self.method.k):
            probes = await self._propose(current, draw)
            self._record_probes(probes)
            successor = await self._compose(current, probes, draw)
            self._record([successor], "composer")
            if self.method.early_stop and successor.harness == current.harness:
                return
            current = successor

    async def _propose(self, reference: Attempt, draw: int) -> list[ProbeRun]:
        async def probe(scope: Scope, editor: int) -> ProbeRun:
            self.edits += 1
            edits = await self.improver.edit(scope, reference, self.probes, 2 * draw + editor)
            return ProbeRun(edits, await self._try(reference, edits, draw), reference)

        return await together(probe(scope, editor) for editor, scope in enumerate(self._scopes))

    async def _compose(self, reference: Attempt, probes: Sequence[ProbeRun], draw: int) -> Attempt:
        if not self.method.composer:
            return await self.selector.select([probe.attempt for probe in probes])
        self.edits += 1
        log = await self.improver.compose(reference, probes, draw)
        self.decisions += log
        return await self._try(reference, adopted(log), draw)

    async def _try(self, reference: Attempt, edits: Sequence[HarnessEdit], draw: int) -> Attempt:
        harness = applied(reference.harness, edits)
        if self.method.early_stop and harness == reference.harness:
            return reference
        return await self.improver.task.attempt(harness, draw)

    def _record_probes(self, probes: Sequence[ProbeRun]) -> None:
        self.probes += probes
        for scope, probe in zip(self._scopes, probes, strict=True):
            self._record([probe.attempt], scope)

    def _record(self, attempts: Sequence[Attempt], origin: Origin) -> None:
        """A try that was made before, with the same harness and the same draw, counts once."""
        for attempt in attempts:
            self.origins.setdefault(attempt, origin)

    @property
    def _scopes(self) -> tuple[Scope, Scope]:
        return ("invariant", "domain") if self.method.scoped else ("unscoped", "unscoped")
