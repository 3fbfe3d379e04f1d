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
from habitus.harnesses.updaters.learner.options import ADDRESS
from habitus.harnesses.updaters.learner.quantities import WEEKDAYS, last_days
from habitus.harnesses.updaters.learner.reader import Reader
from habitus.harnesses.updaters.learner.relevance import stems
from habitus.harnesses.updaters.learner.search import Search

_PERSON = re.compile(
    r"\b(?i:to|for|except|(?:text|messag|e?mail|call|pay|invit)(?:s|es?|ing)?) "
    r"(?:(?i:my) ([a-z]+)|([A-Z][a-z]+(?: [A-Z][a-z]+)?))\b"
)
_TOPIC = re.compile(r"(?i)(?:^(?=\w+ \w+:)|\b(?:the|my|for|on|in|only|just) )(?=((\w+) (\w+)))")
_NO_TOPIC = re.compile(
    r"(?i)my|the|all|any|every|each|future|new|outgoing|own|next|other|same|last|th[io]se?|that|\w+ing(?<!meeting)|an?"
)
_TEMPORARY = (
    r"\buntil\b|\btill\b|through \w+day|(?:only|just|for) (?:for )?(?:today|tonight|tomorrow)|^today|today only"
)
_TEMPORARY += r"|(?:this|rest of the) (?:week|month)|for the next"


class Open(Exception):
    """The words leave something open that only the user can settle. Its message is the question."""


def rewritten(rule: Rule, **keys: Any) -> Rule:
    return Rule.model_validate(rule.written() | keys)


def topic(search: Search, rule: Rule) -> str | None:
    """A word that narrows the tool's own noun, as "holiday" does in "my holiday photos"."""
    text = search.whole.unquoted
    tools = [tool for tool in search.situation.tools if matches(rule.trigger, tool.name)]
    nouns = stems(" ".join(tool.name for tool in tools))
    own = stems(" ".join(f"{tool.name} {tool.description} {' '.join(roles.arguments(tool))}" for tool in tools))
    for phrase, modifier, noun in _TOPIC.findall(text):
        if (stems(noun) & nouns or noun == "ones") and not _NO_TOPIC.fullmatch(modifier) and not stems(modifier) & own:
            return str(phrase).replace(" ones", f" {tools[0].name.partition('.')[0]}") if tools else None
    return None


@dataclass(frozen=True)
class Scopes:
    search: Search
    reader: Reader

    async def last_day(self) -> date | None:
        words = self.search.words
        days = last_days(words, self.search.situation.now.date()) if words.has(_TEMPORARY) else {}
        return days[await self.reader.pick("Until when?", list(days))] if days else None

    async def for_person(self, rule: Rule, exempt: bool) -> Rule:
        """`rule` for just the person whom the words name, or for everyone else. Unchanged if they name nobody."""
        covered = (tool for tool in self.search.situation.tools if matches(rule.trigger, tool.name))
        fields = list(dict.fromkeys(name for tool in covered for name in roles.arguments(tool, Role.RECIPIENT)))
        person = await self._address(rule) if fields else None
        if person is None:
            return rule
        if not exempt:
            return rewritten(rule, when={fields[0]: {"equals": literal(person)}})
        earlier = rule.written().get("unless", {}).get(fields[0], {})
        others = earlier.get("one_of", earlier.get("equals", []))
        spared = {"one_of": [*(others if isinstance(others, list) else [others]), literal(person)]}
        return rewritten(rule, unless=dict.fromkeys(fields, spared))

    async def _address(self, rule: Rule) -> str | None:
        """One in the words, or the one known recipient with that name in it. A name alone would exempt a namesake."""
        search, demanded = self.search, str(rule.written().get("require", ""))
        if given := [address for address in ADDRESS.findall(search.words.text) if address not in demanded]:
            return await self.reader.pick("Which person?", given)
        things = stems(
            " ".join(f"{t.name} {t.description} {' '.join(roles.arguments(t))}" for t in search.situation.tools)
        )
        things |= stems(f"{demanded} {search.situation.user.full_name} name initials {' '.join(WEEKDAYS)} english")
        names = (relation or name for relation, name in _PERSON.findall(search.words.unquoted))
        name = next((name for name in names if not stems(name) & things), None)
        if name is None:
            return None
        parts = set(name.casefold().split())
        known = [
            who
            for who in search.situation.people()
            if parts <= set(re.split(r"[\W_]+", who.partition("@")[0].casefold()))
        ]
        if len(known) != 1:
            raise Open(f'Which address or number is "{name}"?')
        return known[0]
