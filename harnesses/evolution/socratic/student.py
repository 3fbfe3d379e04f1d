"""The Student, who alone writes the skill. Its script is run before it is taken, and mended from the traceback."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from pydantic import BaseModel, ConfigDict, Field
from pydantic.json_schema import SkipJsonSchema

from habitus.agent.models.model import BadOutput, Model
from habitus.agent.models.primers import primer
from habitus.agent.prompts import as_json, prompt
from habitus.checkers.forms import evolve
from habitus.harnesses.evolution.attempts import ScriptRun, Task, portion
from habitus.harnesses.evolution.scripting import ScriptWriter
from habitus.harnesses.evolution.socratic.brief import Brief, latest
from habitus.harnesses.evolution.socratic.issues import Disposition, Issue
from habitus.harnesses.folder import layout
from habitus.harnesses.folder.layout import mounted
from habitus.harnesses.folder.trees import Tree

MENDS = 2
SMALL_MODEL_TOKENS = 400
LARGE_MODEL_TOKENS = 2_000
OUTPUT_CHARACTERS = 500


class Commit(BaseModel):
    """A new version of the skill. A part that is left empty stays as it was."""

    # A small model passes over whatever its schema lets it, so the script is asked for even where it will be empty.
    model_config = ConfigDict(
        json_schema_extra={"required": ["summary", "evidence", "script_change", "arguments", "instructions"]}
    )

    summary: str
    evidence: str
    script_change: str = ""
    """In words. The script itself is asked for apart."""
    arguments: list[str] = Field(default_factory=list, max_length=12)
    instructions: list[str] = Field(max_length=8)
    issue: int | None = None
    disposition: Disposition | None = None
    script: SkipJsonSchema[str] = ""
    """The whole script. No model is asked for it, but a backend that was written for release 0.1 gives it."""


@dataclass(frozen=True)
class Draft:
    steps: tuple[str, ...] = ()
    script: str = ""
    arguments: tuple[str, ...] = ()
    """Those with which the script does the practice case."""


@dataclass
class Student:
    brief: Brief
    anchor: Task
    model: Model
    draft: Draft = field(default_factory=Draft)
    """The last that it wrote, which it goes on from even if that could not be used."""
    package: Tree = field(default_factory=dict)
    """The last that could be used."""

    async def commit(
        self, events: Sequence[str], issues: Sequence[Issue], lesson: str = "", *, has_failed: bool = False
    ) -> tuple[Commit, str] | None:
        """What it said, and what came of running its script or checking its package.

        A small model retells its last change as if it were a new one. So its script, once taken, is written anew only
        after a lesson, or when a fresh solver `has_failed` with it.
        """
        room = portion(self.model)
        shown = {"brief": self.brief, "task": self.anchor, "draft": self.draft, "portion": room}
        question = prompt(__file__, "student", **shown, events=latest(events, room), issues=issues)
        tokens = SMALL_MODEL_TOKENS if self.model.small else LARGE_MODEL_TOKENS
        try:
            commit = await self.model.fill(question, Commit, tokens, primer(__file__, "student"))
        except BadOutput:
            return None
        is_taken = bool(self.draft.script) and self.package == self._package()
        if self.model.small and is_taken and not (lesson or has_failed):
            commit = evolve(commit, script_change="")
        before, self.draft = self.draft, await self._with(commit, lesson)
        if self.draft == before:
            return commit, ""
        works, outcome = await self._try_script()
        if works and (flaws := layout.flaws(mounted(self.brief.name, self._package()), {})):
            works, outcome = False, " ".join(flaws)
        if not works:
            return commit, f"It was not taken. {outcome}"
        self.package = self._package()
        return commit, outcome

    async def _with(self, commit: Commit, lesson: str) -> Draft:
        """The script is written with the lesson itself in view, since a small model retells one badly."""
        steps = tuple(step.strip() for step in commit.instructions if step.strip()) or self.draft.steps
        if not self.anchor.runs_scripts:
            return Draft(steps)
        script, arguments = self.draft.script, tuple(commit.arguments) or self.draft.arguments
        if commit.script.strip():
            script = commit.script
        elif commit.script_change.strip():
            script = await self._writer.write(f"{commit.script_change}\n{lesson}".strip(), arguments, script)
        return Draft(steps, script, arguments)

    async def _try_script(self) -> tuple[bool, str]:
        if not self.draft.script:
            return True, ""
        works, outcome = await self._run_script()
        for _ in range(MENDS):
            if works or not await self._mend(outcome):
                break
            works, outcome = await self._run_script()
        return works, outcome

    async def _run_script(self) -> tuple[bool, str]:
        ran = await self._run_with(self.draft.arguments)
        call = f"Run with {as_json(self.draft.arguments)}, the script"
        if ran.failed:
            return False, f"{call} failed:\n{ran.output[-OUTPUT_CHARACTERS:]}"
        if not (ran.changes or ran.output):
            return False, f"{call} changed nothing and printed nothing."
        if self.draft.arguments and ran == await self._run_with([f"other-{given}" for given in self.draft.arguments]):
            return False, f"{call} did the same as with any other arguments. It must take its values from sys.argv."
        printed = f"It printed: {ran.output[:OUTPUT_CHARACTERS]}" if ran.output else ""
        return (
            True,
            f"{call} did this:\n{ran.changes[: portion(self.model)] or 'It changed no file.'}\n{printed}".strip(),
        )

    async def _run_with(self, arguments: Sequence[str]) -> ScriptRun:
        path = f"scripts/{self.brief.script}"
        return await self.anchor.run_script({path: self.draft.script.encode(errors="replace")}, path, arguments)

    async def _mend(self, failure: str) -> bool:
        """Whether the Student came up with something else."""
        before = self.draft
        self.draft = replace(before, script=await self._writer.write(failure, before.arguments, before.script))
        return self.draft != before

    def _package(self) -> Tree:
        """The practice case's call is added as an example, since a solver finds its own arguments best by analogy."""
        brief, draft = self.brief, self.draft
        steps = list(draft.steps)
        script = {}
        if draft.script:
            script[f"scripts/{brief.script}"] = draft.script.encode(errors="replace")
        if draft.script and draft.arguments:
            call = as_json({"script": brief.script, "arguments": draft.arguments})
            steps.append(f"For another task, {as_json(self.anchor.request)}, the call was: run_script {call}")
        if not (steps or script):
            return {}
        page = layout.Page(brief.name, brief.goal, "\n".join(f"- {step}" for step in steps))
        return {"SKILL.md": page.written(), **script}

    @property
    def _writer(self) -> ScriptWriter:
        return ScriptWriter(self.model, self.anchor, self.brief.goal)
