"""One message, from words to changes: read, enumerate, replay, adopt, and ask for what was not said."""

from collections.abc import Awaitable, Callable, Collection, Sequence
from dataclasses import dataclass, replace

from habitus.agent.models.model import Model
from habitus.checkers.forms import evolve
from habitus.harnesses.updaters.learner import adoption
from habitus.harnesses.updaters.learner.kinds import KINDS, WORDING
from habitus.harnesses.updaters.learner.lessons import Belief, Change, Lesson, Situation, applied
from habitus.harnesses.updaters.learner.options import ADDRESS
from habitus.harnesses.updaters.learner.proposal import advice, propose, tie
from habitus.harnesses.updaters.learner.reader import Reader
from habitus.harnesses.updaters.learner.reading import read
from habitus.harnesses.updaters.learner.revisions import REVISIONS, revise
from habitus.harnesses.updaters.learner.scopes import Open
from habitus.harnesses.updaters.learner.search import Method, Search
from habitus.harnesses.updaters.learner.words import Words, own_words

WHAT_INSTEAD = "What should I do differently?"
SHORT_ANSWER = 4
Ask = Callable[[str], Awaitable[str]]


@dataclass(frozen=True)
class Learner:
    model: Model
    method: Method = Method()  # noqa: RUF009

    async def learn(self, message: str, situation: Situation, ask: Ask | None = None) -> Lesson:
        """It asks one question at most, and what it has learned stands without the answer."""
        words = own_words(message, situation.calls)
        if not any(map(str.isalpha, words.text)):
            return Lesson(words.text, pasted=words.pasted)
        search = await self._search(words, situation)
        lesson, words = await self._first_thoughts(search), search.words
        if lesson.question and ask and (answer := (await ask(lesson.question)).strip()):
            lesson = await self._with_answer(lesson, answer, search)
        blames = bool(search.suspects) or words.has(r"wrong|\b(?:is|was|'s) ?n[o']t\b")
        return replace(lesson, pasted=lesson.pasted or words.pasted, foreign=words.foreign, blames=blames)

    async def _search(self, words: Words, situation: Situation) -> Search:
        if not self.method.narrow:
            return Search(replace(words, cited=(), cues=False), situation, self.method)
        return Search(await Reader(self.model, words).in_english(), situation, self.method)

    async def _first_thoughts(self, search: Search) -> Lesson:
        words, situation = search.words, search.situation
        wrong = adoption.refuted(search)
        if wrong is None:
            known = [b for b in situation.beliefs if b.evidence.words[:1] == (words.text,) and situation.complaint]
            if not known:
                return await self._study(search)
            question = WHAT_INSTEAD if all(belief.rule.on_violation == "advise" for belief in known) else None
            return Lesson(words.text, tuple(adoption.again(belief, words.text) for belief in known), question)
        if heir := adoption.successor(wrong, search):
            return Lesson(words.text, (Change("replace", wrong, heir),))
        dropped = Change("revoke", wrong, None)
        rest = replace(search, situation=replace(situation, beliefs=applied(situation.beliefs, [dropped])))
        lesson = await self._study(rest, misread=wrong.evidence.kinds)
        return replace(lesson, changes=(dropped, *lesson.changes), question=lesson.question or WHAT_INSTEAD)

    async def _study(self, search: Search, wishes: Sequence[str] = (), misread: Collection[str] = ()) -> Lesson:
        reader, situation = Reader(self.model, search.words), search.situation
        readings = [(wish, search) for wish in wishes] or await read(search, reader, misread)
        changes, questions = list[Change](), list[str]()

        def take(belief: Belief) -> None:
            belief = evolve(belief, evidence=evolve(belief.evidence, kinds=(*belief.evidence.kinds, *misread)))
            changes.extend(adoption.adopt(belief, applied(situation.beliefs, changes), situation.user))

        for wish, part in readings:
            try:
                if wish in KINDS:
                    take(belief := await propose(wish, part, Reader(self.model, part.words)))
                    questions += filter(None, [tie(belief, part)])
                elif wish in REVISIONS:
                    changes += await revise(wish, search, reader)
                elif wish == "tone":
                    take(advice(search))
                elif wish == "unhappy":
                    questions.append(WHAT_INSTEAD)
            except Open as gap:
                questions.append(str(gap))
                # "Open with a joke" is worth telling the model. "Open with my usual line" would only make it guess.
                if wish in WORDING and not search.words.has(r"\b(?:my|our|I|right|correct|proper|usual)\b"):
                    take(advice(search))
        return Lesson(
            search.words.text, tuple(changes), next(iter(questions), None), tuple(wish for wish, _ in readings)
        )

    async def _with_answer(self, lesson: Lesson, answer: str, search: Search) -> Lesson:
        """A short answer fills the gap in the first reading. A longer one is read for itself, about the same calls."""
        words, said, wishes = search.words, own_words(answer), lesson.wishes[:1]
        if ADDRESS.search(said.text) and "address" in str(lesson.question):
            fuller = replace(words, text=f"{words.text} ({said.text})")
        elif set(wishes) & set(REVISIONS):
            fuller = said
        elif len(said.text.split()) <= SHORT_ANSWER and set(wishes) & set(WORDING):
            quoted = said.text if said.has(r"^my\b") else '"{}"'.format(said.text.strip("'\"“”‘’"))
            fuller = replace(words, text=quoted, gloss="", foreign=False, context=words.unquoted)
        else:
            fuller, wishes = replace(said, cited=words.cited, context=words.unquoted), ()
        stale = [Change("revoke", belief, None) for belief in search.situation.beliefs if _superseded(belief, lesson)]
        situation = replace(search.situation, beliefs=applied(search.situation.beliefs, stale))
        second = await self._study(await self._search(fuller, situation), wishes)
        if not second.changes:
            return lesson
        changes = (*stale, *(_credited(change, words.text, answer) for change in second.changes))
        return Lesson(words.text, changes, None, second.wishes, said.pasted)


def _superseded(belief: Belief, lesson: Lesson) -> bool:
    """Whether it is an earlier reading of the same words, which the answer makes needless."""
    return belief.evidence.words[:1] == (lesson.words,) and any(change.before == belief for change in lesson.changes)


def _credited(change: Change, words: str, answer: str) -> Change:
    """A rule that an answer gave came from the first words too, and a repeat of them can refute it."""
    if change.after is None or change.operation not in ("add", "advise", "replace"):
        return change
    rule, evidence = change.after.rule, evolve(change.after.evidence, words=(words, answer))
    statement = rule.statement if len(answer.split()) > SHORT_ANSWER else f"{words} ({answer})"
    return replace(change, after=Belief(rule=evolve(rule, statement=statement), evidence=evidence))
