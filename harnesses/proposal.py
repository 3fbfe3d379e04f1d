"""Proposes one rule from the user's words. The model only picks, slot by slot, from real choices.

It never writes a template, a pattern or a tool's name, so a wrong proposal is a wrong choice and never a
broken rule. A small model still chooses wrongly at times, so a proposal is shown before it is kept.
"""

import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import create_model

from habitus.agent.models.model import Model
from habitus.agent.prompts import prompt
from habitus.agent.tools.selection import shortlist
from habitus.checkers import values
from habitus.checkers.fields import resolve
from habitus.checkers.forms import evolve
from habitus.checkers.records import Call, ToolSpec, User
from habitus.checkers.rules import Rule
from habitus.checkers.templates import literal

MAX_TOOLS = 8
LONGEST_PHRASE = 6


@dataclass(frozen=True)
class Kind:
    """One shape of rule."""

    meaning: str
    condition: str | None = None
    value: Literal["text", "number"] | bool = True
    """What the condition takes: a slot to fill, or a constant."""
    action: str = "repair"
    per: str | None = None


ON_USE = {
    "never": Kind("it must never be used", action="reject"),
    "ask_first": Kind("the user must be asked before it is used", action="ask"),
}
ON_TEXT = {
    "starts_with": Kind("it must begin or open with certain words", "starts_with", "text"),
    "ends_with": Kind("it must finish, close or be signed with certain words", "ends_with", "text"),
    "excludes": Kind("certain words must never be in it", "excludes", "text", "reject"),
    "mentions": Kind("certain words must be mentioned in it, anywhere", "contains", "text", "reject"),
    "equals": Kind("it must always be one exact value", "equals", "text"),
    "lowercase": Kind("it must be in lower case", "lowercase"),
    "max_words": Kind("it may have only so many words", "max_words", "number", "reject"),
    "required": Kind("it must not be left blank", "not_empty", action="reject"),
    "tone": Kind("it should sound a certain way", action="advise"),
}
ON_NUMBER = {
    "cap": Kind("a single one must never be above a limit", "at_most", "number", "reject"),
    "ask_above": Kind("the user must be asked when it is above a limit", "at_most", "number", "ask"),
    "daily_total": Kind("a day's sum must stay within a limit", "total_at_most", "number", "reject", "day"),
    "weekly_total": Kind("a week's sum must stay within a limit", "total_at_most", "number", "reject", "week"),
    "monthly_total": Kind("a month's sum must stay within a limit", "total_at_most", "number", "reject", "month"),
    "equals": Kind("it must always be one exact value", "equals", "number"),
}
KINDS = {
    "boolean": {"true": Kind("it must be on", "equals", True), "false": Kind("it must be off", "equals", False)},
    "integer": ON_NUMBER,
    "number": ON_NUMBER,
    "array": {
        "includes": Kind("something must always be in it", "includes", "text"),
        "excludes": Kind("something must never be in it", "excludes", "text", "reject"),
    },
}
NONE = "none"


@dataclass(frozen=True)
class _Chooser:
    model: Model
    words: str

    async def pick(self, question: str, options: Mapping[str, str]) -> str:
        """One key of `options`. Those with no meaning given are allowed, but not listed."""
        if len(options) == 1:
            return next(iter(options))
        choice: Any = Literal[tuple(options)]
        text = prompt(__file__, "proposal", question=question, options=options, words=self.words)
        answer = await self.model.fill(text, create_model("Choice", answer=(choice, ...)), max_tokens=128)
        return str(answer.model_dump()["answer"])

    async def kind(self, subject: str, kinds: Mapping[str, Kind]) -> Kind:
        question = f"Classify what a user wants of {subject}. The kinds:"
        return kinds[await self.pick(question, {name: kind.meaning for name, kind in kinds.items()})]


async def propose(
    words: str, tools: Sequence[ToolSpec], recent: Sequence[Call], user: User, model: Model
) -> Rule | None:
    """The rule that `words` ask for, or None if they ask for none. The model sees no tool's results."""
    chooser, used = _Chooser(model, words), {call.tool for call in recent}
    writes = {t.name: t for t in shortlist(words, [tool for tool in tools if not tool.read_only], MAX_TOOLS, used)}
    listing = {name: tool.description[:100] + " (just used)" * (name in used) or name for name, tool in writes.items()}
    name = await chooser.pick("Which tool is a user's wish about?", listing | {NONE: "it is no standing wish"})
    if name == NONE:
        return None

    schema = writes[name].parameters
    fields = {field: resolve(item, schema) for field, item in schema.get("properties", {}).items()}
    listing = {field: str(item.get("description") or item.get("type") or field)[:80] for field, item in fields.items()}
    whole = {NONE: "it is about whether to use the tool at all"}
    field = await chooser.pick(f"Which argument of the tool {name} is a user's wish about?", listing | whole)
    if field == NONE:
        kind = await chooser.kind(f"the tool {name}", ON_USE)
    else:
        kind = await chooser.kind(f"the argument `{field}`", KINDS.get(str(fields[field].get("type")), ON_TEXT))

    value: Any = kind.value
    if kind.value in ("number", "text"):
        choices = _numbers(words) if kind.value == "number" else _phrases(words, user)
        if not choices:
            return None
        wanted = "the number" if kind.value == "number" else "only those exact words"
        question = f"A user says of `{field}` that {kind.meaning}. Give {wanted}.{_introduction(user)}"
        value = choices[await chooser.pick(question, dict.fromkeys(choices, ""))]

    data: dict[str, Any] = {"statement": words, "trigger": name, "on_violation": kind.action}
    if kind.condition:
        data |= {"field": field, "require": {kind.condition: {"limit": value, "per": kind.per} if kind.per else value}}
    parts = [name.replace(".", "_"), *([field, kind.condition, kind.per] if kind.condition else [kind.action])]
    rule = Rule.model_validate(data | {"name": "_".join(filter(None, parts))[-95:]})
    mark = hashlib.sha256(repr(value if kind.condition else words).encode()).hexdigest()[:4]
    return evolve(rule, name=f"{rule.name}_{mark}") if stacks(rule) else rule


def stacks(rule: Rule) -> bool:
    """Whether several rules of its shape can stand on one field."""
    return rule.on_violation == "advise" or any(c.key in ("contains", "excludes", "includes") for c in rule.require)


def _numbers(words: str) -> dict[str, Any]:
    spelt = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
    found = [values.number(text) for text in re.findall(r"\d+(?:,\d{3})*(?:\.\d+)?", words)]
    numbers = [int(n) if n == int(n) else float(n) for n in found if n]
    numbers += [n for n, word in enumerate(spelt, 1) if re.search(rf"(?i)\b{word}\b", words)]
    return {str(number): number for number in numbers}


def _phrases(words: str, user: User) -> dict[str, Any]:
    """Every short run of the user's words, as literal text, and what the profile knows, as a template."""
    tokens = words.split()[:80]
    runs = (" ".join(tokens[at : at + size]) for size in range(1, LONGEST_PHRASE + 1) for at in range(len(tokens)))
    phrases = {
        bare: literal(bare) for run in runs for bare in (run.strip(".,!?;:\"'“”‘’"), run.strip("\"'“”‘’")) if bare
    }
    profile = {text: f"{{{{ user.{key} }}}}" for key, text in user.model_dump(exclude={"timezone"}).items() if text}
    if user.first_name and user.last_name:
        profile[user.full_name] = "{{ user.first_name }} {{ user.last_name }}"
    return phrases | profile


def _introduction(user: User) -> str:
    facts = user.model_dump(include={"first_name", "last_name", "email"}, exclude_none=True)
    return "".join(f" The user's {key.replace('_', ' ')} is {text}." for key, text in facts.items())
