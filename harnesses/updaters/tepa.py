"""TEPA (Zhou et al., 2026a): precedents under keys such as `sms.ending`, revoked when they go stale."""

from collections.abc import Sequence
from difflib import get_close_matches
from typing import Annotated, Literal

from pydantic import BaseModel, Field, WithJsonSchema

from habitus.agent.harness import Harness, Learning, Note
from habitus.agent.models.messages import Message
from habitus.agent.models.model import BadOutput
from habitus.agent.models.primers import primer
from habitus.agent.prompts import prompt
from habitus.checkers.forms import Frozen, evolve
from habitus.checkers.records import Episode, Feedback, ToolSpec
from habitus.harnesses.updaters.similarity import NEAR_DUPLICATE, similarity

ATTRIBUTES = {
    "sms": ("opening", "ending", "length", "punctuation", "names"),
    "payment_note": ("content", "prefix", "ending", "case", "length"),
    "payment": ("visibility", "card"),
    "playlist": ("visibility",),
    "music": ("save_method",),
    "file": ("name", "content_opening"),
    "email": ("opening", "ending", "subject"),
    "note": ("title", "tags"),
    "task": ("due_date", "title"),
}
VOCABULARY = [f"{artefact}.{attribute}" for artefact, attributes in ATTRIBUTES.items() for attribute in attributes]
"""The 23 keys that AppWorld-P gives its TEPA. For anything else the model names a key under `other`."""
KEY = {"anyOf": [{"type": "string", "enum": VOCABULARY}, {"type": "string", "pattern": r"^other\.[a-z_]{1,30}$"}]}
PROMOTE_AT, REVOKE_UNDER, REVOKE_AFTER = 0.6, 0.3, 5


class Precedent(Frozen):
    key: str
    text: str
    status: Literal["hypothesis", "active", "revoked"] = "active"
    supported: int = 0
    contradicted: int = 0

    @property
    def posterior(self) -> float:
        """The mean of its Beta posterior, from a flat prior."""
        return (1 + self.supported) / (2 + self.supported + self.contradicted)


class PrecedentList(Frozen):
    entries: tuple[Precedent, ...] = ()
    updates: int = 0
    parse_failures: int = 0
    revocations: int = 0
    reactivations: int = 0


class Extracted(BaseModel):
    text: str  # A small model picks a better key once it has put the preference into words.
    key: Annotated[str, WithJsonSchema(KEY)]


class Extraction(BaseModel):
    precedents: list[Extracted] = Field(max_length=8)


class Trials(BaseModel):
    support: bool
    counterfactual: bool
    contamination: bool


class Tepa:
    """The adaptation in AppWorld-P: the newest precedent under a key revokes the last at once."""

    def initial(self) -> PrecedentList:
        return PrecedentList()

    async def update(self, state: PrecedentList, episode: Episode, feedback: Feedback, env: Learning) -> PrecedentList:
        if feedback.accepted:
            return state
        question = prompt(__file__, "actions", episode=episode, feedback=feedback)
        entries = state.entries
        try:
            for found in (await env.model.fill(question, Extraction, primer=_primer())).precedents:
                if found.text.strip():
                    new = Precedent(key=snap(found.key), text=found.text.strip())
                    entries = await self.admit(entries, new, episode, feedback, env)
        except BadOutput:
            return evolve(state, parse_failures=state.parse_failures + 1)
        before = [entry.status for entry in state.entries]
        before += ["active"] * (len(entries) - len(before))
        moves = [(was == "revoked", now.status == "revoked") for was, now in zip(before, entries, strict=True)]
        return evolve(
            state,
            entries=entries,
            updates=state.updates + 1,
            revocations=state.revocations + moves.count((False, True)),
            reactivations=state.reactivations + moves.count((True, False)),
        )

    async def recall(self, state: PrecedentList, task: str, tools: Sequence[ToolSpec]) -> Harness:
        active = sorted((entry for entry in state.entries if entry.status == "active"), key=lambda e: e.posterior)
        return Harness(notes=[Note(entry.text) for entry in {entry.key: entry for entry in active}.values()])

    async def admit(
        self,
        entries: tuple[Precedent, ...],
        new: Precedent,
        episode: Episode,
        feedback: Feedback,
        env: Learning,
    ) -> tuple[Precedent, ...]:
        if not any((entry.key, entry.text) == (new.key, new.text) for entry in entries):
            entries += (new,)
        return tuple(
            evolve(entry, status="active" if entry.text == new.text else "revoked") if entry.key == new.key else entry
            for entry in entries
        )


class FullTepa(Tepa):
    """Counts evidence: a precedent starts as a hypothesis, and is promoted after trials or revoked by its posterior."""

    async def admit(
        self,
        entries: tuple[Precedent, ...],
        new: Precedent,
        episode: Episode,
        feedback: Feedback,
        env: Learning,
    ) -> tuple[Precedent, ...]:
        def agrees(entry: Precedent) -> bool:
            return entry.key == new.key and similarity(entry.text, new.text) >= NEAR_DUPLICATE

        if not any(map(agrees, entries)):
            entries += (evolve(new, status="hypothesis"),)
        result = []
        for entry in entries:
            if agrees(entry):
                entry = evolve(entry, supported=entry.supported + 1)
                if entry.status != "active" and entry.posterior >= PROMOTE_AT:
                    passed = await _passes_trials(entry, episode, feedback, env)
                    entry = evolve(entry, status="active" if passed else entry.status)
            elif entry.key == new.key and entry.status != "revoked":
                entry = evolve(entry, contradicted=entry.contradicted + 1)
                if entry.posterior < REVOKE_UNDER and entry.supported + entry.contradicted >= REVOKE_AFTER:
                    entry = evolve(entry, status="revoked")
            result.append(entry)
        return tuple(result)


def _primer() -> tuple[Message, ...]:
    instruction, *examples = primer(__file__, "tepa")
    return evolve(instruction, text=f"{instruction.text}\nKeys: {', '.join(VOCABULARY)}"), *examples


async def _passes_trials(entry: Precedent, episode: Episode, feedback: Feedback, env: Learning) -> bool:
    """An updater cannot act, so the model judges the three trials on recorded episodes."""
    accepted = next((past for past, said in reversed(env.history) if said.accepted), None)
    question = prompt(__file__, "tepa_trials", text=entry.text, episode=episode, feedback=feedback, accepted=accepted)
    trials = await env.model.fill(question, Trials)
    return trials.support and trials.counterfactual and not (accepted and trials.contamination)


def snap(key: str) -> str:
    """A near miss becomes the vocabulary's key. Any other key stands."""
    key = "_".join(key.lower().split())
    return next(iter(get_close_matches(key, VOCABULARY, n=1, cutoff=0.88)), key)
