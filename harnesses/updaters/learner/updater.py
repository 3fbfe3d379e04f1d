"""The learner as an updater, for the benchmark and for other people's loops."""

from collections.abc import Sequence

from pydantic import Field

from habitus.agent.harness import Harness, Learning, Note
from habitus.agent.models.model import BadOutput
from habitus.checkers import roles, values
from habitus.checkers.conditions.succession import Usual, favourite
from habitus.checkers.forms import Frozen, evolve
from habitus.checkers.records import Episode, Feedback, ToolSpec
from habitus.checkers.rules import Rule
from habitus.checkers.scene import Verdict, matches
from habitus.checkers.templates import literal
from habitus.harnesses.context.memory import needs_the_model
from habitus.harnesses.updaters.learner.learning import Ask, Learner
from habitus.harnesses.updaters.learner.lessons import Belief, Lesson, Situation, applied
from habitus.harnesses.updaters.learner.scopes import rewritten
from habitus.harnesses.updaters.learner.search import Method
from habitus.harnesses.updaters.learner.words import own_words

WINDOW = 200


class Judged(Frozen):
    """The user's verdict on one argument of one call."""

    who: str
    tool: str
    field: str
    value: object
    accepted: bool


class Knowledge(Frozen):
    beliefs: tuple[Belief, ...] = ()
    previous: dict[str, Belief | None] = Field(default_factory=dict)
    judged: tuple[Judged, ...] = ()
    open: tuple[str, ...] = ()
    """Complaints that gave no rule. Reading one again would only give the same misreading."""
    asked: tuple[str, ...] = ()
    refutations: int = 0
    parse_failures: int = 0


class Habitus:
    """It asks its questions where `Learning.ask` allows, once for each complaint."""

    def __init__(self, method: Method | None = None) -> None:
        self._method = method or Method()

    def initial(self) -> Knowledge:
        return Knowledge()

    async def update(self, state: Knowledge, episode: Episode, feedback: Feedback, env: Learning) -> Knowledge:
        faulted: set[tuple[str, str]] | None = set()
        for line in feedback.lines:
            words = own_words(line, episode.writes)
            places = {(citation.call.tool, citation.field) for citation in words.cited}
            if words.text not in state.open or (env.ask and words.text not in state.asked):
                try:
                    state, lesson = await self._learn(state, line, episode, feedback, env)
                    rules = [belief.rule for c in lesson.changes for belief in (c.before, c.after) if belief]
                    places |= {(tool, field) for rule in rules for tool in rule.trigger for field in rule.field}
                except BadOutput:
                    state = evolve(state, parse_failures=state.parse_failures + 1)
            faulted = faulted | places if faulted is not None and (places or feedback.accepted) else None
        judged = _verdicts(episode, faulted) if faulted or feedback.accepted else []
        return evolve(state, judged=(*state.judged, *judged)[-WINDOW:])

    async def recall(self, state: Knowledge, task: str, tools: Sequence[ToolSpec]) -> Harness:
        rules = [rule for belief in state.beliefs for rule in _with_habit(belief.rule, state.judged)]
        told = (rule for rule in rules if needs_the_model(rule))
        notes = [Note(str(r.statement) if r.on_violation == "advise" else r.describe(), r.trigger) for r in told]
        return Harness(notes, rules)

    async def _learn(
        self, state: Knowledge, line: str, episode: Episode, feedback: Feedback, env: Learning
    ) -> tuple[Knowledge, Lesson]:
        text, asked = own_words(line, episode.writes).text, list(state.asked)

        def asking(ask: Ask) -> Ask:
            async def once(question: str) -> str:
                asked.append(text)
                return await ask(f"You said: {line} {question}")

            return once

        situation = _situation(state, episode, complaint=not feedback.accepted)
        ask = asking(env.ask) if env.ask and text not in asked else None
        lesson = await Learner(env.model, self._method).learn(line, situation, ask)
        beliefs, moved = applied(state.beliefs, lesson.changes), [c for c in lesson.changes if c.operation != "again"]
        unsettled = lesson.question and not any(text in belief.evidence.words for belief in beliefs)
        refuted = sum(text in change.before.evidence.words for change in moved if change.before)
        new = evolve(
            state,
            beliefs=beliefs,
            previous={change.name: change.before for change in reversed(moved)} or state.previous,
            open=tuple(dict.fromkeys([*state.open, *([text] if unsettled and not feedback.accepted else [])])),
            asked=tuple(asked),
            refutations=state.refutations + refuted,
        )
        return new, lesson


def _situation(state: Knowledge, episode: Episode, complaint: bool) -> Situation:
    own = [judged for judged in state.judged if judged.who == _who(episode)]
    tools = {tool.name: tool for tool in episode.tools}
    sent = ((tools[call.tool], call.args) for call in episode.writes if call.tool in tools)
    people = {values.text(who) for tool, args in sent for who in roles.given(tool, args, roles.Role.RECIPIENT)}
    return Situation(
        episode.user,
        episode.now,
        episode.tools,
        state.beliefs,
        episode.task,
        episode.writes,
        complaint,
        lambda tool: [_verdict(judged) for judged in own if judged.tool == tool],
        lambda: people,
        state.previous,
    )


def _verdicts(episode: Episode, faulted: set[tuple[str, str]] | None) -> list[Judged]:
    """Feedback names all that was wrong, so an argument that it spares is accepted."""
    return [
        Judged(
            who=_who(episode),
            tool=call.tool,
            field=field,
            value=value,
            accepted=(call.tool, field) not in (faulted or ()),
        )
        for call in episode.writes
        for field, value in call.args.items()
    ]


def _verdict(judged: Judged) -> Verdict:
    return Verdict(judged.tool, {judged.field: judged.value}, judged.accepted, judged.field)


def _who(episode: Episode) -> str:
    return episode.user.email or episode.user.full_name


def _with_habit(rule: Rule, judged: Sequence[Judged]) -> list[Rule]:
    """An episode's ledger holds no verdicts, so a habit is worked out here. A card's id is one person's only."""
    if not any(isinstance(condition, Usual) for condition in rule.require):
        return [rule]
    relevant = [one for one in judged if matches(rule.trigger, one.tool)]
    people = {one.who for one in relevant}
    habit = favourite(map(_verdict, relevant), rule.field[0]) if len(people) == 1 else None
    return (
        []
        if habit is None
        else [rewritten(rule, require={"equals": literal(habit) if isinstance(habit, str) else habit})]
    )
