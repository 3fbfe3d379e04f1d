"""One message from the user: a routine, a fact, a correction, or something to do."""

import re
import sqlite3
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from habitus.agent.approval import Answer, Question, nobody
from habitus.agent.models.messages import Backend
from habitus.agent.models.model import Model
from habitus.agent.tools.toolset import Toolset
from habitus.assistant import explanations, history, resuming
from habitus.assistant.person import Person, notify
from habitus.assistant.reading import MessageReader
from habitus.assistant.schedules.dialogue import Scheduling
from habitus.assistant.skills.offering import SkillKeeping
from habitus.assistant.tasks import Assistant
from habitus.checkers.errors import HabitusError, InputError
from habitus.checkers.records import Call
from habitus.memory_store.database import explain, transaction
from habitus.memory_store.journal import Record, new_thread
from habitus.memory_store.routines import PREFIX
from habitus.memory_store.store import Store


def check_length(message: str, backend: Backend) -> None:
    if len(message) > (limit := backend.room // 2):
        raise InputError(f"That message is over this model's limit of {limit:,} characters. Shorten it.")


class Listener(Person, Protocol):
    """The person at the other end, who also follows a task and approves its calls."""

    async def approve(self, question: Question) -> Answer | None: ...

    def on_text(self, text: str) -> None:
        """The next words of the answer."""

    def on_call(self, call: Call) -> None: ...

    def on_answer(self, text: str) -> None: ...


@dataclass(frozen=True)
class Chat:
    store: Store
    home: Path
    backend: Backend
    toolset: Toolset
    id: str
    listener: Listener

    async def say(self, text: str) -> bool:
        """False if something failed. That is said once, and the conversation can go on."""
        try:
            check_length(text, self.backend)
            reader = MessageReader(self.store, self.home, Model(self.backend), self.toolset, self.id, self.listener)
            thread = new_thread()
            with resuming.on_record(self.store, self.id, thread, text):
                self.store.conversations.add(self.id, "user", text)
                if left := await reader.read(text):
                    await self._answer(left.task, thread)
            if left:
                await reader.offer_rule_from_edits(thread)
                skills = SkillKeeping(self.store, self.home, Model(self.backend), self.listener, self._notice)
                await skills.offer(self.id, thread, after_complaint=left.complains)
        except (HabitusError, sqlite3.Error) as error:
            self._fail(error)
            return False
        return True

    async def schedule(self, text: str) -> bool:
        """Like `say`, for a message that is known to be a reminder or a routine."""
        try:
            with resuming.on_record(self.store, self.id, new_thread(), text):
                self.store.conversations.add(self.id, "user", text)
                await Scheduling(self.store, self.home, Model(self.backend), self.listener, self._notice).offer(text)
        except (HabitusError, sqlite3.Error) as error:
            self._fail(error)
            return False
        return True

    async def perform(self, task: str, thread: str) -> bool:
        """A routine's task. Nobody has just said it, so it teaches nothing."""
        try:
            self.store.conversations.add(self.id, "user", task)
            await self._answer(task, thread)
        except (HabitusError, sqlite3.Error) as error:
            self._fail(error)
            return False
        return True

    async def resume(self) -> bool:
        """Go on with a task that the end of its process cut short, if there is one. False if something failed."""
        try:
            for task in await resuming.tasks_to_resume(self.store, self.home, self.id, self.listener.on_notice):
                self.listener.on_notice(f"Going on with: {task.words}")
                for record in self.store.journal.of_thread(task.thread):
                    if not record.paused:
                        self.listener.on_call(record.call)
                await self._answer(task.words, task.thread, resume=True)
        except (HabitusError, sqlite3.Error) as error:
            self._fail(error)
            return False
        return True

    async def _answer(self, text: str, thread: str, resume: bool = False) -> None:
        store = self.store
        listener = self.listener
        is_routine = thread.startswith(PREFIX)  # Nobody is there to ask, so each of its writes waits in the journal.
        assistant = Assistant(
            store,
            self.home,
            self.backend,
            self.toolset,
            nobody if is_routine else listener.approve,
            on_call=listener.on_call,
            on_text=listener.on_text,
            conversation=self.id,
            attended=not is_routine,
            recalls=True,
        )
        with resuming.on_record(store, self.id, thread, text):
            before = await history.opening(store, thread if is_routine else self.id, self.backend)
            try:
                run = await assistant.run(text, thread, resume=resume, before=before)
            except Exception:
                await resuming.drop_checkpoints(self.home, thread)
                raise
            with transaction(store.db):  # A task that has its answer must never be reported as unfinished.
                store.conversations.add(self.id, "assistant", run.answer, thread)
                store.tasks.end(thread)
        listener.on_answer(run.answer)
        records = store.journal.of_thread(thread)
        if is_routine:  # What waits is put to the user as a question.
            records = [record for record in records if record.call.outcome != "waiting"]
        if left := explanations.unfinished(records):
            self._notice("\n".join(left))
        elif not is_routine and not any(record.writes for record in records) and self._sounds_like_work(text, records):
            self._notice("Nothing was changed.")  # whatever the model claims

    def _sounds_like_work(self, text: str, records: Sequence[Record]) -> bool:
        verbs = {word for tool in self.toolset.tools if not tool.read_only for word in re.split(r"[._]", tool.name)}
        return "?" not in text and (bool(records) or text.lower().removeprefix("please ").partition(" ")[0] in verbs)

    def _notice(self, text: str, confirmed: str = "") -> None:
        notify(self.listener, self.store, self.id, text, confirmed)

    def _fail(self, error: Exception) -> None:
        failure = f"Failed: {explain(error) if isinstance(error, sqlite3.Error) else error}"
        self.listener.on_notice(failure)
        if not isinstance(error, sqlite3.Error):
            with suppress(sqlite3.Error):
                self.store.conversations.add(self.id, "notice", failure)
