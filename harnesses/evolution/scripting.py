"""Has a model write a script as plain text.

A small model cannot write code inside JSON. It turns the `\\n` of a string into a line break, and it has no way to
say the `\\d` of a pattern, which JSON forbids.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from markdown_it import MarkdownIt

from habitus.agent.models.model import BadOutput, Model
from habitus.agent.models.primers import primer
from habitus.agent.prompts import prompt
from habitus.harnesses.evolution.attempts import Task, portion

SMALL_MODEL_TOKENS = 500
LARGE_MODEL_TOKENS = 4_000


@dataclass(frozen=True)
class ScriptWriter:
    model: Model
    task: Task
    goal: str = ""
    """What the script is for, if that is more than this one task."""

    async def write(self, wish: str, arguments: Sequence[str] = (), script: str = "") -> str:
        """A new script, or `script` changed as wished. If the model writes none, `script` stays as it was."""
        question = prompt(
            __file__,
            "script",
            goal=self.goal,
            request=self.task.request,
            sources=self.task.sources(portion(self.model)),
            arguments=list(arguments),
            script=script,
            wish=wish,
        )
        tokens = SMALL_MODEL_TOKENS if self.model.small else LARGE_MODEL_TOKENS
        try:
            reply = await self.model.write(question, tokens, primer(__file__, "script"))
        except BadOutput:
            return script
        return _code(reply) or script


def _code(reply: str) -> str:
    """The longest fenced block, or the whole reply if it has none."""
    blocks = [token.content for token in MarkdownIt().parse(reply) if token.type == "fence"]
    return max(blocks, key=len, default=reply)
