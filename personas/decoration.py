"""Takes a preference's decoration off a call, so that a task's own test judges the task and not the style.

A repair writes "Hi, paid. Mara", and a model writes "Hi Ana! Paid. Best, Mara." Both must come down to "paid.", or
the arms that repair would complete more tasks for their style alone. Whether "Ana" or "Best" is decoration or the
message cannot be told from its looks, so there are several readings, and a task is complete if one of them passes.
"""

import re
from collections.abc import Sequence
from itertools import product

from habitus.checkers.call_context import matches
from habitus.checkers.conditions.affixes import Affix, Computed
from habitus.checkers.conditions.base import Show
from habitus.checkers.records import Args, User
from habitus.checkers.rules import showing
from habitus.personas.forgiving import FINAL_PUNCTUATION
from habitus.personas.persona import Persona

Calls = list[tuple[str, Args]]
_PRIVATE_FORMAT = re.compile(r"\[(?:K7|Q3)\|[^|]*\|(.*)\]")
_JOINTS = " \t\r\n,:;-–—~"
_FEW_WORDS = r"[\w'’]+(?: [\w'’]+){0,2}"
_ADDRESSEE = re.compile(rf"^{_FEW_WORDS} ?[,!.:;\n–—-]")
_VALEDICTION = re.compile(rf"(?<=[.!?,\n])\s*{_FEW_WORDS}[.!]?$")


def readings(persona: Persona, user: User, calls: Sequence[tuple[str, Args]]) -> list[Calls]:
    """The distinct ways of taking some decoration off these calls, the narrowest first."""
    found: list[Calls] = []
    for addressee, valediction in product((False, True), repeat=2):
        bare = [(tool, undecorated(persona, user, tool, args, addressee, valediction)) for tool, args in calls]
        if bare != list(calls) and bare not in found:
            found.append(bare)
    return found


def undecorated(
    persona: Persona, user: User, tool: str, args: Args, addressee: bool = False, valediction: bool = False
) -> Args:
    """`args` without the prefixes, suffixes and tags that the persona asks for. Letter case is not restored.

    With `addressee`, a few words that stand apart after a prefix go with it. With `valediction`, so do those before a
    suffix.
    """
    show, args = showing(user), dict(args)
    demands = [
        (field, condition)
        for rule in persona.rules
        if matches(rule.trigger, tool)
        for field in rule.field
        for condition in rule.require
        if isinstance(condition, Affix | Computed) and isinstance(args.get(field), str)
    ]
    for field, condition in sorted(demands, key=lambda demand: -(demand[1].stage or 0)):
        if match := _PRIVATE_FORMAT.fullmatch(args[field].strip()):
            bare: str | None = match[1]
        elif isinstance(condition, Computed):
            bare = condition.split(args[field])[0]
        elif condition.at_end:
            bare = _without_closing(args[field], condition, show, valediction)
        else:
            bare = _without_opening(args[field], condition, show, addressee)
        if bare and bare != args[field].strip():
            args[field] = bare.strip(" ,-") or bare
    return args


def _without_opening(text: str, condition: Affix, show: Show, addressee: bool) -> str | None:
    rest = _without(text, condition, show)
    if rest is None:
        return None
    if addressee:
        rest = _ADDRESSEE.sub("", rest) or rest
    return rest.lstrip(_JOINTS + "!.")


def _without_closing(text: str, condition: Affix, show: Show, valediction: bool) -> str | None:
    rest = _without(text, condition, show) or _without(text.rstrip().rstrip(FINAL_PUNCTUATION), condition, show)
    if rest is None:
        return None
    rest = rest.rstrip(_JOINTS)
    return _VALEDICTION.sub("", rest).rstrip(_JOINTS) if valediction else rest


def _without(text: str, condition: Affix, show: Show) -> str | None:
    return next(filter(None, (condition.without(text, show(affix)) for affix in condition.text)), None)
