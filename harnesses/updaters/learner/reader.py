"""The learner's questions to the model. Each comes after worked examples, which stay cached."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from typing import Any, Literal

from pydantic import create_model

from habitus.agent.models.model import Model
from habitus.agent.models.primers import primer
from habitus.agent.prompts import prompt
from habitus.harnesses.updaters.learner.words import Words

NOT_SAID = "(not said)"
MAX_LISTED = 10
MAX_CHARACTERS = 600


@dataclass(frozen=True)
class Reader:
    model: Model
    words: Words

    async def in_english(self) -> Words:
        """The words with a translation beside them, so that one set of cues serves every language."""
        if not self.words.foreign:
            return self.words
        said = self.words.unquoted[-MAX_CHARACTERS:]
        gloss = await self._answer("english", said, str, 256)
        return replace(
            self.words, gloss=gloss, foreign=SequenceMatcher(None, gloss.lower(), said.lower()).ratio() < 0.8
        )

    async def intent(self, offered: Sequence[str]) -> str:
        """What sort of message it is."""
        if len(offered) == 1:
            return offered[0]
        return await self._answer("intent", self.words.unquoted[-MAX_CHARACTERS:], Literal[tuple(offered)])

    async def pick(self, question: str, options: Mapping[str, str] | Sequence[str]) -> str:
        """One of `options`, each with what it means if they are a mapping. Too many to list are still all allowed."""
        if len(options) == 1:
            return next(iter(options))
        meanings = options if isinstance(options, Mapping) else dict.fromkeys(options, "")
        listed = meanings if len(meanings) <= MAX_LISTED or any(meanings.values()) else {}
        said = (self.words.gloss or self.words.text)[-MAX_CHARACTERS:]
        text = prompt(__file__, "choice", words=said, question=question, options=listed)
        return await self._answer("choice", text, Literal[tuple(meanings)])

    async def _answer(self, examples: str, text: str, kind: Any, max_tokens: int = 96) -> str:
        form = create_model("Reply", answer=(kind, ...))
        reply = await self.model.fill(text, form, max_tokens, primer(__file__, examples, "answer"))
        return str(reply.model_dump()["answer"])
