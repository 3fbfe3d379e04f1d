"""Enumerates tools, fields, conditions and values, and replays each candidate on what the user has judged."""

import hashlib
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property

from habitus.checkers import roles
from habitus.checkers.enforcement import check
from habitus.checkers.fields import NOW
from habitus.checkers.records import Args, ToolSpec
from habitus.checkers.roles import Role
from habitus.checkers.rules import Rule
from habitus.checkers.scene import Scene, matches
from habitus.harnesses.updaters.learner.kinds import KINDS
from habitus.harnesses.updaters.learner.lessons import Situation, Trial
from habitus.harnesses.updaters.learner.options import Clues, Option, Target
from habitus.harnesses.updaters.learner.phrases import phrases
from habitus.harnesses.updaters.learner.relevance import leaders, relevance, stems
from habitus.harnesses.updaters.learner.words import Words

MAX_TOOLS = 40
KEPT_TRIALS = 5
_AMOUNT = r"(?<![\w-])\d(?!\d* times)"


@dataclass(frozen=True)
class Method:
    """The parts of the learner that an ablation can take away."""

    replay: bool = True
    repair: bool = True
    narrow: bool = True
    """Whether code cuts the choices down before the model sees them."""


@dataclass(frozen=True)
class Candidate:
    option: Option
    rule: Rule


@dataclass(frozen=True)
class Search:
    words: Words
    situation: Situation
    method: Method

    @cached_property
    def clues(self) -> Clues:
        situation = self.situation
        names = " ".join(f"{tool.name} {' '.join(roles.arguments(tool))}" for tool in self.tools)
        known = {*re.findall(r"[^\W_]+", names.lower()), *map(str.lower, re.findall(r"(?<= )[A-Z]\w+", situation.task))}
        found = phrases(self.words, situation.user, situation.now.date(), known, self.method.narrow)
        return Clues(self.words, found, situation)

    @cached_property
    def suspects(self) -> list[tuple[str, Args]]:
        """The calls of which the words object to at least one. Empty where the words may be a plain instruction."""
        blamed = self.situation.calls if self.situation.complaint else ()
        calls = [citation.call for citation in self.words.cited] or blamed
        return [(call.tool, call.args) for call in calls] if self.method.replay else []

    @cached_property
    def tools(self) -> list[ToolSpec]:
        """The write tools that the words could be about, the likeliest first."""
        writes = [tool for tool in self.situation.tools if not tool.read_only]
        writes = [tool for tool in writes if tool.name in dict(self.suspects)] or writes
        scores = relevance(self.whole, {tool.name: f"{tool.name} {tool.description}" for tool in writes})
        used = {call.tool for call in self.situation.calls}
        return sorted(writes, key=lambda tool: (-scores[tool.name], tool.name not in used))[:MAX_TOOLS]

    @cached_property
    def whole(self) -> Words:
        """These words with the rest of their message, which may be what says whose tool they are about."""
        return Words(
            self.words.context
            if self.words.text in self.words.context
            else f"{self.words.context} {self.words.unquoted}".strip()
        )

    def cued(self) -> list[str]:
        """The kinds that the words point to. A wording with no phrase stays in: the user can be asked for one."""
        found = []
        for name, kind in KINDS.items() if self.words.cues else ():
            targets = self.targets(name)
            if name in ("setting", "habit"):  # "my usual one" may point to what was just used, "my usual line" not
                pointed = name == "habit" and self.words.has(r"(?:usual|normal|regular)(?: one|ly|\W*$)|habit|most")
                targets = [target for target in targets if pointed or self.names(target.field)]
            if name == "setting" or self.words.has(kind.cue) or (name == "ban" and any(map(self._forbids, targets))):
                found += [name] * any(name in ("begin", "ending") or self.viable(name, target) for target in targets)
        firm = [name for name in found if self.singles_out(name) or (name in ("begin", "ending") and self.suspects)]
        return [
            name
            for name in found
            if not any(name in KINDS[other].over and other not in KINDS[name].over for other in firm)
        ]

    def singles_out(self, kind: str) -> bool:
        """Whether the words leave no doubt that some rule of that kind could be meant."""
        targets = self.targets(kind)
        if kind == "ban" and any(map(self._forbids, targets)):
            return True
        if kind == "ban":
            return any(self.names(target.tool.name.partition(".")[2]) for target in targets) and not self.suspects
        if kind == "folder":
            return any(self.viable(kind, target) for target in targets)
        return any(candidate.option.phrase.sure for target in targets for candidate in self.candidates(kind, target))

    def _forbids(self, target: Target) -> bool:
        """Whether the words forbid a tool by its verb and its noun and no more, as "stop sharing photos" does."""
        verb, *nouns = re.findall(r"[a-z]+", target.tool.name.partition(".")[2].lower()) or [""]
        action = rf"{verb.removesuffix('e')}\w* (?:(?:an?|any|my) )?{' '.join(nouns)}s?(?:[.,;!]|$| (?:on|for) m[ey]\b)"
        return bool(nouns) and self.words.has(rf"(?:never|(?<!\bI )(?:don'?t|do not)|stop|quit) {action}")

    def viable_kinds(self, cued: Sequence[str]) -> list[str]:
        """What is left to try where no cue settles it: a setting, a phrase that stands out, or an amount."""
        kinds = [*cued, "setting", "begin", "ending", "mention", "cap"] if self.words.cues else list(KINDS)
        kinds = [kind for kind in kinds if kind in cued or not self.words.cues or self.singles_out(kind)]
        near = {
            kind: [t for t in self.targets(kind) if t.tool.name.partition(".")[0] in self.servers] for kind in kinds
        }
        return [kind for kind, targets in near.items() if any(self.viable(kind, target) for target in targets)]

    @cached_property
    def servers(self) -> list[str]:
        return self.likely_servers({tool.name.partition(".")[0] for tool in self.tools})

    def likely_servers(self, among: Collection[str]) -> list[str]:
        """Those that the words point to; all of them if they point to none. Everyday verbs do not count."""
        texts = dict.fromkeys(sorted(among), "")
        for tool in (tool for tool in self.tools if tool.name.partition(".")[0] in texts):
            texts[tool.name.partition(".")[0]] += f" {tool.name} {tool.description} {' '.join(roles.arguments(tool))}"
        nouns = Words(re.sub(r"(?i)\b(?:writ|send|put|add|sav|mak|us)(?:e|es|s|ing|ten)?\b", "", self.whole.text))
        likely = leaders(relevance(nouns, texts), 0.7) if self.method.narrow else texts
        return [server for server in texts if server in likely or stems(server) & stems(nouns.text)]

    def meaning(self, kind: str) -> str:
        switches = dict.fromkeys(str(target.field) for target in self.targets(kind)) if kind == "setting" else ()
        return ", ".join(list(switches)[:4]) or KINDS[kind].meaning

    def targets(self, kind: str) -> list[Target]:
        wanted, cited = KINDS[kind].roles, {(c.call.tool, c.field) for c in self.words.cited}
        if not wanted:  # a remark on one argument, or on an amount, is no reason to stop a whole tool
            partial = self.method.narrow and kind != "duplicate" and (cited or self.words.has(_AMOUNT))
            return [] if partial else [Target(tool) for tool in self.tools]
        found = []
        for tool in self.tools:
            fields = list(roles.arguments(tool, *wanted))
            if wanted == (Role.TIME,):  # when it takes place, or else when the call is made
                fields = [field for field in fields if field in tool.parameters.get("required", ())][:1] or [NOW]
            found += [Target(tool, f) for f in fields if not cited or (tool.name, f) in cited or f == NOW]
        return found

    def viable(self, kind: str, target: Target) -> bool:
        return next(self.candidates(kind, target), None) is not None

    def candidates(self, kind: str, target: Target) -> Iterator[Candidate]:
        """The rules of that kind that fail a call complained about."""
        for option in KINDS[kind].enumerate(self.clues, target):
            with suppress(ValueError):  # such as a phrase too long for a template
                rule = self._rule(kind, target, option)
                if KINDS[kind].stateful or self.explains(rule):
                    yield Candidate(option, rule)

    def explains(self, rule: Rule) -> bool:
        return not self.suspects or not all(self.passes(rule, tool, args) for tool, args in self.suspects)

    def consistent(self, rule: Rule) -> bool:
        """Whether it passes every call that the user has accepted."""
        return all(self.passes(rule, tool, args) for tool, args in self._accepted(rule))

    def passes(self, rule: Rule, tool: str, args: Args) -> bool:
        spec = next((spec for spec in self.situation.tools if spec.name == tool), ToolSpec(name=tool))
        return not check([rule], Scene(spec, args, self.situation.user, self.situation.now))

    def trials(self, rule: Rule) -> tuple[Trial, ...]:
        if rule.reads_history or rule.on_violation == "advise" or not self.method.replay:
            return ()
        last = self.suspects or [(call.tool, call.args) for call in self.situation.calls]
        groups = {"complained" if self.suspects else "nothing": last, "accepted": self._accepted(rule)}
        return tuple(
            Trial(tool=tool, value=_part(rule, args), said=said, passes=self.passes(rule, tool, args))
            for said, calls in groups.items()
            for tool, args in [call for call in calls if matches(rule.trigger, call[0])][-KEPT_TRIALS:]
        )

    def _accepted(self, rule: Rule) -> list[tuple[str, Args]]:
        """Evidence is per field: a complaint about another argument leaves this one accepted."""
        verdicts = [v for tool in rule.trigger for v in self.situation.verdicts(tool) if v.field in (None, *rule.field)]
        refused = [
            _part(rule, args) for args in (*(v.args for v in verdicts if not v.accepted), *dict(self.suspects).values())
        ]
        kept = (v for v in verdicts if v.accepted and _part(rule, v.args) not in refused)
        return [(verdict.tool, verdict.args) for verdict in kept] if self.method.replay else []

    def _rule(self, kind: str, target: Target, option: Option) -> Rule:
        tools, fields = self._reach(kind, target)
        name = re.sub(r"\W+", "_", f"{target.tool.name} {target.field or ''} {kind}")[-90:]
        if kind in ("avoid", "mention", "copy", "folder", "budget", "quota"):  # several can stand on one field
            name += "_" + mark(option.phrase.label.split()[-1])
        keys = {"name": name, "statement": self.words.text, "trigger": tools, "field": fields} | option.keys
        rule = Rule.model_validate(keys)
        weakened = not self.method.repair and rule.on_violation == "repair"
        return Rule.model_validate(keys | {"on_violation": "reject"}) if weakened else rule

    def _reach(self, kind: str, target: Target) -> tuple[list[str], list[str]]:
        if target.field in (None, NOW) or KINDS[kind].reach == "tool":
            return [target.tool.name], [target.field] if target.field else []
        siblings = (tool for tool in self.siblings(target.tool) if target.field in roles.arguments(tool))
        fields, prose = [str(target.field)], list(roles.arguments(target.tool, Role.PROSE))
        if KINDS[kind].reach == "prose" and not self.words.cited and not any(self.names(field) for field in prose):
            fields = prose
        return [target.tool.name, *(tool.name for tool in siblings)], fields

    def siblings(self, tool: ToolSpec) -> list[ToolSpec]:
        """The other write tools of its server."""
        server = tool.name.partition(".")[0]
        return [t for t in self.situation.tools if t.name.startswith(f"{server}.") and not t.read_only and t != tool]

    def names(self, name: str | None) -> bool:
        """Whether the words name that argument or tool, give or take an ending or a slip of the finger."""
        said = re.findall(r"[a-z]+", self.words.unquoted.lower())
        parts = (
            part for part in re.findall(r"[a-z]{2,}", (name or "").lower()) if part not in ("to", "id", "is", "at")
        )
        return any(
            part in said or stems(part) & stems(" ".join(said)) or get_close_matches(part, said, 1, 0.85)
            for part in parts
        )


def mark(text: str) -> str:
    """A short suffix that tells one rule's name from another's."""
    return text.lower() if re.fullmatch(r"[A-Za-z0-9]{1,8}", text) else hashlib.sha256(text.encode()).hexdigest()[:4]


def _part(rule: Rule, args: Args) -> object:
    return args.get(rule.field[0]) if len(rule.field) == 1 and rule.field[0] != NOW else args


def overlap(one: Sequence[str], other: Sequence[str]) -> bool:
    """Whether two triggers share a tool, as far as their spelling shows."""
    return any(matches(one, name) for name in other) or any(matches(other, name) for name in one)
