"""`habitus run`: one task."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from habitus.cli import terminal
from habitus.cli.journal import as_data
from habitus.cli.terminal import Json, Mcp, ModelName, UpdaterName, describe, say, say_json, warn

if TYPE_CHECKING:
    from habitus.agent.loop import Run
    from habitus.memory_store.journal import Record

MAX_TASK_CHARACTERS = 100_000


def run(
    task: Annotated[str, typer.Argument(metavar="TASK")],
    model: ModelName = "local",
    mcp: Mcp = None,
    yes: Annotated[bool, typer.Option("--yes", help="Approve ordinary writes. It never overrides a rule.")] = False,
    updater: UpdaterName = None,
    control: Annotated[list[str] | None, typer.Option(metavar="NAME", help="A control, or FILE.py:Class.")] = None,
    resume: Annotated[str | None, typer.Option(metavar="ID", help="Take up a task that was cut short.")] = None,
    as_json: Json = False,
) -> None:
    """Do one task under your rules."""
    task = terminal.some_text(task, "task", MAX_TASK_CHARACTERS)
    result, records = terminal.run_async(_run(task, model, mcp, yes, updater, control or [], resume))
    if as_json:
        say_json({"status": result.status, "answer": result.answer, "calls": [as_data(r) for r in records]})
    else:
        say(result.answer)
        say(_account(records))
    if result.status != "ok":
        warn(f"habitus: the task ended with {result.status}. {result.answer}")
        raise typer.Exit(1)


async def _run(
    task: str,
    model: str,
    mcp: Path | None,
    yes: bool,
    updater: str | None,
    extra: list[str],
    resume: str | None,
) -> "tuple[Run, list[Record]]":
    from habitus import folders, plugins
    from habitus.agent.harness import Harness
    from habitus.agent.models.providers import model_name, open_backend
    from habitus.assistant import Assistant, new_thread
    from habitus.checkers import coverage
    from habitus.cli.approving import approver
    from habitus.stored_updater import StoredUpdater
    from habitus.toolsets import open_tools

    model_name(model)
    learner = plugins.other_updater(updater)
    harness = Harness(controls=[plugins.load_control(spec) for spec in extra])
    with terminal.user_store() as store:
        rules, user, thread = store.rules.active(), store.rules.user(), resume or new_thread()
        async with open_tools(mcp) as toolset, open_backend(model, folders.cache()) as backend:
            if not toolset.tools:
                warn("warning: no tools are connected, so the assistant can only answer. Add --mcp FILE.")
            for gap in (*coverage.idle(rules, toolset.tools), *coverage.missing_profile(rules, user)):
                warn(f"warning: {gap}")
            if updater and learner:
                with plugins.blaming(updater):
                    harness += await StoredUpdater(plugins.label(updater), learner, store).recall(task, toolset.tools)
            clock = terminal.clock_of(user)
            assistant = Assistant(
                store,
                folders.home(),
                backend,
                toolset,
                approver(yes),
                clock,
                lambda call: warn(describe(call)),
            )
            result = await assistant.run(task, thread, harness, resume=bool(resume))
        return result, store.journal.of_thread(thread)


def _account(records: "list[Record]") -> str:
    """What the journal says was done, whatever the model claims."""
    writes = [record for record in records if record.writes or record.call.outcome == "waiting"]
    done = sum(record.call.outcome == "ok" for record in writes)
    lines = [f"Journal: {done} write{'s' * (done != 1)} ran."]
    for record in writes:
        step = {
            "waiting": f"needs your approval. Ask again after: habitus approve {record.id}",
            "unknown": f"has an unknown outcome. Check, then: habitus log resolve {record.id} --ran (or --not-ran)",
        }.get(record.call.outcome, f"did not run ({record.call.outcome}).")
        if record.call.outcome != "ok":
            lines.append(f"  Call {record.id}, {record.call.tool}, {step}")
    return "\n".join(lines)
