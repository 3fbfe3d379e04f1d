"""The learner's questions to the model. Each is a choice among real options, after a primer that stays cached."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import Field, create_model

from habitus.agent.models.model import Model
from habitus.agent.prompts import as_json, prompt
from habitus.harnesses.updaters.learner.words import Words

NOT_SAID = "(not said)"
MAX_WISHES = 4
MAX_LISTED = 10
MAX_CHARACTERS = 600


@dataclass(frozen=True)
class Reader:
    model: Model
    words: Words

    async def wishes(self, offered: Sequence[str]) -> list[str]:
        """What kinds of thing the words ask for."""
        if len(offered) == 1:
            return list(offered)
        label: Any = Literal[tuple(offered)]
        schema = create_model("Reading", wishes=(list[label], Field(min_length=1, max_length=MAX_WISHES)))
        text, primer = as_json(self.words.unquoted[-MAX_CHARACTERS:]), prompt(__file__, "wishes")
        return list(dict.fromkeys((await self.model.fill(text, schema, 64, primer)).model_dump()["wishes"]))

    async def pick(self, question: str, options: Mapping[str, str] | Sequence[str]) -> str:
        """One of `options`, each with what it means if they are a mapping. Too many to list are still all allowed."""
        if len(options) == 1:
            return next(iter(options))
        meanings = options if isinstance(options, Mapping) else dict.fromkeys(options, "")
        choice: Any = Literal[tuple(meanings)]
        listed = meanings if len(meanings) <= MAX_LISTED or any(meanings.values()) else {}
        text = prompt(__file__, "choice", words=self.words.text[-MAX_CHARACTERS:], question=question, options=listed)
        answer = await self.model.fill(
            text, create_model("Choice", answer=(choice, ...)), 96, prompt(__file__, "choices")
        )
        return str(answer.model_dump()["answer"])
