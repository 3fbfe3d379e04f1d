"""Has the model write a skill from a task that was put right, shows all of it, and installs it on a yes."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from pydantic import BaseModel, Field

from habitus.agent.models.messages import ModelError
from habitus.agent.models.model import BadOutput, Model
from habitus.agent.models.primers import primer
from habitus.agent.prompts import prompt
from habitus.assistant.person import Person, Tell
from habitus.assistant.skills.recoveries import Exchange, recovery
from habitus.checkers.errors import InputError
from habitus.checkers.values import quote
from habitus.harnesses.folder import layout
from habitus.home import harnessfiles
from habitus.memory_store.store import Store

REPLY_TOKENS = 700
CALLS_SHOWN = 12
SKILLS_SHOWN = 20
NAME_CHARACTERS = 48


class Procedure(BaseModel):
    name: str
    description: str = Field(min_length=1, max_length=1_024)
    steps: list[str] = Field(min_length=1, max_length=8)


class SkillDraft(BaseModel):
    skill: Procedure | None


@dataclass(frozen=True)
class SkillKeeping:
    store: Store
    home: Path
    model: Model
    person: Person
    tell: Tell

    async def offer(self, conversation: str, thread: str, after_complaint: bool) -> None:
        if not (exchanges := recovery(self.store, conversation, thread, after_complaint)):
            return
        installed = layout.skills(harnessfiles.read_harness(self.home))
        page = await self._draft(exchanges, installed)
        if page is None:
            return
        shown = f"That can be kept as a skill, {page.name}, for next time.\nWhen: {page.description}\n{page.body}"
        if not await self.person.confirm(shown, "Keep it?"):
            return
        try:
            harnessfiles.install(self.home, page.name, {"SKILL.md": page.written()})
        except OSError as error:
            raise InputError(f"the skill could not be saved: {error}") from error
        self.tell(f"Kept. `habitus skill remove {page.name}` takes it out of use.", confirmed=shown)

    async def _draft(self, exchanges: Sequence[Exchange], installed: dict[str, layout.Page]) -> layout.Page | None:
        """Nobody asked for a skill, so a model that fails to write one is nothing to report."""
        tools = {call.tool for exchange in exchanges for call in exchange.calls}
        rules = {rule.name: rule for tool in sorted(tools) for rule in self.store.rules.covering(tool)}
        question = prompt(
            __file__,
            "draft",
            exchanges=exchanges,
            calls_shown=CALLS_SHOWN,
            quote=quote,
            rules=[rule.statement or rule.describe() for rule in rules.values()],
            skills=list(installed.values())[-SKILLS_SHOWN:],
        )
        try:
            procedure = (await self.model.fill(question, SkillDraft, REPLY_TOKENS, primer(__file__, "skill"))).skill
        except (BadOutput, ModelError):
            return None
        if procedure is None:
            return None
        steps = [_one_line(step) for step in procedure.steps if _one_line(step)]
        description = _one_line(procedure.description)
        body = "\n".join(f"{number}. {step}" for number, step in enumerate(steps, 1))
        return layout.Page(_free_name(procedure.name, installed), description, body) if steps and description else None


def _one_line(text: str) -> str:
    """Without anything that a terminal or a page would not show, since the yes must cover all of the text."""
    return "".join(filter(str.isprintable, " ".join(text.split())))


def _free_name(wanted: str, taken: Collection[str]) -> str:
    """An offer never replaces a skill."""
    name = "-".join(re.findall(r"[a-z0-9]+", wanted.lower()))[:NAME_CHARACTERS].strip("-") or "skill"
    numbered = (f"{name}-{number}" for number in count(2))
    return name if name not in taken else next(other for other in numbered if other not in taken)
