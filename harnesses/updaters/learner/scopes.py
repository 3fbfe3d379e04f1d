"""Limits a rule to a person, a topic or a time."""

import re
from dataclasses import dataclass
from datetime import date
from typing import Any

from habitus.checkers import roles
from habitus.checkers.roles import Role
from habitus.checkers.rules import Rule
from habitus.checkers.scene import matches
from habitus.checkers.templates import literal
from habitus.harnesses.updaters.learner.kinds import ADDRESS
from habitus.harnesses.updaters.learner.quantities import last_days
from habitus.harnesses.updaters.learner.reader import NOT_SAID, Reader
from habitus.harnesses.updaters.learner.search import Search

SCOPES = ("for_person", "except_person", "for_topic", "temporary")


@dataclass(frozen=True)
class Open(Exception):
    """The words leave something open that only the user can settle."""

    question: str


def rewritten(rule: Rule, **keys: Any) -> Rule:
    return Rule.model_validate(rule.written() | keys)


async def scoped(rule: Rule, scope: str, search: Search, reader: Reader) -> Rule:
    if scope == "temporary":
        return rewritten(rule, until=await last_day(search, reader))
    if scope == "for_topic":
        return rewritten(rule, about=await span("For which things only?", reader))
    covered = (tool for tool in search.situation.tools if matches(rule.trigger, tool.name))
    fields = list(dict.fromkeys(name for tool in covered for name in roles.arguments(tool, Role.RECIPIENT)))
    if not fields:
        return rule
    person = literal(await _address(search, reader))
    if scope == "for_person":
        return rewritten(rule, when={fields[0]: {"equals": person}})
    earlier = rule.written().get("unless", {}).get(fields[0], {})
    others = earlier.get("one_of", earlier.get("equals", []))
    exempt = {"one_of": [*(others if isinstance(others, list) else [others]), person]}
    return rewritten(rule, unless=dict.fromkeys(fields, exempt))


async def last_day(search: Search, reader: Reader) -> date:
    days = last_days(search.words, search.situation.now.date())
    if not days:
        raise Open("Until when?")
    return days[await reader.pick("Until when?", list(days))]


async def span(question: str, reader: Reader, longest: int = 3) -> str:
    """A few of the user's words, as the model picks them."""
    clauses = [clause.split() for clause in re.split(r"[.,;:!?…\"，。]", reader.words.text)]
    runs = (c[at : at + size] for size in range(1, longest + 1) for c in clauses for at in range(min(len(c), 60)))
    return await reader.pick(question, list(dict.fromkeys(" ".join(run)[:100] for run in runs)) or [NOT_SAID])


async def _address(search: Search, reader: Reader) -> str:
    """One in the words, or the one known recipient with that name in it. A name alone would exempt a namesake."""
    if given := ADDRESS.findall(search.words.text):
        return await reader.pick("Which person?", given)
    names = [phrase.label for phrase in search.clues.phrases if phrase.label.istitle() and not phrase.spare]
    name = names[0] if len(names) == 1 else await span("Which person?", reader, 2)
    parts = {part.casefold() for part in name.split()}
    known = [
        who for who in search.situation.people() if parts <= set(re.split(r"[\W_]+", who.partition("@")[0].casefold()))
    ]
    if len(known) != 1:
        raise Open(f'Which address or number is "{name}"?')
    return known[0]
