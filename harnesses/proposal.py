"""Proposes one rule from the user's words. The model only picks, slot by slot, from real choices.

It never writes a template, a pattern or a tool's name, so a wrong proposal is a wrong choice and never a
broken rule. A small model still chooses wrongly at times, so a proposal is shown before it is kept.
"""

import hashlib
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import create_model

from habitus.agent.models.model import Model
from habitus.agent.prompts import prompt
from habitus.agent.tools.selection import mentioned, short_names, shortlist
from habitus.checkers import values
from habitus.checkers.fields import resolve
from habitus.checkers.forms import evolve
from habitus.checkers.records import Call, ToolSpec
from habitus.checkers.rules import Rule
from habitus.checkers.templates import literal

MAX_TOOLS = 8
LONGEST_PHRASE = 6
QUOTES = "\"'“”‘’"


@dataclass(frozen=True)
class Kind:
    """One shape of rule."""

    meaning: str
    action: str
    condition: str | None = None
    types: Collection[str] = ()
    """Of the arguments that it can be about."""
    value: Literal["text", "number"] | bool = True
    """What the condition takes: a slot to fill, or a constant."""


TEXT, NUMBER = ("string",), ("number", "integer")
KINDS = {
    "starts_with": Kind("a text must begin or open with certain words", "repair", "starts_with", TEXT, "text"),
    "ends_with": Kind("a text must finish, close or be signed with certain words", "repair", "ends_with", TEXT, "text"),
    "avoid_words": Kind("certain words must not be in a text", "reject", "excludes", TEXT, "text"),
    "lowercase": Kind("a text must be in lower case", "repair", "lowercase", TEXT),
    "max_words": Kind("a text may have only so many words", "reject", "max_words", TEXT, "number"),
    "not_blank": Kind("something must not be left blank", "reject", "not_empty", TEXT),
    "tone": Kind("texts should sound a certain way", "advise"),
    "setting": Kind("a yes-or-no setting must always be one way", "repair", "equals", ("boolean",)),
    "copy_to": Kind("someone must always be among the recipients", "repair", "includes", ("array",), "text"),
    "cap": Kind("a single amount must not be above a limit", "reject", "at_most", NUMBER, "number"),
    "budget": Kind("the sum for a day, week or month has a limit", "reject", "total_at_most", NUMBER, "number"),
    "ask_above": Kind("ask the user when an amount is above a limit", "ask", "at_most", NUMBER, "number"),
    "ask_first": Kind("always ask the user before an action", "ask"),
    "forbid": Kind("an action must never be taken at all", "reject"),
}
PROFILE = {
    "first name": "{{ user.first_name }}",
    "last name": "{{ user.last_name }}",
    "full name": "{{ user.first_name }} {{ user.last_name }}",
    "name": "{{ user.first_name }}",
    "email address": "{{ user.email }}",
    "phone number": "{{ user.phone_number }}",
}
_PROFILE_REFERENCE = re.compile(rf"(?i)\bmy (?:own )?({'|'.join(PROFILE)})(?=\s*(?:[.!]|$))")
"""Words that end on "my last name" point to the profile. A small model would copy them out as the value."""
NO_WISH = {"no_wish": "thanks, a question or a remark"}


@dataclass(frozen=True)
class _Chooser:
    model: Model
    words: str

    async def pick(self, question: str, options: Mapping[str, str], words_last: bool = False) -> str:
        """One key of `options`. Those with no meaning given are allowed, but not listed."""
        if len(options) == 1:
            return next(iter(options))
        choice: Any = Literal[tuple(options)]
        text = prompt(__file__, "proposal", question=question, options=options, words=self.words, words_last=words_last)
        answer = await self.model.fill(text, create_model("Choice", answer=(choice, ...)), max_tokens=128)
        return str(answer.model_dump()["answer"])

    async def value(self, kind: Kind, field: str) -> Any:
        """What the condition takes."""
        if kind.types == ("boolean",):
            meanings = {"true": f"{field} is wanted", "false": f"{field} is not wanted"}
            return await self.pick(f"What does the user want the setting `{field}` to be?", meanings) == "true"
        if isinstance(kind.value, bool):
            return kind.value
        if kind.value == "text":
            return await self._text(kind)
        numbers = _numbers(self.words)
        value = numbers[await self.pick("Give the limit that the user sets.", dict.fromkeys(numbers, ""))]
        if kind.condition != "total_at_most":
            return value
        periods = {per: f"each {per}" for per in ("day", "week", "month", "year")}
        return {"limit": value, "per": await self.pick("For which period is the limit?", periods)}

    async def _text(self, kind: Kind) -> str:
        """Something of the profile, as a template that follows it, or some of the user's words, as a literal."""
        if reference := _PROFILE_REFERENCE.search(self.words):
            return PROFILE[reference[1].lower()]
        question = f"So {kind.meaning}. Which exact words? Give only those words."
        return literal(await self.pick(question, dict.fromkeys(_phrases(self.words), "")))


async def propose(words: str, tools: Sequence[ToolSpec], recent: Sequence[Call], model: Model) -> Rule | None:
    """The rule that `words` ask for, or None if they ask for none. The model sees no tool's results."""
    chooser, used = _Chooser(model, words), {call.tool for call in recent}
    writes = shortlist(words, [tool for tool in tools if not tool.read_only], MAX_TOOLS, used)
    possible = {
        name: kind for name, kind in KINDS.items() if _suits(kind, words) and any(_fits(kind, tool) for tool in writes)
    }
    meanings = {name: kind.meaning for name, kind in possible.items()} | NO_WISH
    if "setting" in possible:
        switches = dict.fromkeys(field for tool in writes for field in _fields(KINDS["setting"], tool))
        meanings["setting"] = f"something must always, or never, be {' or '.join(switches)}"
    kind = possible.get(
        await chooser.pick("Classify what a user wants of their assistant. The kinds:", meanings, words_last=True)
    )
    if kind is None:
        return None

    candidates = [tool for tool in writes if _fits(kind, tool)]
    fitting = short_names(mentioned(words, candidates) or candidates)
    meanings = {n: (t.description[:100] or n) + " (just used)" * (t.name in used) for n, t in fitting.items()}
    tool = fitting[await chooser.pick("Which tool is that about?", meanings)]
    name = tool.name
    data: dict[str, Any] = {"statement": words, "trigger": name, "on_violation": kind.action}
    parts = [name.replace(".", "_"), kind.action]
    if kind.condition:
        field = await chooser.pick(f"Which argument of {name} is that about?", _fields(kind, tool))
        value = await chooser.value(kind, field)
        data |= {"field": field, "require": {kind.condition: value}}
        parts[1:] = [field, kind.condition, *([value["per"]] if isinstance(value, dict) else [])]
    rule = Rule.model_validate(data | {"name": "_".join(parts)[-95:]})
    mark = hashlib.sha256(repr(data.get("require", words)).encode()).hexdigest()[:4]
    return evolve(rule, name=f"{rule.name}_{mark}") if stacks(rule) else rule


def stacks(rule: Rule) -> bool:
    """Whether several rules of its shape can stand on one field."""
    return rule.on_violation == "advise" or any(c.key in ("excludes", "includes") for c in rule.require)


def _suits(kind: Kind, words: str) -> bool:
    """A limit needs a number, and words with an amount in them ask for no blanket ban."""
    if kind.value == "number":
        return bool(_numbers(words))
    return kind.condition is not None or kind.action == "advise" or not re.search(r"\d", words)


def _fits(kind: Kind, tool: ToolSpec) -> bool:
    return not kind.condition or bool(_fields(kind, tool))


def _fields(kind: Kind, tool: ToolSpec) -> dict[str, str]:
    """The arguments of the right type, each with what it means."""
    schemas = {name: resolve(item, tool.parameters) for name, item in tool.parameters.get("properties", {}).items()}
    fitting = (
        n for n, schema in schemas.items() if schema.get("type", "string") in kind.types and not n.endswith("_id")
    )
    return {name: str(schemas[name].get("description") or name)[:80] for name in fitting}


def _numbers(words: str) -> dict[str, Any]:
    spelt = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
    found = [values.number(text) for text in re.findall(r"\d+(?:,\d{3})*(?:\.\d+)?", words)]
    numbers = [int(n) if n == int(n) else float(n) for n in found if n]
    numbers += [n for n, word in enumerate(spelt, 1) if re.search(rf"(?i)\b{word}\b", words)]
    return {str(number): number for number in numbers}


def _phrases(words: str) -> list[str]:
    """Every short run of the user's words, with and without the punctuation around it."""
    tokens = words.split()[:80]
    runs = (" ".join(tokens[at : at + size]) for size in range(1, LONGEST_PHRASE + 1) for at in range(len(tokens)))
    return [bare for run in runs for bare in (run.strip(QUOTES + ".,!?;:"), run.strip(QUOTES)) if bare] or [words]
