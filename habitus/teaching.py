"""Teaching the assistant: a rule that is proposed and shown, or feedback for an updater."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from random import Random
from typing import Any

from habitus.agent.harness import Harness, Learning, Updater
from habitus.agent.models.model import Model
from habitus.checkers.conditions.general import Includes
from habitus.checkers.conditions.text import Affix
from habitus.checkers.conflicts import find_conflict
from habitus.checkers.enforcement import check, repair
from habitus.checkers.errors import InputError
from habitus.checkers.forms import evolve
from habitus.checkers.records import Args, Episode, Feedback, ToolSpec
from habitus.checkers.rules import Rule
from habitus.checkers.scene import Scene
from habitus.harnesses.proposal import propose, stacks
from habitus.memory_store.database import transaction
from habitus.memory_store.store import Store

_PASTED = re.compile(r'\n|["“«「][^"”»」]{40,}')


@dataclass(frozen=True)
class Lesson:
    """A proposed rule, with what the user needs to judge it."""

    words: str
    rule: Rule
    replaced: Rule | None
    before: Args | None
    """The last call that it covers."""
    after: Args | None
    """That call under the rule; None if it would be stopped."""

    @property
    def risk(self) -> str | None:
        """Why only an explicit confirmation may keep it."""
        if self.replaced and self.replaced.model_dump(exclude={"statement"}) != self.rule.model_dump(
            exclude={"statement"}
        ):
            return "it replaces a rule"
        if any(isinstance(condition, Includes) for condition in self.rule.require):
            return "it could change who receives something"
        return "the message holds pasted text" if _PASTED.search(self.words) else None


def teachable(store: Store, connected: Sequence[ToolSpec]) -> Sequence[ToolSpec]:
    """The tools that a lesson can be about: the connected ones, or else those of the last task."""
    last = store.learned.last_episode()
    tools = connected or (last.tools if last else ())
    if all(tool.read_only for tool in tools):
        raise InputError("a rule is about a tool that changes something, and none is known. Add --mcp FILE.")
    return tools


async def draft(words: str, store: Store, tools: Sequence[ToolSpec], model: Model, now: datetime) -> Lesson | None:
    last, user = store.learned.last_episode(), store.rules.user()
    recent = last.writes[-3:] if last else ()
    rule = await propose(words, tools, recent, model)
    if rule is None:
        return None
    replaced = next((old for old in store.rules.active() if _same_slot(old, rule)), None)
    if replaced:
        old_texts = [text for c in replaced.require if isinstance(c, Affix) for text in c.text]
        changed = replaced.require != rule.require
        rule = evolve(rule, name=replaced.name, replaces=tuple(old_texts) if changed else replaced.replaces)
    call = next((call for call in reversed(recent) if call.tool in rule.trigger), None)
    if call is None:
        return Lesson(words, rule, replaced, None, None)
    scene = Scene(next(tool for tool in tools if tool.name == call.tool), call.args, user, now)
    after = repair([rule], scene).args
    stopped = any(finding.action != "advise" for finding in check([rule], scene.with_args(after)))
    return Lesson(words, rule, replaced, call.args, None if stopped else after)


def keep(lesson: Lesson, store: Store) -> None:
    with transaction(store.db):
        others = [rule for rule in store.rules.active() if rule.name != lesson.rule.name]
        if conflict := find_conflict([*others, lesson.rule], store.rules.user()):
            raise InputError(f"not kept: {conflict.message} `habitus rules revoke NAME` retires a rule.")
        store.rules.save([lesson.rule], "teach", lesson.words)


@dataclass(frozen=True)
class StoredUpdater:
    """An updater whose state lives in the user's store."""

    name: str
    updater: Updater[Any]
    store: Store

    def state(self) -> Any:
        initial, saved = self.updater.initial(), self.store.learned.state(self.name)
        return initial if saved is None else initial.model_validate_json(saved)

    async def recall(self, task: str, tools: Sequence[ToolSpec]) -> Harness:
        return await self.updater.recall(self.state(), task, tools)

    async def learn(self, words: str, tools: Sequence[ToolSpec], model: Model, now: datetime) -> Harness:
        """Takes `words` as a complaint about the last task. Returns what it would now recall for that task."""
        blank = Episode(task="", user=self.store.rules.user(), now=now, tools=tuple(tools), calls=())
        episode = self.store.learned.last_episode() or blank
        feedback, env = (
            Feedback(accepted=False, lines=(words,)),
            Learning(model, self.store.learned.history(self.name), Random()),
        )
        state = await self.updater.update(self.state(), episode, feedback, env)
        self.store.learned.save_state(self.name, state.model_dump_json(by_alias=True), episode, feedback)
        return await self.recall(episode.task, episode.tools)


def _same_slot(old: Rule, new: Rule) -> bool:
    """Whether `new` takes the place of `old`. A second ending does; a second banned word does not."""

    def slot(rule: Rule) -> object:
        demands = [(condition.key, getattr(condition, "per", None)) for condition in rule.require]
        return rule.trigger, rule.field, demands or rule.on_violation, rule.when, rule.unless

    return old.name == new.name or (slot(old) == slot(new) and not stacks(new))
