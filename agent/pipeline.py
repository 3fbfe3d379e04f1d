"""The path of one tool call: validate, repair, check, ask, reserve, execute, report.

Nothing reaches a tool unless every control passed the very arguments that are sent, and no write is sent
before the journal holds it. So a step that runs twice sends once, and a crash cannot lose a payment.
"""

import os.path
from collections.abc import Awaitable, Callable, Sequence
from contextlib import nullcontext
from copy import deepcopy
from dataclasses import dataclass, replace
from datetime import datetime

import structlog

from habitus.agent.harness import Control
from habitus.agent.prompts import prompt
from habitus.agent.tools import validation
from habitus.agent.tools.toolset import Toolset
from habitus.checkers.conditions import Stage
from habitus.checkers.enforcement import Finding, Repair
from habitus.checkers.forms import evolve, unknown
from habitus.checkers.records import DISPATCHED, Args, Call, Outcome, ToolSpec, User, redact, scrub
from habitus.checkers.scene import Scene
from habitus.memory_store.database import transaction
from habitus.memory_store.journal import Intent
from habitus.memory_store.store import Store

log = structlog.get_logger()

MAX_RESULT_CHARACTERS = 4_000
MAX_ASKS = 4


@dataclass(frozen=True)
class Question:
    """May this call run? With no `reasons`, it is asked only because the call is a write."""

    tool: str
    proposed: Args
    args: Args
    reasons: tuple[str, ...]


Approver = Callable[[Question], Awaitable[bool | None]]
"""Answers yes, no, or None when nobody is there to ask."""


@dataclass(frozen=True)
class Report:
    call: Call
    text: str
    """What the model is told."""


@dataclass(frozen=True)
class _Decision:
    args: Args
    rules: tuple[str, ...] = ()
    stop: Outcome | None = None
    reasons: tuple[str, ...] = ()
    """Why it is stopped or, if it is not, why the user must be asked."""
    grant: int | None = None
    """The waiting call whose approval lets this one through."""


async def approve_writes(question: Question) -> bool | None:
    """Lets ordinary writes through, and never answers for a rule."""
    return None if question.reasons else True


@dataclass(frozen=True)
class Pipeline:
    toolset: Toolset
    store: Store
    user: User
    clock: Callable[[], datetime]
    controls: Callable[[], Sequence[Control]]
    """Read anew for each check, since another process may have changed the rules."""
    approver: Approver = approve_writes

    async def call(self, name: str, proposed: Args, intent: Intent) -> Report:
        tool = next((tool for tool in self.toolset.tools if tool.name == name), None)
        if earlier := self.store.journal.find(intent):
            if tool and tool.read_only and earlier.call.outcome in DISPATCHED:
                return await self._execute(earlier.id, earlier.call, tool)
            return Report(earlier.call, earlier.report or self._report(earlier.call, earlier.id))
        if tool is None:
            reason = unknown("tool", name, [tool.name for tool in self.toolset.tools][:200])
            return self._stop(ToolSpec(name=name), proposed, _Decision(proposed, (), "invalid", (reason,)), intent)

        approved = None
        for _ in range(MAX_ASKS):
            # Even the first look is under the lock, or another process's call under way would pass for a lost one.
            async with nullcontext() if tool.read_only else self.store.writing():
                decision = await self._decide(tool, proposed)
                if decision.stop:
                    return self._stop(tool, proposed, decision, intent)
                if decision.grant or (tool.read_only and not decision.reasons) or _covers(approved, decision):
                    return await self._reserve_and_execute(tool, proposed, decision, intent)
            # No lock is held while asking, because the user may take all day.
            answer = await self.approver(Question(tool.name, proposed, decision.args, decision.reasons))
            if not answer:
                stop: Outcome = "waiting" if answer is None else "declined"
                return self._stop(tool, proposed, replace(decision, stop=stop), intent)
            approved = decision
        restless = replace(decision, stop="rejected", reasons=("its arguments kept changing.",))
        return self._stop(tool, proposed, restless, intent)

    async def _decide(self, tool: ToolSpec, proposed: Args) -> _Decision:
        """Validate, repair and check, always from the proposed arguments."""
        try:
            args = validation.typed(tool, proposed)
            if problem := validation.problem(tool, args):
                return _Decision(proposed, (), "invalid", (problem,))
            scene = Scene(tool, args, self.user, self.clock(), self.store.ledger, _real_path)
            repair, findings = await _enforce(self.controls(), scene)
        except Exception as error:  # a harness that raises must not let the call through
            log.warning("harness_failed", tool=tool.name, error=repr(error))
            return _Decision(proposed, (), "rejected", (f"a harness failed with {error!r}.",))

        rules = tuple(dict.fromkeys([*repair.rules, *(finding.rule for finding in findings)]))
        reasons = {
            action: tuple(f"Rule {f.rule}: {f.reason}" for f in findings if f.action == action)
            for action in ("reject", "ask")
        }
        if reasons["reject"]:
            return _Decision(repair.args, rules, "rejected", reasons["reject"])
        doubt = self.store.journal.unsettled(tool.name, repair.args)
        again = [f"The same call (id {doubt.id}) may already have run."] if doubt else []
        grant = self.store.journal.granted(tool.name, repair.args)
        return _Decision(repair.args, rules, None, (*reasons["ask"], *again), grant.id if grant else None)

    async def _reserve_and_execute(self, tool: ToolSpec, proposed: Args, decision: _Decision, intent: Intent) -> Report:
        call = Call(tool=tool.name, proposed=proposed, args=decision.args, outcome="unknown", rules=decision.rules)
        with transaction(self.store.db):
            if decision.grant:
                self.store.journal.spend(decision.grant)
            id = self.store.journal.add(intent, self.clock(), call, writes=not tool.read_only)
        return await self._execute(id, call, tool)

    async def _execute(self, id: int, call: Call, tool: ToolSpec) -> Report:
        outcome: Outcome
        try:
            result = await self.toolset.call(call.tool, call.args)
            outcome, text = "refused" if result.refused else "ok", result.text
        except Exception as error:
            outcome, text = "unknown", str(error) or type(error).__name__
        text = scrub(text, call.args).encode(errors="replace").decode()
        if len(text) > MAX_RESULT_CHARACTERS:
            text = f"{text[:MAX_RESULT_CHARACTERS]}… [{len(text) - MAX_RESULT_CHARACTERS:,} more characters]"
        call = evolve(_redacted(call), outcome=outcome, reason="" if outcome == "ok" else text)
        report = self._report(call, id, text)
        self.store.journal.settle(id, outcome, call.reason, "" if tool.read_only else report)
        log.info("call", id=id, tool=call.tool, outcome=outcome, rules=call.rules)
        return Report(call, report)

    def _stop(self, tool: ToolSpec, proposed: Args, decision: _Decision, intent: Intent) -> Report:
        outcome, reason = decision.stop or "rejected", scrub(" ".join(decision.reasons), proposed)
        call = Call(
            tool=tool.name,
            proposed=proposed,
            args=decision.args,
            outcome=outcome,
            rules=decision.rules,
            reason=reason,
        )
        id = self.store.journal.add(intent, self.clock(), call, writes=not tool.read_only)
        log.info("call", id=id, tool=call.tool, outcome=outcome, rules=call.rules)
        return Report(_redacted(call), self._report(call, id))

    def _report(self, call: Call, id: int, result: str = "") -> str:
        """What really ran, so that the model does not send its own version again."""
        changed = {key: value for key, value in call.args.items() if call.proposed.get(key) != value}
        return prompt(__file__, "report", call=call, id=id, result=result, changed=changed if call.rules else {})


async def _enforce(controls: Sequence[Control], scene: Scene) -> tuple[Repair, list[Finding]]:
    repair = await _repair(controls, scene)
    repaired = scene.with_args(repair.args)
    findings = [f for control in controls for f in await control.check(scene.with_args(deepcopy(repair.args)))]
    if repair.args != scene.args and not any(finding.action == "reject" for finding in findings):
        names = " and ".join(repair.rules) or "repair"
        if problem := validation.problem(scene.tool, repair.args):
            findings.append(Finding(names, "reject", f"the repaired call does not fit the tool: {problem}"))
        elif (await _repair(controls, repaired)).args != repair.args:
            findings.append(Finding(names, "reject", "a second repair would change the call again."))
    return repair, findings


async def _repair(controls: Sequence[Control], scene: Scene) -> Repair:
    args, rules = deepcopy(scene.args), list[str]()
    for stage in Stage:
        for control in controls:
            repair = await control.repair(scene.with_args(args), stage)
            args = repair.args
            rules += repair.rules
    return Repair(args, tuple(dict.fromkeys(rules)))


def _covers(approved: _Decision | None, current: _Decision) -> bool:
    """An approval is for those arguments and those reasons only."""
    return approved is not None and approved.args == current.args and set(current.reasons) <= set(approved.reasons)


def _redacted(call: Call) -> Call:
    return evolve(call, proposed=redact(call.proposed), args=redact(call.args))


def _real_path(path: str) -> str:
    return os.path.realpath(os.path.expanduser(path)) if "\0" not in path else path  # noqa: PTH111
