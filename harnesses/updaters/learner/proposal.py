"""From one wish to one rule: the model ranks the candidates that the search leaves, a slot at a time."""

from collections.abc import Sequence

from habitus.checkers.forms import evolve
from habitus.checkers.rules import Rule
from habitus.checkers.templates import literal
from habitus.harnesses.updaters.learner.kinds import KINDS, WORDING_CUES, Target
from habitus.harnesses.updaters.learner.lessons import Belief, Evidence
from habitus.harnesses.updaters.learner.reader import MAX_LISTED, NOT_SAID, Reader
from habitus.harnesses.updaters.learner.scopes import Open, rewritten, span
from habitus.harnesses.updaters.learner.search import Candidate, Search, leaders, mark, relevance

RUNNERS_UP = 3
MAX_SIBLINGS = 4


async def propose(kind: str, search: Search, reader: Reader, beside: Sequence[Rule] = ()) -> Belief:
    """`beside` holds the rules that the same words have given already. Raises `Open` if no candidate is left."""
    servers = {_server(tool) for rule in beside for tool in rule.trigger}
    targets = [target for target in search.targets(kind) if not servers or _server(target.tool.name) in servers]
    viable = [target for target in targets if search.viable(kind, target)]
    asking = KINDS[kind].question.replace("does the user", "do you")
    if not viable:
        raise Open(asking)
    target = await _where(viable, search, reader)
    taken = [condition.written() for rule in beside for condition in rule.require]
    found = list(search.candidates(kind, target))
    found = [c for c in found if not any(_same_text(r.written(), t) for r in c.rule.require for t in taken)] or found
    found = [c for c in found if c.rule.reads_history or search.consistent(c.rule) or c.option.phrase.sure] or found
    best = await _best(kind, found, search, reader)
    if best is None:
        raise Open(asking)
    rule = await _completed(kind, best.rule, target, search, reader)
    others = (c.rule for c in found if c is not best and (c.option.phrase.spare or len(found) <= RUNNERS_UP + 1))
    runners_up = tuple(rewritten(other, trigger=rule.trigger) for other in others)[:RUNNERS_UP]
    evidence = Evidence(words=(search.words.text,), trials=search.trials(rule), runners_up=runners_up, kinds=(kind,))
    return Belief(rule=rule, evidence=evidence)


async def advice(search: Search, reader: Reader) -> Belief:
    """The words themselves, for the model to read beside the tools that they are about."""
    targets, text = search.targets("begin"), search.words.text
    trigger = f"{_server((await _where(targets, search, reader, by_server=True)).tool.name)}.*" if targets else "*"
    rule = Rule.model_validate(
        {"name": f"advice_{mark(text + ' ')}", "statement": text, "trigger": trigger, "on_violation": "advise"}
    )
    return Belief(rule=rule, evidence=Evidence(words=(text,), kinds=("style",)))


async def _where(targets: Sequence[Target], search: Search, reader: Reader, by_server: bool = False) -> Target:
    if search.method.narrow:
        targets = _narrowed(targets, search)
    shown: dict[str, Target] = {}
    for target in targets:
        server, _, tool = target.tool.name.partition(".")
        field = (target.field or "").lstrip("$")
        shown.setdefault(server if by_server else f"{server} {tool if field in ('', 'now') else field}", target)
    meanings = {label: target.tool.description.split(".")[0][:50] for label, target in list(shown.items())[:MAX_LISTED]}
    return shown[await reader.pick("What is that about?", meanings)]


def _narrowed(targets: Sequence[Target], search: Search) -> Sequence[Target]:
    """Those on the server that the words point to, or else the one just used; and any argument that they name."""
    texts: dict[str, str] = {}
    for tool in search.tools:
        texts[_server(tool.name)] = f"{texts.get(_server(tool.name), '')} {tool.name} {tool.description}"
    servers = {_server(target.tool.name) for target in targets}
    scores = {server: score for server, score in relevance(search.words, texts).items() if server in servers}
    used = {_server(call.tool) for call in search.situation.calls}
    likely = leaders(scores, 0.6)
    if search.words.english and (any(scores.values()) or search.words.has(r"\b(?:that|it|them|those)\b")):
        likely = [server for server in likely if server in used] or likely
    targets = [target for target in targets if _server(target.tool.name) in likely]
    return [target for target in targets if search.names(target.field)] or targets


async def _best(kind: str, found: Sequence[Candidate], search: Search, reader: Reader) -> Candidate | None:
    shown = {c.option.phrase.label: c for c in reversed(found) if not c.option.phrase.spare}
    shown = dict(reversed(shown.items())) or {found[0].option.phrase.label: found[0]}
    certain = search.method.narrow and all(candidate.option.phrase.sure for candidate in shown.values())
    doubtful = kind in WORDING_CUES and not certain
    return shown.get(await reader.pick(KINDS[kind].question, [*shown, *([NOT_SAID] if doubtful else [])]))


async def _completed(kind: str, rule: Rule, target: Target, search: Search, reader: Reader) -> Rule:
    """What some kinds need besides a value."""
    if kind == "alternate":  # or every mention of either name would count as a turn
        word = await span("Which one word names what they take turns at?", reader, 1)
        return rewritten(rule, when={target.field: {"contains": literal(word)}})
    if kind != "permission":
        return rule
    trigger = list(rule.trigger)
    for tool in search.siblings(target.tool)[:MAX_SIBLINGS]:
        question = f"Does that also cover {tool.name.partition('.')[2]} ({tool.description.split('.')[0][:60]})?"
        trigger += [tool.name] if await reader.pick(question, ["yes", "no"]) == "yes" else []
    return evolve(rule, trigger=tuple(trigger))


def _same_text(one: object, other: object) -> bool:
    return isinstance(one, str) and one == other


def _server(tool: str) -> str:
    return tool.partition(".")[0]
