"""A small model as an agent: it plans its calls, and then makes one a step under a schema.

Native tool formats make small models repeat their last call, payments included, and a free choice at every step
makes them wander. So tools are one-line signatures, and a step is offered only the writes that the model planned.
It may always look something up. Code checks each step before it becomes a call or an answer.
"""

import json
from collections.abc import Callable, Collection
from typing import Any

from pydantic import ValidationError
from pydantic_core import from_json

from habitus.agent.models.dates import coming_week, dated
from habitus.agent.models.examples import copied_words
from habitus.agent.models.messages import Message, Plan, Request, ToolCall
from habitus.agent.models.progress import Progress
from habitus.agent.models.sampler import FlawedReply, Sampler
from habitus.agent.models.steps import (
    DONE,
    GOAL,
    PLAN,
    SEARCH,
    KnownIdentifiers,
    kinds,
    look_ups,
    plan_schema,
    step_names,
    step_schema,
    texts_schema,
    tool_meant,
    without,
)
from habitus.agent.models.transcript import NOTHING_CHANGED, Transcript
from habitus.agent.prompts import as_json
from habitus.checkers.fields import Schema
from habitus.checkers.forms import evolve
from habitus.checkers.records import Args, ToolSpec

MOST_DRAWS = 8
"""How often the model may try again within one step."""


class Actuator:
    def __init__(self, sampler: Sampler, request: Request) -> None:
        self._sampler = sampler
        self._tools = step_names([without(tool, tool.extras) for tool in request.tools])
        self._transcript = Transcript(request.messages, self._tools)
        self._evidence = KnownIdentifiers(self._transcript.conversation)
        self._progress = Progress.of(self._transcript.conversation, self._tools)
        self._plans: list[Plan] = []
        self._may_stop = True
        self._today = request.today

    async def step(self) -> Message:
        """The model's next call or its answer, with any plans that it made on the way."""
        if self._progress.plan is None or self._has_new_writes():
            await self._plan(list(self._tools))
        offered = self._progress.offered()
        doubtful = self._progress.may_be_unfinished()
        for _ in range(MOST_DRAWS):
            name, content = await self._choose(offered, streamed=not doubtful)
            if copied_words(as_json(content), self._transcript.real_text):
                self._transcript.remind("The earlier tasks were other people's. Use only what this task says.")
            elif name != DONE:
                content = await self._with_dates_checked(name, content)
                narrowed = self._objection(name, content, offered)
                if narrowed is None:
                    return self._call(name, content)
                offered = narrowed
            elif doubtful and await self._more_to_do():
                offered = self._progress.offered()
                doubtful = False
            else:
                return self._answer(content)
        raise FlawedReply("going round in circles")

    def _has_new_writes(self) -> bool:
        """Whether a tool has appeared that the plan could not have named, and that would not be offered without it."""
        new_names = {line.partition("(")[0] for line in self._transcript.introduced}
        return any(not tool.read_only for name, tool in self._tools.items() if name in new_names)

    async def _plan(self, names: list[str]) -> None:
        """While tools are hidden, a strange name may be one of theirs, so the plan is held to those that are shown."""
        self._transcript.ask_for_plan()
        if SEARCH in self._tools:
            plan = await self._draw_plan(plan_schema(names))
        else:
            plan = await self._draw_plan_freely(names)
        self._plans.append(plan)
        self._transcript.add_plan(plan)
        self._progress.adopt(plan)

    async def _draw_plan_freely(self, names: list[str]) -> Plan:
        """A schema with the names would finish `add_task` as `add_song_to_playlist`, so it is only the last resort."""
        plan = await self._draw_plan(plan_schema())
        meant = [tool_meant(written, self._tools) for written in plan.tools]
        if None not in meant:
            return evolve(plan, tools=tuple(name for name in meant if name in names))
        unknown = plan.tools[meant.index(None)]
        self._transcript.remind(f"There is no tool {as_json(unknown)}. Plan with the tools of the list.")
        plan = await self._draw_plan(plan_schema(names))
        self._transcript.forget_reminder()
        return plan

    async def _draw_plan(self, schema: Schema) -> Plan:
        written = await self._sample(schema)
        try:
            return Plan(goal=written[GOAL], tools=written[PLAN])
        except (KeyError, ValidationError) as error:
            raise FlawedReply("malformed") from error

    async def _more_to_do(self) -> bool:
        """Let the model plan again, with no write that it had not meant to make. If it plans none, it is done."""
        await self._plan(list(self._progress.offered()))
        return bool(self._progress.writes_left)

    async def _choose(self, offered: dict[str, ToolSpec], streamed: bool) -> tuple[str, Any]:
        """A tool with its arguments, or `DONE` with the answer."""
        visible = self._answer_so_far if streamed else None
        written = await self._sample(step_schema(offered, self._evidence, self._may_stop), visible)
        if len(written) == 1:
            ((name, content),) = written.items()
            if (name == DONE and isinstance(content, str)) or (name in offered and isinstance(content, dict)):
                return name, content
        raise FlawedReply("malformed")

    async def _with_dates_checked(self, name: str, args: Args) -> Args:
        """Have the dates written again beside the coming week, and nothing else: weekdays suggest a weekly event."""
        dates = dated(args)
        if not (dates and self._today):
            return args
        self._transcript.remind(coming_week(self._today))
        again = (await self._sample(texts_schema(name, self._tools[name], dates))).get(name)
        self._transcript.forget_reminder()
        if not isinstance(again, dict):
            raise FlawedReply("malformed")
        return args | {key: again[key] for key in dated(again) if key in dates}

    def _objection(self, name: str, args: Args, offered: dict[str, ToolSpec]) -> dict[str, ToolSpec] | None:
        """The tools to offer instead, if this call must not be made."""
        tool = offered[name]
        if missing := self._evidence.lacking(tool):
            self._transcript.remind(f"You have no {' or '.join(missing)} for {name} yet. Look it up first.")
            return self._look_ups_for(tool, missing)
        if guessed := self._evidence.invented(tool, args):
            self._transcript.remind(f"You only guessed {' and '.join(map(str, guessed.values()))}. Look it up first.")
            instead = self._look_ups_for(tool, guessed)
            if guessed.keys().isdisjoint(tool.parameters.get("required", ())):
                instead[name] = without(tool, guessed)
            return instead
        earlier = (call for message in self._transcript.conversation for call in message.calls)
        if any(call.tool == tool.name and call.args == args for call in earlier):
            self._may_stop = True
            return {other: spec for other, spec in offered.items() if other != name}
        return None

    def _look_ups_for(self, tool: ToolSpec, arguments: Collection[str]) -> dict[str, ToolSpec]:
        """A model that is denied the call it wanted would rather claim to have made it, so it may not stop here."""
        self._may_stop = False
        return look_ups(self._tools, kinds(tool, arguments), self._evidence)

    async def _sample(self, schema: Schema, visible: Callable[[str], str] | None = None) -> dict[str, Any]:
        text = await self._sampler.text(self._transcript.turns, self._transcript.prefix, schema, visible)
        try:  # the runtime silently drops a schema that it cannot turn into a grammar
            written = json.loads(text)
        except ValueError as error:
            raise FlawedReply("malformed") from error
        if not isinstance(written, dict):
            raise FlawedReply("malformed")
        return written

    def _answer_so_far(self, text: str) -> str:
        """The start of an answer. Its last two words are held back, since they may turn out to be an example's."""
        try:
            answer = str(from_json(text, allow_partial="trailing-strings").get(DONE, ""))
        except (ValueError, AttributeError):
            return ""
        if copied_words(answer, self._transcript.real_text):
            return ""
        return " ".join(answer.split(" ")[:-2])

    def _answer(self, text: str) -> Message:
        """A model that set out to act and only looked things up often reports the deed, so code says what happened."""
        if self._progress.meant_to_act and self._progress.has_only_looked:
            text = text + NOTHING_CHANGED
        self._sampler.show(text)
        return self._message(text=text)

    def _call(self, name: str, args: Args) -> Message:
        call = ToolCall(id=f"call_{len(self._transcript.conversation)}", tool=self._tools[name].name, args=args)
        return self._message(calls=(call,))

    def _message(self, text: str = "", calls: tuple[ToolCall, ...] = ()) -> Message:
        return Message(
            role="assistant", text=text, calls=calls, plans=tuple(self._plans), introduced=self._transcript.introduced
        )
