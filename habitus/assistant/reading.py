"""Deals with all of a chat message that is not a task: routines, facts, wishes, complaints and thanks."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from habitus.agent.models.messages import ModelError
from habitus.agent.models.model import BadOutput, Model
from habitus.agent.tools.toolset import Toolset
from habitus.assistant import say_back, teaching
from habitus.assistant.memory.noting import Noting
from habitus.assistant.person import Person, notify
from habitus.assistant.schedules.dialogue import Scheduling
from habitus.harnesses.updaters.learner.learning import WHAT_INSTEAD
from habitus.harnesses.updaters.learner.lessons import Lesson
from habitus.harnesses.updaters.learner.routing import Route, route
from habitus.harnesses.updaters.learner.words import Words, own_words
from habitus.home.opening import clock_of
from habitus.memory_store.store import Store

TASK_AFTER_ALL = "Was that a task to do now?"


@dataclass(frozen=True)
class Remainder:
    """What is left of a message for the agent to do or answer."""

    task: str
    complains: bool = False
    """Whether the message also found fault with what was done before."""


@dataclass(frozen=True)
class MessageReader:
    store: Store
    home: Path
    model: Model
    toolset: Toolset
    conversation: str
    person: Person

    async def read(self, text: str) -> Remainder | None:
        """Keeps what the message teaches, and returns the rest."""
        scheduling = Scheduling(self.store, self.home, self.model, self.person, self._notice)
        fixed_form = await scheduling.offer_fixed_form(text)
        if fixed_form == "kept":
            return None
        words = own_words(text)
        noting = Noting(self.store, self.model, self.conversation, self.person, self._notice)
        if words.are_undo and noting.undo():
            return None
        try:
            routed = await route(words, self.model, self.store.rules.active(), self._was_asked())
        except (BadOutput, ModelError) as error:
            self._say_unread(error)
            return None if fixed_form else Remainder(text)
        if fixed_form:  # It was declined, and may have been a wish that only opens as a routine does.
            if routed.teaches:
                await self._learn(text, routed)
            return None
        scheduled = routed.has("routine") and await self._schedule(scheduling, words)
        noted = [await noting.note(part.words, words, routed.teaches) for part in routed.all("fact")]
        taught = await self._learn(text, routed) if routed.teaches or routed.has("thanks") else False
        if routed.has("task"):
            parts = [part.words for part in routed.all("task") if part.words]
            return Remainder(" ".join(parts) if scheduled and parts else text, routed.has("complaint"))
        return None if taught or scheduled or any(noted) else Remainder(text, routed.has("complaint"))

    async def offer_rule_from_edits(self, thread: str) -> None:
        """After a task in which the user edited a call as they had once before, offers to make that a rule."""
        if lesson := teaching.from_edits(self.store, self.toolset.tools, self._now(), thread):
            await self._adopt(lesson, "You have made the same edit twice.\n")

    async def _schedule(self, scheduling: Scheduling, words: Words) -> bool:
        """Whether the message held something for later. Kept or not, that must not be done now."""
        outcome = await scheduling.offer_reading(words.text)
        if outcome == "not kept" and self.model.small:  # It may take a request that names a time for a routine.
            return not await self.person.confirm("", TASK_AFTER_ALL)
        return outcome is not None

    async def _learn(self, text: str, routed: Route) -> bool:
        """Whether the user has had an answer to what the message teaches."""
        try:
            lesson = await teaching.draft(
                text,
                self.store,
                self.toolset.tools,
                self.model,
                self._now(),
                self._ask,
                routed=routed,
                conversation=self.conversation,
            )
        except (BadOutput, ModelError) as error:
            self._say_unread(error)
            return False
        is_open = lesson.question not in (None, WHAT_INSTEAD)
        if lesson.changes:
            kept = await self._adopt(lesson)
            # A small model may take a request for a rule, and would do so again however often it was repeated.
            if not kept and self.model.small and not routed.has("task"):
                return not await self.person.confirm("", TASK_AFTER_ALL)
        elif shown := await self._told(lesson):
            self._notice(shown)
        if is_open:
            self._notice(f"Nothing was kept for this, which is still open: {lesson.question}")
        if routed.kinds == ("thanks",) and not self._was_asked():
            self._notice("Noted.")
            return True
        return bool(lesson.changes) or is_open

    async def _adopt(self, lesson: Lesson, opening: str = "") -> bool:
        """A plain new restriction is kept at once and can be undone. Anything weightier waits for a yes."""
        shown = opening + await self._told(lesson)
        reason = lesson.needs_a_yes(self.toolset.tools)
        notes = "".join(f"\nNote that {caution}." for caution in lesson.cautions if caution != reason)
        question = "Undo it?" if lesson.is_undo else "Keep it?"
        if reason and not await self.person.confirm(f"{shown}{notes}\nThis needs your yes, since {reason}.", question):
            self._notice("Nothing was undone." if lesson.is_undo else "Not kept.")
            return False
        teaching.keep(lesson, self.store)
        if reason:
            self._notice(_outcome(lesson), confirmed=shown + notes)
        else:
            self._notice(shown if lesson.is_repeat else f"{shown}\n{_outcome(lesson)}")
        return True

    async def _ask(self, question: str) -> str:
        """Of a bare "no", the agent makes more sense than the learner, so that question is not put."""
        return "" if question == WHAT_INSTEAD else await self.person.ask(question)

    async def _told(self, lesson: Lesson) -> str:
        return await say_back.told(lesson, self.store, self.toolset.tools, self.model, self._now())

    def _say_unread(self, error: Exception) -> None:
        self._notice(f"That message could not be read for preferences, so none was kept from it: {error}")

    def _was_asked(self) -> bool:
        turns = self.store.conversations.turns(self.conversation, limit=2)
        return any(turn.role == "assistant" and any(mark in turn.text for mark in "?？؟") for turn in turns)

    def _now(self) -> datetime:
        return clock_of(self.store.rules.user())()

    def _notice(self, text: str, confirmed: str = "") -> None:
        notify(self.person, self.store, self.conversation, text, confirmed)


def _outcome(lesson: Lesson) -> str:
    if lesson.is_undo:
        return 'Undone. Say "undo" again to redo it.'
    outcome = "Kept" if any(change.after for change in lesson.changes) else "Removed"
    return f'{outcome}. Say "undo" to take it back.'
