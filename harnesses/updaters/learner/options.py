"""For each kind of wish, every rule of that kind that some words could mean.

The model never writes a template, a pattern or a tool's name, so a wrong proposal is a wrong choice among
well-formed rules.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from habitus.checkers import roles, values
from habitus.checkers.fields import NOW, Schema
from habitus.checkers.records import ToolSpec
from habitus.checkers.roles import Role
from habitus.checkers.templates import literal
from habitus.harnesses.updaters.learner.lessons import Situation
from habitus.harnesses.updaters.learner.phrases import FIRST, LAST, Phrase
from habitus.harnesses.updaters.learner.quantities import WEEKDAYS, numbers, periods, times_of_day
from habitus.harnesses.updaters.learner.words import Words

DAWN = "05:00"
"""When "not after" a time of the evening ends."""
ADDRESS = re.compile(r"\w[\w.+'-]*@[\w-]+(?:\.[\w-]+)+|\+?\d[\d ()-]{5,18}\d")
_CHARACTERS = {
    r"emoji|emoticon": (r"\x{1F000}-\x{1FAFF}\x{2600}-\x{27BF}\x{2B00}-\x{2BFF}", "emoji"),
    r"\bdigit|numeral|\bnumbers\b": (r"\d", "digits"),
    r"punctuation": (r"\pP", "punctuation"),
}
SCRIPTS = {
    "Japanese": r"\p{Hiragana}\p{Katakana}",
    "Chinese": r"\p{Han}",
    "Korean": r"\p{Hangul}",
    "Russian": r"\p{Cyrillic}",
    "Greek": r"\p{Greek}",
    "Arabic": r"\p{Arabic}",
    "Hebrew": r"\p{Hebrew}",
}


@dataclass(frozen=True)
class Target:
    tool: ToolSpec
    field: str | None = None

    @property
    def schema(self) -> Schema:
        return roles.arguments(self.tool).get(self.field or "", {})


@dataclass(frozen=True)
class Clues:
    words: Words
    phrases: Sequence[Phrase]
    situation: Situation

    def source(self, tool: ToolSpec) -> dict[str, str]:
        """The live look-up on that tool's server, as a condition names it."""
        server = tool.name.partition(".")[0]
        beside = (name for name, source in self.situation.sources.items() if source.tool.startswith(f"{server}."))
        return next(({"in": name} for name in beside), {})


class Option:
    """One way to fill in a kind: what to call it, and its keys of a rule."""

    def __init__(self, shown: str | Phrase, require: dict[str, Any] | None, **keys: Any) -> None:
        self.phrase = shown if isinstance(shown, Phrase) else Phrase(shown, (), sure=True)
        self.keys = keys | ({"require": require} if require else {})


def begin(clues: Clues, target: Target) -> Iterator[Option]:
    return (Option(phrase, {"starts_with": list(phrase.texts)}) for phrase in clues.phrases)


def ending(clues: Clues, target: Target) -> Iterator[Option]:
    for phrase in clues.phrases:
        if phrase.texts[0] in (".", "!", "?", "..."):
            stops = [stop for stop in ".!" if stop != phrase.texts[0]]
            yield Option(phrase, {"ends_with": {"text": phrase.texts[0], "separator": ""}}, replaces=stops)
        else:
            longer = phrase.texts == (FIRST,) and clues.situation.user.last_name
            yield Option(phrase, {"ends_with": list(phrase.texts)}, replaces=[f"{FIRST} {LAST}"] if longer else [])


def mention(clues: Clues, target: Target) -> Iterator[Option]:
    yield from (Option(phrase, {"tagged": phrase.texts[0]}) for phrase in clues.phrases)
    for name in roles.arguments(target.tool, Role.AMOUNT):
        if name.isidentifier() and clues.words.has(rf"\bthe {name}\b"):
            yield Option(f"<the {name}>", {"tagged": f"{{{{ call.{name} | money }}}}"})


def avoid(clues: Clues, target: Target) -> Iterator[Option]:
    classes = [found for cue, found in _CHARACTERS.items() if clues.words.has(cue)]
    for characters, name in classes:
        yield Option(name, {"matches": {"pattern": f"^[^{characters}]*$", "meaning": f"have no {name}"}})
    elsewhere = re.findall(
        r"(?i)(?:instead|move|use|put|say|write|prefer|rather)\b[^,;.]*", clues.words.text.partition(", ")[2]
    )
    for phrase in (phrase for phrase in clues.phrases if phrase.sure or not classes):
        if any(phrase.label in clause for clause in elsewhere):  # in "no X, use Y", Y is what is wanted
            continue
        mark = not any(map(str.isalnum, "".join(phrase.texts)))  # only punctuation can go without loss of meaning
        excludes = {"text": list(phrase.texts), "whole_words": not mark, "except_quoted": True}
        yield Option(phrase, {"excludes": excludes}, replaces=list(phrase.texts) if mark else [])


def length(clues: Clues, target: Target) -> Iterator[Option]:
    words = clues.words
    for limit in (n - words.has(r"(?:fewer|less) than|\bunder\b") for n in numbers(words) if isinstance(n, int)):
        if limit and words.allows(r"word"):
            yield Option(f"{limit} words", {"max_words": limit})
        if limit <= 1_000 and words.allows(r"char|letters"):
            pattern = {"pattern": f"^(?s:.{{0,{limit}}})$", "meaning": f"have at most {limit} characters"}
            yield Option(f"{limit} characters", {"matches": pattern})


def script(clues: Clues, target: Target) -> Iterator[Option]:
    for language, letters in SCRIPTS.items():
        if clues.words.has(language):
            yield Option(language, {"matches": {"pattern": f"[{letters}]", "meaning": f"be written in {language}"}})


def required(clues: Clues, target: Target) -> Iterator[Option]:
    role, fills = roles.role(target.field or "", target.schema), dict[str | Phrase, str]()
    if role is Role.TIME:
        fills = {day: f"{{{{ today | coming('{day}') }}}}" for day in WEEKDAYS if clues.words.allows(day)}
    elif role is Role.PROSE:
        fills = {phrase: phrase.texts[0] for phrase in clues.phrases if phrase.sure}
    yield from (Option(shown, {"not_empty": True}, fill=fill) for shown, fill in fills.items())
    if not (fills and clues.words.cues):
        yield Option("anything but empty", {"not_empty": True})


def setting(clues: Clues, target: Target) -> Iterator[Option]:
    if "enum" in target.schema:
        yield from (Option(str(one), {"equals": _value(one)}) for one in target.schema["enum"][:20] if one is not None)
    else:
        yield Option(f"always {target.field}", {"equals": True})
        yield Option(f"never {target.field}", {"equals": False})


def exactly(clues: Clues, target: Target) -> Iterator[Option]:
    if target.schema.get("type") == "integer":
        return (Option(str(number), {"equals": number}) for number in numbers(clues.words))
    return (Option(phrase, {"equals": phrase.texts[0]}) for phrase in clues.phrases if phrase.sure)


def copies(clues: Clues, target: Target) -> Iterator[Option]:
    if target.field in target.tool.parameters.get("required", ()) and target.schema.get("type") != "array":
        return
    yield from (Option(address, {"includes": address}) for address in ADDRESS.findall(clues.words.text))
    if clues.words.allows(r"\b(?:me|myself|my own)\b"):
        yield Option("<the user>", {"includes": "{{ user.email }}"})


def bound(condition: str, action: str) -> Callable[[Clues, Target], Iterator[Option]]:
    def each(clues: Clues, target: Target) -> Iterator[Option]:
        if not clues.words.has(r"\bwords?\b|characters|\bmin(?:ute)?s?\b|one of"):
            yield from (Option(str(n), {condition: n}, on_violation=action) for n in numbers(clues.words))

    return each


def budget(clues: Clues, target: Target) -> Iterator[Option]:
    each = clues.words.has(r"(?:per|each|any one) (?:person|recipient)")
    by = list(roles.arguments(target.tool, Role.RECIPIENT))[:1] if each else []
    for limit in numbers(clues.words):
        for per in periods(clues.words):
            yield Option(f"{limit} a {per}", {"total_at_most": {"limit": limit, "per": per, "by": by}})


def hours(clues: Clues, target: Target) -> Iterator[Option]:
    words = clues.words
    early, late = times_of_day(words, 5), times_of_day(words, 12)
    windows = {f"not before {time}": [time, "24:00"] for time in early}
    windows |= {f"not after {time}": [DAWN, time] for time in late}
    if len(early) > 1:
        start, end = early[0], early[1] if early[1] > early[0] else late[-1]
        windows = {f"only from {start} to {end}": [start, end], f"never from {start} to {end}": [end, start]} | windows
    if len(early) == 1 and words.cues and (words.has("before|earl") != words.has("after|late|past")):
        wanted = "before" if words.has("before|earl") != words.has(r"\bonly\b") else "after"
        windows = {label: times for label, times in windows.items() if wanted in label}
    return (Option(label, {"time_between": times}) for label, times in windows.items())


def quota(clues: Clues, target: Target) -> Iterator[Option]:
    source = clues.source(target.tool) if target.field != NOW else {}
    for limit in (n for n in numbers(clues.words) if isinstance(n, int) and (source or target.field == NOW)):
        for per in periods(clues.words):
            yield Option(f"{limit} a {per}", {"count_at_most": {"limit": limit, "per": per} | source})


def gap(clues: Clues, target: Target) -> Iterator[Option]:
    words, source = clues.words, clues.source(target.tool) if target.field != NOW else {}
    units = [unit for unit, cue in {"minutes": "min", "hours": r"hour|\bhr", "days": "days"}.items() if words.has(cue)]
    lengths = [(n, unit) for n in numbers(words) if isinstance(n, int) for unit in units or ("minutes", "hours")]
    if words.has("(?:an|half) hour"):
        lengths = [(30, "minutes") if words.has("half") else (1, "hours")]
    return (Option(f"{n} {unit}", {"gap_at_least": {unit: n} | source}) for n, unit in lengths)


def repeat(clues: Clues, target: Target) -> Iterator[Option]:
    by = [name for role in (Role.RECIPIENT, Role.AMOUNT) for name in list(roles.arguments(target.tool, role))[:1]]
    named = [{"day": 1, "week": 7, "month": 30, "year": 365}[per] for per in periods(clues.words)]
    spans = [n for n in numbers(clues.words) if isinstance(n, int) and n < 400 and clues.words.allows("days")]
    for days in (spans or named[:3]) if by else ():
        once = {"limit": 1, "per": f"{days}d", "by": by}
        yield Option(f"within {days} days", {"count_at_most": once}, on_violation="ask")


def sequence(clues: Clues, target: Target) -> Iterator[Option]:
    members = re.findall(r"[A-Za-z#][\w#/-]*\d", clues.words.text)
    return (Option(member, {"next_in": {"sequence": member, "within": True}}) for member in members)


def turns(clues: Clues, target: Target) -> Iterator[Option]:
    for name in (phrase.texts[0] for phrase in clues.phrases if phrase.label.istitle() and not phrase.spare):
        for label, cycle in ((f"{name} is next", [name, FIRST]), ("the user is next", [FIRST, name])):
            yield Option(label, {"next_in": {"cycle": cycle, "within": True}}, on_violation="reject")


def folder(clues: Clues, target: Target) -> Iterator[Option]:
    places = (phrase for phrase in clues.phrases if phrase.label[0] != "<" and not values.addresses(phrase.label))
    return (Option(phrase, {"not_under": list(phrase.texts)}) for phrase in places)


def just(require: dict[str, Any] | None, **keys: Any) -> Callable[[Clues, Target], Iterator[Option]]:
    return lambda clues, target: iter([Option("yes", require, **keys)])


def _value(value: Any) -> Any:
    return literal(value) if isinstance(value, str) else value
