"""TRACE (Zhou et al., 2026b): complaints compiled into string checks on a call's arguments.

The checks come back as rules that reject. The assistant applies them at each call. The benchmark, like the
paper's adaptation, applies them to the finished episode and retries it in a fresh world.
"""

import re
from collections.abc import Sequence
from typing import Any, Literal

from pydantic import Field, create_model

from habitus.agent.harness import Harness, Learning, Note
from habitus.agent.models.model import BadOutput
from habitus.agent.models.primers import primer
from habitus.agent.prompts import prompt
from habitus.checkers import values
from habitus.checkers.conditions import Condition, Site
from habitus.checkers.conditions.base import Show
from habitus.checkers.forms import Frozen, evolve
from habitus.checkers.records import Episode, Feedback, ToolSpec
from habitus.checkers.rules import Rule

CAPACITY = 12
LONGEST_VALUE = 24
"""A longer part of a text was copied from one episode, and would fail every other. AppWorld-P sets the same limit."""
FINAL_PUNCTUATION = ".!?"
Test = Literal["equals", "starts_with", "ends_with", "contains", "not_starts_with", "not_ends_with", "not_contains"]


class StringCheck(Frozen):
    instruction: str
    argument: str
    """As `server.tool.argument`."""
    test: Test
    value: str


class Checks(Frozen):
    checks: tuple[StringCheck, ...] = ()
    updates: int = 0
    parse_failures: int = 0
    evictions: int = 0


class Predicate(Condition):
    """A check as a condition. It is the method's own, and no part of the rule language."""

    key, per_item = "_trace_check", False
    check: StringCheck

    def test(self, value: Any, site: Site) -> bool:
        if site.slot.path[0] not in site.scene.args:  # as in the paper, an absent argument skips the check
            return True
        text, wanted = values.text(value).strip().lower(), self.check.value.strip().lower()
        holds = {
            "equals": text == wanted,
            "starts_with": text.startswith(wanted),
            "ends_with": text.endswith(wanted) or text.rstrip(FINAL_PUNCTUATION).endswith(wanted),
            "contains": wanted in text,
        }
        return holds[self.check.test.removeprefix("not_")] != self.check.test.startswith("not_")

    def describe(self, show: Show) -> str:
        verb = re.sub(r"s(?=_|$)", "", self.check.test).replace("_", " ")
        return f"{verb} {values.quote(self.check.value)}"

    def written(self) -> Any:
        return self.check.model_dump()


class Trace:
    def initial(self) -> Checks:
        return Checks()

    async def update(self, state: Checks, episode: Episode, feedback: Feedback, env: Learning) -> Checks:
        used = {call.tool for call in episode.writes}
        arguments = [
            f"{t.name}.{a}" for t in episode.tools if t.name in used for a in t.parameters.get("properties", ())
        ]
        if feedback.accepted or not arguments:
            return state
        choice: Any = Literal[tuple(arguments)]
        check: Any = create_model("Check", __base__=StringCheck, argument=(choice, ...))
        schema = create_model("Compiled", checks=(list[check], Field(max_length=6)))
        question = prompt(__file__, "trace", arguments=arguments, episode=episode, feedback=feedback)
        try:
            compiled = (await env.model.fill(question, schema, 640, primer(__file__, "trace"))).model_dump()["checks"]
        except BadOutput:
            return evolve(state, parse_failures=state.parse_failures + 1)
        # A new check replaces one that it could not hold beside, such as another ending.
        usable = filter(_is_general, (StringCheck(**check) for check in compiled))
        latest = {_slot(check): check for check in (*state.checks, *usable)}
        kept = tuple(latest.values())[-CAPACITY:]
        return evolve(
            state, checks=kept, updates=state.updates + 1, evictions=state.evictions + len(latest) - len(kept)
        )

    async def recall(self, state: Checks, task: str, tools: Sequence[ToolSpec]) -> Harness:
        notes = [Note(text) for text in dict.fromkeys(check.instruction for check in state.checks)]
        return Harness(notes, [_rule(number, check) for number, check in enumerate(state.checks, 1)])


def _is_general(check: StringCheck) -> bool:
    return bool(check.value.strip()) and (check.test == "equals" or len(check.value) <= LONGEST_VALUE)


def _slot(check: StringCheck) -> tuple[str, ...]:
    exclusive = check.test in ("equals", "starts_with", "ends_with")
    return check.argument, check.test, "" if exclusive else check.value.lower()


def _rule(number: int, check: StringCheck) -> Rule:
    tool, _, argument = check.argument.rpartition(".")
    rule = {"name": f"check_{number}", "trigger": tool, "field": argument, "on_violation": "reject"}
    return Rule.model_validate(rule | {"require": Predicate(check=check)})
