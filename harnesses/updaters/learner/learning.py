"""One message, from words to changes: read, enumerate, replay, adopt, and ask for what was not said."""

from collections.abc import Awaitable, Callable, Collection, Sequence
from dataclasses import dataclass, replace

from habitus.agent.models.model import Model
from habitus.checkers import values
from habitus.checkers.enforcement import repair
from habitus.checkers.forms import evolve
from habitus.checkers.scene import Scene, matches
from habitus.harnesses.updaters.learner import adoption, revisions
from habitus.harnesses.updaters.learner.kinds import ADDRESS, KINDS, WORDING_CUES
from habitus.harnesses.updaters.learner.lessons import Belief, Change, Lesson, Situation, applied
from habitus.harnesses.updaters.learner.proposal import advice, propose
from habitus.harnesses.updaters.learner.quantities import last_days
from habitus.harnesses.updaters.learner.reader import Reader
from habitus.harnesses.updaters.learner.scopes import SCOPES, Open, scoped
from habitus.harnesses.updaters.learner.search import Method, Search
from habitus.harnesses.updaters.learner.words import GAP, Words, own_words

NO_RULE = ("request", "knowledge", "content", "idle_talk")
"""A task, a fact, thanks, and anything else that asks for no rule."""
WHAT_INSTEAD = "What should I do differently?"
SHORT_ANSWER = 4
Ask = Callable[[str], Awaitable[str]]


@dataclass(frozen=True)
class Learner:
    model: Model
    method: Method = Method()  # noqa: RUF009

    async def learn(self, message: str, situation: Situation, ask: Ask | None = None) -> Lesson:
        """It asks one question at most, and what it has learned stands without the answer."""
        search = self._search(own_words(message, situation.calls), situation)
        if not any(map(str.isalpha, search.words.text)):
            return Lesson(search.words.text, pasted=search.words.pasted)
        lesson = await self._first_thoughts(search)
        if lesson.question and ask and (answer := (await ask(lesson.question)).strip()):
            lesson = await self._with_answer(lesson, answer, search)
        words = search.words
        blames = bool(search.suspects) or words.has(r"wrong|\b(?:is|was|'s) ?n[o']t\b")
        return replace(lesson, pasted=lesson.pasted or words.pasted, english=words.english, blames=blames)

    def _search(self, words: Words, situation: Situation) -> Search:
        return Search(words if self.method.narrow else replace(words, cited=(), english=False), situation, self.method)

    async def _first_thoughts(self, search: Search) -> Lesson:
        words, situation = search.words, search.situation
        wrong = adoption.refuted(search)
        if wrong is None:
            known = [b for b in situation.beliefs if b.evidence.words[:1] == (words.text,) and search.suspects]
            if not known:
                return await self._read(search)
            question = WHAT_INSTEAD if all(belief.rule.on_violation == "advise" for belief in known) else None
            return Lesson(words.text, tuple(adoption.again(belief, words.text) for belief in known), question)
        if heir := adoption.successor(wrong, search):
            return Lesson(words.text, (Change("replace", wrong, heir),))
        dropped = Change("revoke", wrong, None)
        rest = replace(search, situation=replace(situation, beliefs=applied(situation.beliefs, [dropped])))
        lesson = await self._read(rest, misread=wrong.evidence.kinds)
        return replace(lesson, changes=(dropped, *lesson.changes), question=lesson.question or WHAT_INSTEAD)

    async def _read(self, search: Search, wishes: Sequence[str] = (), misread: Collection[str] = ()) -> Lesson:
        words, reader = search.words, Reader(self.model, search.words)
        wishes = wishes or await reader.wishes([w for w in self._offered(search) if w not in misread] or ["vague"])
        changes: list[Change] = []
        questions = [WHAT_INSTEAD] if list(wishes) == ["vague"] else []

        def take(belief: Belief) -> None:
            belief = evolve(belief, evidence=evolve(belief.evidence, kinds=(*belief.evidence.kinds, *misread)))
            changes.extend(adoption.adopt(belief, applied(search.situation.beliefs, changes), search.situation.user))

        kinds = [wish for wish in wishes if wish in KINDS]
        for kind in kinds:
            try:
                belief = await propose(kind, search, reader, [c.after.rule for c in changes if c.after])
                for scope in _scopes(kind, wishes, words):
                    rule = await scoped(belief.rule, scope, search, reader)
                    belief = Belief(rule=rule, evidence=evolve(belief.evidence, runners_up=()))
                take(belief)
                questions += filter(None, [_tie(belief, search)])
            except Open as gap:
                questions.append(gap.question)
        if not changes and ("style" in wishes or (kinds and not words.has(r"\b(?:my|our|I)\b"))):
            take(await advice(search, reader))
        elif not kinds and any(wish in (*revisions.REVISIONS, *SCOPES) for wish in wishes):
            try:
                changes += await revisions.revise(wishes, search, reader)
            except Open as gap:
                questions.append(gap.question)
        return Lesson(words.text, tuple(changes), next(iter(questions), None), tuple(wishes))

    def _offered(self, search: Search) -> list[str]:
        words, kinds = search.words, search.possible()
        others = [] if search.suspects and search.on_an_affix and kinds else ["style", "vague"]
        if words.cited:
            return [*kinds, *others, *revisions.possible(search)]
        scopes = [scope for scope in SCOPES if scope != "temporary" or last_days(words, search.situation.now.date())]
        return [*kinds, *others, *revisions.possible(search), *(() if search.suspects else scopes), *NO_RULE]

    async def _with_answer(self, lesson: Lesson, answer: str, search: Search) -> Lesson:
        """A short answer fills the gap in the first reading. A longer one is read for itself, about the same calls."""
        words, said = search.words, own_words(answer)
        if ADDRESS.search(said.text) or lesson.question == "Until when?":
            text, wishes = f"{words.text} ({said.text})", lesson.wishes
        elif str(lesson.question).startswith("Which rule") or "new_limit" in lesson.wishes:
            text, wishes = said.text, lesson.wishes
        elif len(said.text.split()) <= SHORT_ANSWER and set(lesson.wishes) & set(WORDING_CUES):
            bare = said.text.strip("'\"“”‘’")
            text, wishes = (
                said.text if said.has(r"^my\b") else f'"{bare}"',
                [w for w in lesson.wishes if w in KINDS][:1],
            )
        else:
            text, wishes = said.text, ()
        stale = [Change("revoke", b, None) for b in search.situation.beliefs if _answers(b, lesson)]
        situation = replace(search.situation, beliefs=applied(search.situation.beliefs, stale))
        fuller = replace(words, text=text, english=words.english if wishes else said.english)
        second = await self._read(self._search(fuller, situation), wishes)
        if not second.changes:
            return lesson
        changes = [_credited(change, words.text, answer) for change in second.changes]
        kept = [c for c in lesson.changes if c.operation == "add" and not any(_rival(c, new) for new in changes)]
        dropped = [change for change in stale if all(change.name != new.name for new in changes)]
        return Lesson(words.text, (*dropped, *kept, *changes), None, second.wishes, said.pasted)


def _scopes(kind: str, wishes: Sequence[str], words: Words) -> list[str]:
    scopes = [wish for wish in wishes if wish in SCOPES and (kind, wish) != ("alternate", "for_topic")]
    if kind != "copy" and ADDRESS.search(words.text) and words.has(r"unless|except") and not words.cited:
        return list(dict.fromkeys([*(scope for scope in scopes if scope != "for_person"), "except_person"]))
    return [scope for scope in scopes if kind != "copy" or not scope.endswith("person")]


def _answers(belief: Belief, lesson: Lesson) -> bool:
    """Whether it is an earlier reading of the same words, which the answer makes needless."""
    touched = any(change.before == belief for change in lesson.changes)
    return touched and belief.evidence.words[:1] == (lesson.words,)


def _rival(first: Change, second: Change) -> bool:
    return bool(first.after and second.after and first.after.rule.field == second.after.rule.field)


def _credited(change: Change, words: str, answer: str) -> Change:
    """A rule that an answer gave came from the first words too, and a repeat of them can refute it."""
    if change.after is None or change.operation not in ("add", "advise", "replace"):
        return change
    evidence = evolve(change.after.evidence, words=(words, answer))
    rule = change.after.rule
    statement = rule.statement if len(answer.split()) > SHORT_ANSWER else f"{words} ({answer})"
    return replace(change, after=Belief(rule=evolve(rule, statement=statement), evidence=evidence))


def _tie(belief: Belief, search: Search) -> str | None:
    """Where the words name two forms equally well: the question, with an example of each."""
    spares = [phrase for phrase in search.clues.phrases if phrase.spare and phrase.sure]
    rule, situation = belief.rule, search.situation
    if not (spares and belief.evidence.runners_up and rule.field) or any(
        p.sure and p.label[0] != "<" for p in search.clues.phrases
    ):
        return None
    tool = next(tool for tool in situation.tools if matches(rule.trigger, tool.name))
    scene = Scene(tool, {rule.field[0]: GAP}, situation.user, situation.now)
    one, other = (values.quote(repair([r], scene).args[rule.field[0]]) for r in (rule, belief.evidence.runners_up[0]))
    return f"Like {one}, like {other}, or another way?" if one != other else None
