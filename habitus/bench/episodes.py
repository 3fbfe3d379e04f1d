"""Plays one cell of the grid: the attempts, the verdicts, and the line that records them."""

from dataclasses import replace

from habitus.agent.harness import Harness, Note
from habitus.agent.models.messages import Usage
from habitus.bench import gates, judging
from habitus.bench.lines import Cell, Line, Rollout
from habitus.bench.rollouts import Rollouts, TaskBrief
from habitus.bench.schedule import Stream
from habitus.checkers.forms import evolve
from habitus.personas import habit
from habitus.personas.decoration import readings
from habitus.personas.forgiving import forgiven
from habitus.personas.scoring import score


async def brief_for(rollouts: Rollouts, stream: Stream, task: str) -> TaskBrief:
    brief = await rollouts.brief(task)
    owned = (bank for bank in habit.ranked_banks(stream.seed) if bank in brief.context.card_names.values())
    return replace(brief, context=evolve(brief.context, habitual_bank=next(owned, None)))


async def play(rollouts: Rollouts, stream: Stream, cell: Cell, brief: TaskBrief, harness: Harness, model: str) -> Line:
    persona = stream.persona_for(cell.phase, cell.checkpoint)
    attempts = await _attempts(rollouts, stream, cell, brief, harness)
    rollout = next((rollout for rollout, acted in reversed(attempts) if acted), attempts[-1][0])
    if len(attempts) > 1:  # the line stands for several rollouts, so it cannot be reused as one
        rollout = evolve(rollout, key=None, tokens=sum((attempt.tokens for attempt, _ in attempts), Usage()))
    episode = judging.recording(brief, rollout.trace)
    sent = [(call.tool, call.args) for call in episode.calls if call.ok]
    completed = rollout.completed_as_sent
    for bare in readings(persona, brief.user, sent):
        completed = completed or await rollouts.replay(cell.task, bare)
    return Line(
        **{field: getattr(rollout, field) for field in Rollout.model_fields},
        **cell._asdict(),
        id=cell.id,
        model=model,
        instruction=brief.instruction,
        user=brief.user,
        today=episode.day.isoformat(),
        now=brief.now if persona.custom else None,
        context=brief.context,
        calls=episode.calls,
        completed=completed,
        verdicts=score(persona, episode),
        verdicts_before_repair=judging.before_repair(persona, brief, rollout.trace),
        forgiven=forgiven(persona, episode),
        needless_blocks=judging.needless_blocks(persona, brief, rollout.trace),
        attempts=len(attempts),
    )


async def _attempts(
    rollouts: Rollouts, stream: Stream, cell: Cell, brief: TaskBrief, harness: Harness
) -> list[tuple[Rollout, bool]]:
    """Each attempt, and whether it did anything that its gate could judge."""
    gate = stream.arm.gate
    if stream.arm.checks_afterwards:
        gate, harness = gates.own_checks(harness.rules), replace(harness, rules=())
    attempts, ruling, lasting = [], gates.Ruling(), list[str]()
    for attempt in range(gates.ATTEMPTS):
        told = harness + Harness([Note(text) for text in dict.fromkeys([*lasting, *ruling.reasons])])
        rollout = await rollouts.run(brief, told, stream.grid, cell.seed, cell.rollout + attempt * 1_000_000)
        ruling = gate(brief, rollout) if gate else gates.Ruling()
        attempts.append((rollout, ruling.acted))
        lasting += ruling.lasting
        if not ruling.reasons:
            break
    return attempts
