"""From one wish to one rule: the model ranks the candidates that the search leaves, a slot at a time."""

import re
from collections.abc import Sequence

from habitus.checkers import roles, values
from habitus.checkers.conditions.general import Includes
from habitus.checkers.conditions.history import Historic
from habitus.checkers.enforcement import repair
from habitus.checkers.fields import NOW
from habitus.checkers.forms import evolve
from habitus.checkers.records import ToolSpec
from habitus.checkers.roles import Role
from habitus.checkers.rules import Rule
from habitus.checkers.scene import Scene, matches
from habitus.checkers.templates import literal
from habitus.harnesses.updaters.learner.kinds import KINDS, WORDING
from habitus.harnesses.updaters.learner.lessons import Belief, Evidence
from habitus.harnesses.updaters.learner.options import Target
from habitus.harnesses.updaters.learner.reader import MAX_LISTED, NOT_SAID, Reader
from habitus.harnesses.updaters.learner.relevance import leaders, relevance
from habitus.harnesses.updaters.learner.scopes import Open, Scopes, rewritten, topic
from habitus.harnesses.updaters.learner.search import Candidate, Search, mark
from habitus.harnesses.updaters.learner.words import GAP, Words

RUNNERS_UP = 3
_ENDS = {"begin": "starts_with", "ending": "ends_with"}


async def propose(kind: str, search: Search, reader: Reader) -> Belief:
    """Raises `Open` if no candidate is left."""
    viable = [target for target in search.targets(kind) if search.viable(kind, target)]
    asking = KINDS[kind].question.replace("does the user", "do you")
    if not viable:
        raise Open(asking)
    target = await _where(_narrowed(viable, search, kind), Reader(reader.model, search.whole))
    found = list(search.candidates(kind, target))
    found = [c for c in found if c.rule.reads_history or search.consistent(c.rule) or c.option.phrase.sure] or found
    best = await _best(kind, found, search, reader)
    if best is None:
        raise Open(asking)
    rule = await _scoped(await _completed(kind, best.rule, target, search, reader), search, reader)
    others = (c.rule for c in found if c is not best and (c.option.phrase.spare or len(found) <= RUNNERS_UP + 1))
    scope = rule.model_dump(include={"trigger", "when", "unless", "about", "until"})
    runners_up = tuple(rewritten(other, **scope) for other in others)[:RUNNERS_UP]
    said = search.words.context if search.words.text in search.words.context else search.words.text
    return Belief(
        rule=rule, evidence=Evidence(words=(said,), trials=search.trials(rule), runners_up=runners_up, kinds=(kind,))
    )


def advice(search: Search) -> Belief:
    """The words themselves, for the model to read beside the tools that they are about, or else beside all."""
    targets, text = _narrowed(search.targets("begin"), search, "begin"), search.words.text
    tools = [target.tool.name for target in targets] or [tool for tool, _ in search.suspects]
    servers = dict.fromkeys(f"{_server(tool)}.*" for tool in tools) or ["*"]
    keys = {"name": f"advice_{mark(text + ' ')}", "statement": text, "trigger": list(servers), "on_violation": "advise"}
    return Belief(rule=Rule.model_validate(keys), evidence=Evidence(words=(text,), kinds=("tone",)))


def tie(belief: Belief, search: Search) -> str | None:
    """Where the words name two forms equally well: the question, with an example of each."""
    rule, situation, sure = belief.rule, search.situation, [p for p in search.clues.phrases if p.sure]
    if not (
        belief.evidence.runners_up
        and rule.field
        and any(p.spare for p in sure)
        and all(p.label[0] == "<" for p in sure)
    ):
        return None
    tool = next(tool for tool in situation.tools if matches(rule.trigger, tool.name))
    scene = Scene(tool, {rule.field[0]: GAP}, situation.user, situation.now)
    one, other = (values.quote(repair([r], scene).args[rule.field[0]]) for r in (rule, belief.evidence.runners_up[0]))
    return f"Like {one}, like {other}, or another way?" if one != other else None


async def _where(targets: Sequence[Target], reader: Reader) -> Target:
    shown: dict[str, Target] = {}
    for target in targets:
        server, _, tool = target.tool.name.partition(".")
        shown.setdefault(f"{server} {tool if target.field in (None, NOW) else target.field}", target)
    meanings = {label: target.tool.description.split(".")[0][:50] for label, target in list(shown.items())[:MAX_LISTED]}
    return shown[await reader.pick("What is that about?", meanings)]


def _narrowed(targets: Sequence[Target], search: Search, kind: str) -> Sequence[Target]:
    """Those on the server that the words point to, or else the one just used; and any tool or argument named."""
    if not (search.method.narrow and targets):
        return targets
    likely = search.likely_servers({_server(target.tool.name) for target in targets})
    used = {_server(call.tool) for call in search.situation.calls}
    ruled = {
        _server(tool)
        for rule in search.situation.rules
        for c in rule.require
        for tool in rule.trigger
        if c.key == _ENDS.get(kind)
    }
    likely = (
        [server for server in likely if server in used] or [server for server in likely if server in ruled] or likely
    )
    targets = [target for target in targets if _server(target.tool.name) in likely]
    if named := [target for target in targets if search.names(target.field) and target.field != NOW]:
        return named
    if targets[0].field in (None, NOW):
        forbidden = re.search(r"(?i)(?:never|n'?t|not|stop|quit|no)\b[^,;.]*", search.words.unquoted)
        said = Words(forbidden[0]) if forbidden and kind == "ban" and not search.suspects else search.whole
        scores = relevance(said, {target.tool.name: target.tool.name for target in targets})
        targets = [target for target in targets if target.tool.name in leaders(scores, 1)]
        return [t for t in targets if any(call.tool == t.tool.name for call in search.situation.calls)] or targets
    paths = [target for target in targets if roles.role(str(target.field), target.schema) is Role.PATH]
    return paths or targets  # a numbered file has the number in its name


async def _scoped(rule: Rule, search: Search, reader: Reader) -> Rule:
    """A complaint is about the call in hand, so the person and the day that it names limit nothing."""
    if search.suspects or search.situation.complaint or not search.words.cues:
        return rule
    scopes = Scopes(search, reader)
    if not any(isinstance(condition, Includes | Historic) for condition in rule.require):
        rule = await scopes.for_person(rule, exempt=search.words.has(r"unless|except|but not|apart from|other than"))
        rule = rewritten(rule, about=topic(search, rule))
    return rewritten(rule, until=await scopes.last_day())


async def _best(kind: str, found: Sequence[Candidate], search: Search, reader: Reader) -> Candidate | None:
    shown = {c.option.phrase.label: c for c in reversed(found) if not c.option.phrase.spare}
    shown = dict(reversed(shown.items())) or {found[0].option.phrase.label: found[0]}
    certain = search.method.narrow and all(candidate.option.phrase.sure for candidate in shown.values())
    doubtful = kind in WORDING and not certain
    return shown.get(await reader.pick(KINDS[kind].question, [*shown, *([NOT_SAID] if doubtful else [])]))


async def _completed(kind: str, rule: Rule, target: Target, search: Search, reader: Reader) -> Rule:
    """What some kinds need besides a value."""
    if kind == "turns":  # or every mention of either name would count as a turn
        chore = re.search(
            r"(?i)\b(?:turns|alternate|rota) (?:on|at|with|for|doing) [\w ]*?(\w+)(?=[,.]| so\b|$)", search.words.text
        )
        nouns = [chore[1]] if chore else re.findall(r"\b\w{4,}\b", search.words.text)[:40] or [search.words.text]
        word = await reader.pick("Which one word names the chore?", list(dict.fromkeys(nouns)))
        return rewritten(rule, when={target.field: {"contains": literal(word)}})
    tools = [t for t in search.situation.tools if t == target.tool or t in search.siblings(target.tool)]
    sending = [tool.name for tool in tools if _reaches_people(tool)]
    # Asking before "sending" must not be got round by replying. A draft reaches nobody.
    return evolve(rule, trigger=tuple(sending)) if kind == "permission" and sending[:1] == [target.tool.name] else rule


def _reaches_people(tool: ToolSpec) -> bool:
    drafts = re.search(r"(?i)draft", tool.name)
    return bool(roles.arguments(tool, Role.RECIPIENT)) and not drafts and not roles.arguments(tool, Role.AMOUNT)


def _server(tool: str) -> str:
    return tool.partition(".")[0]
