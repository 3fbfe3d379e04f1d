"""The improver's editors, its composer and its reflector."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, Field, create_model

from habitus.agent.models.model import BadOutput, Model
from habitus.agent.models.primers import primer
from habitus.agent.prompts import prompt
from habitus.checkers.forms import evolve
from habitus.harnesses.evolution.attempts import Attempt, Task, portion
from habitus.harnesses.evolution.refine.edits import Edits, HarnessEdit, applied, flaws
from habitus.harnesses.evolution.refine.library import Effect, Experience, LibraryLesson
from habitus.harnesses.evolution.scripting import ScriptWriter
from habitus.harnesses.folder import layout
from habitus.harnesses.folder.trees import Tree, as_text, listing

M = TypeVar("M", bound=BaseModel)
Scope = Literal["invariant", "domain", "unscoped"]
SMALL_MODEL_TOKENS = 900
LARGE_MODEL_TOKENS = 4_000
HISTORY = 4
TRACEBACK_CHARACTERS = 600
NO_SCRIPTS = "No script can run here."
_CALLED_BY = {"script": "harness.run_script", "subagent": "harness.delegate"}


@dataclass(frozen=True)
class ProbeRun:
    edits: Sequence[HarnessEdit]
    attempt: Attempt
    reference: Attempt
    """The try that the edits were made for."""

    def had_no_effect(self, edit: HarnessEdit) -> bool:
        """Whether that is plain without a model: the result is the same, or the agent never used the component."""
        called = {call.tool for call in self.attempt.run.calls}
        unused = edit.component in _CALLED_BY and _CALLED_BY[edit.component] not in called
        return unused or self.attempt.deliverable == self.reference.deliverable


class EditVerdict(BaseModel):
    verdict: Literal["kept", "revised", "dropped"]
    content: str = ""


@dataclass(frozen=True)
class Improver:
    model: Callable[[int], Model]
    """The editor's model for one draw, so that several editors do not all say the same."""
    task: Task
    recalled: Sequence[Experience] = ()

    async def edit(self, scope: Scope, reference: Attempt, history: Sequence[ProbeRun], draw: int) -> list[HarnessEdit]:
        model = self.model(draw)
        question = self._prompt(
            "editor",
            model,
            tools=await self.task.tools(),
            scope=scope,
            reference=reference,
            harness=listing(reference.harness, portion(model)),
            history=[probe for probe in history if probe.edits][-HISTORY:],
            recalled=self.recalled[:1] if model.small else self.recalled,
        )
        if model.small:
            return await self._edit_in_two_steps(model, question, reference)
        reply = await _valid(model, question, "editor", Edits, lambda reply: self._problems(reference, reply.edits))
        return reply.edits if reply else []

    async def compose(self, reference: Attempt, probes: Sequence[ProbeRun], draw: int) -> list[tuple[HarnessEdit, str]]:
        """Each proposed edit, as it is to be made, and whether it was kept, revised or dropped."""
        probes = [probe for probe in probes if probe.edits]
        if not (edits := [edit for probe in probes for edit in probe.edits]):
            return []

        def log(reply: Any) -> list[tuple[HarnessEdit, str]]:
            pairs = zip(edits, reply.decisions, strict=True)
            return [
                (evolve(e, content=d.content) if d.verdict == "revised" and d.content else e, d.verdict)
                for e, d in pairs
            ]

        async def problems(reply: Any) -> list[str]:
            kept = adopted(log(reply))
            found = layout.flaws(applied(reference.harness, kept), reference.harness)
            return found or await self._script_failures(reference.harness, kept)

        model = self.model(draw)
        form = create_model("Composition", decisions=(list[EditVerdict], _exactly(len(edits))))
        question = self._prompt("probes", model, reference=reference, probes=probes)
        reply = await _valid(model, question, "composer", form, problems)
        return log(reply) if reply else [(edit, "dropped") for edit in edits]

    async def reflect(self, base: Attempt, chosen: Attempt, probes: Sequence[ProbeRun]) -> Experience:
        """The model judges only the probes in which something came out differently."""
        effects: list[tuple[str, Effect]] = []
        telling = []
        for probe in probes:
            effects += [(str(edit), "no effect") for edit in probe.edits if probe.had_no_effect(edit)]
            if rest := [edit for edit in probe.edits if not probe.had_no_effect(edit)]:
                telling.append(ProbeRun(rest, probe.attempt, probe.reference))
        judged, lesson = await self._judge(base, telling)
        new = as_text({path: data for path, data in chosen.harness.items() if base.harness.get(path) != data})
        return Experience(task=self.task.request, adopted=new, effects=(*judged, *effects), lesson=lesson)

    async def _judge(
        self, base: Attempt, probes: Sequence[ProbeRun]
    ) -> tuple[list[tuple[str, Effect]], LibraryLesson | None]:
        edits = [str(edit) for probe in probes for edit in probe.edits]
        if edits:
            model = self.model(0)
            form = create_model(
                "Reflection", effects=(list[Effect], _exactly(len(edits))), lesson=(LibraryLesson | None, ...)
            )
            question = self._prompt("probes", model, reference=base, probes=probes)
            with suppress(BadOutput):
                reply: Any = await model.fill(question, form, _tokens(model), primer(__file__, "reflector"))
                return list(zip(edits, reply.effects, strict=True)), reply.lesson
        return [(edit, "confounded") for edit in edits], None

    async def _edit_in_two_steps(self, model: Model, question: str, reference: Attempt) -> list[HarnessEdit]:
        """A small model first says what each script must do, and then writes it apart."""

        async def problems(reply: Edits) -> list[str]:
            if not self.task.runs_scripts and any(edit.is_script for edit in reply.edits):
                return [NO_SCRIPTS]
            blanked = [evolve(edit, content="pass") if edit.is_script else edit for edit in reply.edits]
            return flaws(reference.harness, blanked, reference.steps)

        if not (reply := await _valid(model, question, "small_editor", Edits, problems)):
            return []
        edits = [await self._written(model, reference, edit) if edit.is_script else edit for edit in reply.edits]
        return [] if await self._problems(reference, edits) else edits

    async def _written(self, model: Model, reference: Attempt, outline: HarnessEdit) -> HarnessEdit:
        writer = ScriptWriter(model, self.task)
        edit = evolve(outline, content=await writer.write(outline.content))
        if failures := await self._script_failures(reference.harness, [edit]):
            return evolve(edit, content=await writer.write(failures[0], script=edit.content))
        return edit

    async def _problems(self, reference: Attempt, edits: Sequence[HarnessEdit]) -> list[str]:
        found = flaws(reference.harness, edits, reference.steps)
        return found or await self._script_failures(reference.harness, edits)

    async def _script_failures(self, harness: Tree, edits: Sequence[HarnessEdit]) -> list[str]:
        """Each new script is run once on a copy of the files, so that its author can mend it from the traceback."""
        failures = []
        for edit in (edit for edit in edits if edit.is_script):
            if not self.task.runs_scripts:
                return [NO_SCRIPTS]
            ran = await self.task.run_script(applied(harness, edits), edit.path)
            if ran.failed:
                failures.append(f"{edit.path} failed when it was run:\n{ran.output[-TRACEBACK_CHARACTERS:]}")
            elif not (ran.output or ran.changes):
                failures.append(f"{edit.path} changed nothing and printed nothing when it was run.")
        return failures

    def _prompt(self, name: str, model: Model, **values: Any) -> str:
        return prompt(__file__, name, task=self.task, portion=portion(model), small=model.small, **values)


def adopted(log: Sequence[tuple[HarnessEdit, str]]) -> list[HarnessEdit]:
    return [edit for edit, verdict in log if verdict != "dropped"]


async def _valid(
    model: Model, question: str, role: str, form: type[M], problems: Callable[[M], Awaitable[list[str]]]
) -> M | None:
    """One repair. After that there is no reply, and the harness is inherited as it was."""
    examples = primer(__file__, role)
    with suppress(BadOutput):
        reply = await model.fill(question, form, _tokens(model), examples)
        if not (found := await problems(reply)):
            return reply
        answer = reply.model_dump_json(exclude_defaults=True)
        again = prompt(__file__, "repair", question=question, answer=answer, flaws=found)
        reply = await model.fill(again, form, _tokens(model), examples)
        return None if await problems(reply) else reply
    return None


def _tokens(model: Model) -> int:
    return SMALL_MODEL_TOKENS if model.small else LARGE_MODEL_TOKENS


def _exactly(count: int) -> Any:
    return Field(min_length=count, max_length=count)
