"""The assistant: the agent, over one user's store."""

import uuid
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path

from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver

from habitus.agent.approval import Approver
from habitus.agent.harness import Control, Harness
from habitus.agent.loop import Agent, Run
from habitus.agent.models.messages import Backend, ModelError
from habitus.agent.models.model import Model
from habitus.agent.pipeline import Pipeline
from habitus.agent.tools.selection import shortlist
from habitus.agent.tools.toolset import Toolset
from habitus.checkers.errors import InputError
from habitus.checkers.records import Call, Episode, User
from habitus.checkers.rules import Rule
from habitus.harnesses.context.memory import needs_the_model, shown, stated
from habitus.harnesses.control.compose import controls
from habitus.harnesses.control.home import HomeGuard
from habitus.harnesses.control.lookups import LookUps
from habitus.memory_store.store import Store


@dataclass(frozen=True)
class Assistant:
    store: Store
    home: Path
    backend: Backend
    toolset: Toolset
    approver: Approver
    clock: Callable[[], datetime]
    on_call: Callable[[Call], None] = lambda call: None

    @cached_property
    def user(self) -> User:
        return self.store.rules.user()

    async def run(self, task: str, thread: str, learned: Harness | None = None, resume: bool = False) -> Run:
        """Do a task under the stored rules and what an updater has `learned`, or take up an interrupted one."""
        harness = learned or Harness()
        tools = shortlist(task, self.toolset.tools, self.backend.max_tools)

        def rules() -> list[Rule]:
            return [*harness.rules, *self.store.rules.active()]

        def guards() -> Sequence[Control]:
            return controls(Harness(rules=rules(), controls=[*harness.controls, HomeGuard(self.home)]))

        look_up = LookUps(rules, self.store.rules.sources, self.toolset, Model(self.backend))
        pipeline = Pipeline(self.toolset, self.store, self.user, self.clock, guards, self.approver, look_up)
        told = [rule for rule in self.store.rules.active() if needs_the_model(rule) and not rule.lapsed(self.clock())]
        notes = shown([*stated(told, self.user), *harness.notes], tools)
        # A file of its own: the saver writes from another thread, and must never wait on the journal.
        async with AsyncSqliteSaver.from_conn_string(str(self.home / "checkpoints.db")) as saver:
            await saver.setup()
            if resume and not await saver.aget({"configurable": {"thread_id": thread}}):
                raise InputError(f"--resume: no unfinished task has the id {thread}. `habitus log --json` has the ids.")
            agent = Agent(Model(self.backend), pipeline, tools, thread, checkpointer=saver, on_call=self.on_call)
            try:
                run = await (agent.resume() if resume else agent.run(task, notes))
            except ModelError as error:
                raise ModelError(f"{error}\nNothing is lost: repeat the command with `--resume {thread}`.") from error
            await saver.adelete_thread(thread)
        episode = Episode(task=task, user=self.user, now=self.clock(), tools=tuple(tools), calls=run.calls)
        self.store.learned.add_episode(thread, episode)
        return run


def new_thread() -> str:
    return uuid.uuid4().hex[:12]
