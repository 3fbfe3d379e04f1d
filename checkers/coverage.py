"""Says which rules can never act on the connected tools, and which writes no rule covers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches

from habitus.checkers import templates
from habitus.checkers.fields import has_field
from habitus.checkers.records import ToolSpec, User
from habitus.checkers.rules import Rule
from habitus.checkers.scene import matches


@dataclass(frozen=True)
class Gap:
    rule: str
    problem: str

    def __str__(self) -> str:
        return f"rule {self.rule}: {self.problem}"


def idle(rules: Sequence[Rule], tools: Sequence[ToolSpec]) -> Iterator[Gap]:
    for rule in rules:
        for trigger in rule.trigger:
            if not any(matches([trigger], tool.name) for tool in tools):
                hint = _suggestion(trigger, [tool.name for tool in tools])
                yield Gap(rule.name, f"no connected tool matches {trigger}.{hint}")
        covered = [tool for tool in tools if matches(rule.trigger, tool.name)]
        for field in rule.fields if covered else ():
            if not any(has_field(tool, field) for tool in covered):
                hint = _suggestion(field, [n for tool in covered for n in tool.parameters.get("properties", ())])
                yield Gap(rule.name, f"{', '.join(rule.trigger)} has no field {field}.{hint}")


def missing_profile(rules: Sequence[Rule], user: User) -> Iterator[Gap]:
    for rule in rules:
        for field in sorted(templates.user_fields(rule.written())):
            if getattr(user, field, "") is None:
                fix = f"Import a file with `user: {{{field}: ...}}`"
                yield Gap(rule.name, f"it needs your {field}, and stops its calls without it. {fix}.")


def uncovered(rules: Sequence[Rule], tools: Sequence[ToolSpec]) -> list[str]:
    writes = (tool.name for tool in tools if not tool.read_only)
    return [name for name in writes if not any(matches(rule.trigger, name) for rule in rules)]


def _suggestion(name: str, known: list[str]) -> str:
    close = get_close_matches(name, known, n=1, cutoff=0.7)
    return f" Did you mean {close[0]}?" if close else ""
