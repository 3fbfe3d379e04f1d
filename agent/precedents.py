"""What happened earlier that bears on a call, whatever the rules say."""

from collections.abc import Iterator, Sequence

from habitus.agent.prompts import as_json
from habitus.checkers import roles, values
from habitus.checkers.records import Args, ToolSpec, redact
from habitus.checkers.roles import Role
from habitus.memory_store.journal import Journal, Record, fingerprint


def overruled(task: Sequence[Record], tool: ToolSpec, proposed: Args) -> str | None:
    """Why a call is refused outright: the user has edited this very proposal, and their version has gone."""
    for record in task:
        call = record.call
        same = fingerprint(call.tool, call.proposed) == fingerprint(tool.name, redact(proposed))
        if record.approval == "edited" and call.outcome in ("ok", "unknown") and same:
            return f"the user changed this call to {as_json(call.args)}, which was sent. Do not repeat it."
    return None


def doubts(
    journal: Journal, task: Sequence[Record], tools: Sequence[ToolSpec], tool: ToolSpec, args: Args
) -> Iterator[str]:
    """Reasons to ask: the call may already have run, or it moves by another road money that was stopped."""
    if earlier := journal.unsettled(tool.name, args):
        yield f"The same call (id {earlier.id}) may already have run."
    stopped = (r for r in task if r.call.outcome in ("rejected", "waiting", "declined") and r.call.tool != tool.name)
    for record in stopped:
        other = next((other for other in tools if other.name == record.call.tool), tool)
        amounts, people = (roles.given(other, record.call.args, role) for role in (Role.AMOUNT, Role.RECIPIENT))
        held = set(map(values.identity, roles.given(tool, args)))
        if held & set(map(values.identity, amounts)) and held >= set(map(values.identity, people)):
            yield f"The same amount and recipient were just stopped at {other.name} (id {record.id})."
            return
