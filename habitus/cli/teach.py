"""`habitus teach`: a preference or a correction, in the user's own words."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from habitus.cli import terminal
from habitus.cli.terminal import Json, Mcp, ModelName, UpdaterName, say, say_json, warn

if TYPE_CHECKING:
    from habitus.checkers.records import User
    from habitus.teaching import Lesson

MAX_CHARACTERS = 4_000


def teach(
    text: Annotated[str, typer.Argument(metavar="TEXT")],
    model: ModelName = "local",
    mcp: Mcp = None,
    yes: Annotated[bool, typer.Option("--yes", help="Keep the rule, unless it needs --confirm.")] = False,
    confirm: Annotated[
        bool,
        typer.Option("--confirm", help="Keep it even if it replaces a rule, or adds a recipient."),
    ] = False,
    updater: UpdaterName = None,
    as_json: Json = False,
) -> None:
    """Teach a preference, or correct the last task. The rule is shown before it is kept."""
    words = terminal.some_text(text, "text", MAX_CHARACTERS)
    terminal.run_async(_teach(words, model, mcp, yes, confirm, updater, as_json))


async def _teach(
    words: str, model: str, mcp: Path | None, yes: bool, confirmed: bool, updater: str | None, as_json: bool
) -> None:
    from habitus import folders, plugins, teaching
    from habitus.agent.models.model import Model
    from habitus.agent.models.providers import open_backend
    from habitus.agent.tools.mcp import connect
    from habitus.checkers.coverage import missing_profile
    from habitus.files import read_servers

    learner = plugins.load_updater(updater) if updater else None
    async with connect(read_servers(mcp)) as toolset:
        connected = toolset.tools
    with terminal.user_store() as store:
        user = store.rules.user()
        now = terminal.clock_of(user)()
        if updater and learner:
            async with open_backend(model, folders.cache()) as backend:
                with plugins.blaming(updater):
                    stored = teaching.StoredUpdater(plugins.label(updater), learner, store)
                    notes = [note.text for note in (await stored.learn(words, connected, Model(backend), now)).notes]
            listing = "".join(f"\n- {note}" for note in notes) or " nothing."
            return (
                say_json({"updater": stored.name, "notes": notes})
                if as_json
                else say(f"{stored.name} remembers:{listing}")
            )

        tools = teaching.teachable(store, connected)
        async with open_backend(model, folders.cache()) as backend:
            lesson = await teaching.draft(words, store, tools, Model(backend), now)
        tell, kept = warn if as_json else say, False
        if lesson is None:
            tell("That names no rule for these tools, so nothing was kept.")
        else:
            tell(present(lesson, user))
            for gap in missing_profile([lesson.rule], user):
                warn(f"warning: {gap}")
            kept = confirmed or (yes and not lesson.risk) or bool(terminal.confirm("Keep it?"))
            if kept:
                teaching.keep(lesson, store)
            how = f"--confirm, since {lesson.risk}" if lesson.risk else "--yes"
            tell("Kept. `habitus rules undo` takes it back." if kept else f"Not kept. To keep it, add {how}.")
    return say_json({"rule": lesson and lesson.rule.written(), "kept": kept}) if as_json else None


def present(lesson: "Lesson", user: "User") -> str:
    from habitus.checkers.values import quote

    rule = lesson.rule
    what = f"advice, not enforced: {rule.statement}" if rule.on_violation == "advise" else rule.describe(user)
    lines = [f"Proposed rule {rule.name} ({rule.on_violation})"]
    lines += [f"  - {lesson.replaced.describe(user)}", f"  + {what}"] if lesson.replaced else [f"  {what}"]
    if lesson.before is not None and lesson.after is None:
        lines.append("  It would have stopped the last such call.")
    elif lesson.before is not None and lesson.after is not None:
        changes = [key for key, value in lesson.after.items() if lesson.before.get(key) != value]
        lines += [f"  Last time, {k} would have been {quote(lesson.after[k])}." for k in changes]
        lines += [] if changes else ["  It would not have changed the last such call."]
    return "\n".join(lines)
