"""Finds, in the journal, a task that went wrong and was then put right."""

from collections.abc import Sequence
from dataclasses import dataclass

from habitus.assistant import explanations
from habitus.checkers.records import Call
from habitus.harnesses.updaters.learner.words import own_words
from habitus.memory_store.conversations import Turn
from habitus.memory_store.store import Store

TURNS_READ = 20
MISSTEPS = ("refused", "declined")
"""A call that a rule stopped is not among them, since the rule will stop it again."""


@dataclass(frozen=True)
class Exchange:
    """A message and the calls that it led to. No tool's result is here, so none can write itself into a skill."""

    words: str
    calls: tuple[Call, ...]


def recovery(store: Store, conversation: str, thread: str, after_complaint: bool) -> list[Exchange]:
    """The exchanges from the misstep to the task `thread`, which made up for it. There are none if it did not."""
    records = store.journal.of_thread(thread)
    succeeded = [place for place, record in enumerate(records) if explanations.done([record])]
    if not succeeded or any(record.writes and record.call.outcome != "ok" for record in records[succeeded[-1] :]):
        return []
    exchanges = _exchanges(store, store.conversations.turns(conversation, limit=TURNS_READ))
    if after_complaint and len(exchanges) > 1:
        return exchanges[-2:]
    had_misstep = any(record.call.outcome in MISSTEPS for record in records[: succeeded[-1]])
    return exchanges[-1:] if had_misstep else []


def _exchanges(store: Store, turns: Sequence[Turn]) -> list[Exchange]:
    exchanges = []
    said = ""
    for turn in turns:
        if turn.role == "user":
            said = turn.text
        elif turn.role == "assistant" and turn.thread and said:
            calls = tuple(record.call for record in store.journal.of_thread(turn.thread))
            exchanges.append(Exchange(own_words(said).unquoted, calls))
    return exchanges
