"""The simulated user: says what was wrong with an episode, as plainly as its tier allows."""

import re
from collections.abc import Mapping
from typing import Literal

from habitus.checkers import templates
from habitus.checkers.records import Feedback, User
from habitus.checkers.rules import showing
from habitus.personas.catalogue import Preference
from habitus.personas.persona import Persona
from habitus.personas.recording import Recording
from habitus.personas.scoring import judge

Tier = Literal["binary", "artefact", "part", "instance", "corrective"]
EXCERPT_CHARACTERS = 60


def feedback(persona: Persona, episode: Recording, tier: Tier) -> Feedback:
    return as_feedback(complaints(persona, episode, tier))


def as_feedback(complaints: Mapping[str, str]) -> Feedback:
    return Feedback(accepted=not complaints, lines=tuple(dict.fromkeys(complaints.values())))


def complaints(persona: Persona, episode: Recording, tier: Tier) -> dict[str, str]:
    """A line for each violated rule. The keys are for the benchmark's records, and never for a learner."""
    judgements = judge(persona, episode)
    return {
        preference.name: _line(preference, failed.value, episode, tier)
        for preference in persona.preferences
        if (failed := next((j for j in judgements[preference.name] if not j.passed), None))
    }


def answer(persona: Persona, user: User, complaints: Mapping[str, str], question: str) -> tuple[str, str] | None:
    """The rule that a question is about, and the oracle's text for it. It must be about one of the `complaints`."""

    def shared(name: str) -> float:
        said = set(re.findall(r"\w+", complaints[name].lower()))
        return len(said & set(re.findall(r"\w+", question.lower()))) / max(len(said), 1)

    name = max(complaints, key=shared, default=None)
    held = (preference for preference in persona.preferences if preference.name == name and shared(name))
    return next(((preference.name, showing(user)(preference.told(user))) for preference in held), None)


def _line(preference: Preference, value: str, episode: Recording, tier: Tier) -> str:
    if tier == "instance":
        excerpt = value if len(value) <= EXCERPT_CHARACTERS else f"{value[:30]}…{value[-29:]}"
        names = {"value": excerpt, "user": episode.user.model_dump(exclude_none=True), "today": episode.day}
        return str(templates.render(preference.complaint, lambda: names))
    return {
        "binary": "I am not happy with how that was done.",
        "artefact": f"I am not happy with the {preference.artefact}.",
        "part": f"I am not happy with the {preference.part} of the {preference.artefact}.",
        "corrective": str(preference.rule.statement),
    }[tier]
