"""Memory: the notes that go into the prompt. Every arm and updater gets the same place and the same filter."""

from collections.abc import Iterable, Sequence

from habitus.agent.harness import Note
from habitus.checkers.records import ToolSpec, User
from habitus.checkers.rules import Rule
from habitus.checkers.scene import matches


def shown(notes: Iterable[Note], tools: Sequence[ToolSpec]) -> list[str]:
    """The text of the notes that are for every task, or for one of `tools`."""
    return [note.text for note in notes if not note.tools or any(matches(note.tools, t.name) for t in tools)]


def stated(rules: Iterable[Rule], user: User) -> list[Note]:
    """Each rule in words, for the tools that it is about."""
    return [Note(rule.statement or rule.describe(user), rule.trigger) for rule in rules]


def needs_the_model(rule: Rule) -> bool:
    """A rule that code repairs, or that asks, stays out of the prompt, where it would leak into other calls."""
    if rule.on_violation == "repair":
        mended = rule.fill is not None or all(c.stage or (rule.replaces and c.key == "excludes") for c in rule.require)
        return not mended
    return rule.on_violation != "ask"
