"""Puts a harness folder to work in one run of the agent.

Nothing in a folder can loosen a rule. A plugin can only object, and whatever a script or a subagent changes is
made as ordinary calls through the same pipeline.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from habitus.agent.harness import Control
from habitus.agent.loop import Agent, Run, system_message
from habitus.agent.models.messages import Message
from habitus.agent.prompts import as_json
from habitus.agent.tools.files import Files
from habitus.agent.tools.functions import Functions, Refusal
from habitus.agent.tools.selection import shared_words
from habitus.checkers.call_context import CallContext
from habitus.checkers.enforcement import Finding
from habitus.checkers.forms import evolve, unknown
from habitus.checkers.records import Args
from habitus.checkers.redaction import redact
from habitus.harnesses.folder import layout, sandbox, trees
from habitus.harnesses.folder.trees import Tree, text_of
from habitus.memory_store.journal import Intent, fingerprint

SERVER = "harness"
PAGE_CHARACTERS = 3_500
TRIGGER_WORDS = 3
CUED_SKILLS = 20
SUBAGENT_STEPS = 8


@dataclass(frozen=True)
class Plugins(Control):
    """Each gets a write as JSON on its input. What it prints stops the call, and is told to the model."""

    tree: Tree

    async def check(self, scene: CallContext) -> Sequence[Finding]:
        findings, call = [], as_json({"tool": scene.tool.name, "args": redact(scene.args)}).encode()
        for path in layout.plugins(self.tree) if sandbox.available() and not scene.tool.read_only else ():
            outcome = await sandbox.run(self.tree, path, (), {}, call)
            if outcome.failed or outcome.output:
                findings.append(Finding(path, "reject", f"{'the plugin failed. ' * outcome.failed}{outcome.output}"))
        return findings


@dataclass
class Mount:
    tree: Tree
    workspace: Path | None = None
    """The folder of the `files` tools, of which a script gets a copy."""
    hidden: Path | None = None
    _agent: Agent = field(init=False)
    _uses: Counter[str] = field(default_factory=Counter)

    @property
    def controls(self) -> list[Control]:
        return [Plugins(self.tree)] if layout.plugins(self.tree) else []

    @property
    def warning(self) -> str | None:
        has_code = layout.scripts(self.tree) or layout.plugins(self.tree)
        return sandbox.OFF if has_code and not sandbox.available() else None

    def toolset(self, task: str) -> Functions:
        """Each tool only reads. What it goes on to change is checked call by call."""
        unread = self._skills.keys() - {self._triggered(task)}
        referenced = any(path.startswith("skills/") and "/references/" in path for path in self.tree)
        offers: dict[Any, object] = {self.load_skill: unread or referenced, self.run_script: self._scripts}
        offers[self.delegate] = layout.subagents(self.tree)
        return Functions.of(SERVER, [tool for tool, wanted in offers.items() if wanted], [])

    def notes(self, task: str) -> list[str]:
        """The always-on text, cues for what loads on demand, and the skill that the task itself cues.

        A small model takes any cue here as an order, so a skill and its scripts get one only if it shares a word with
        the task.
        """
        skills, triggered = self._skills, self._triggered(task)
        texts = [text_of(self.tree.get(path, b"")) for path in layout.ALWAYS_ON if path != layout.SYSTEM]
        texts += [skills[triggered].body] if triggered else []
        near = [name for name, fit in self._ranked(task)[:CUED_SKILLS] if fit and name != triggered]
        texts += [f"Call load_skill with {name} first if this fits: {skills[name].description}" for name in near]
        folders = ("scripts/", *(f"skills/{name}/" for name in (triggered, *near)))
        cued = [path for path in self._scripts if path.startswith(folders)]
        texts += [f"You can call run_script with {self._short_name(path)}. {self._summary(path)}" for path in cued]
        texts += [f"You can call delegate with {n}: {p.description}" for n, p in layout.subagents(self.tree).items()]
        return [line.removeprefix("- ").rstrip() for text in texts for line in text.splitlines() if line.strip()]

    async def run(self, agent: Agent, task: str | None, notes: Sequence[str] = (), **options: Any) -> Run:
        """With no task, it resumes. The options are those of `Agent.run`."""
        self._agent = agent = replace(agent, compound=(f"{SERVER}.run_script", f"{SERVER}.delegate"))
        if task is None:
            return await agent.resume()
        system, *earlier = options.pop("before", ()) or [system_message(agent.model.small)]
        parts = system.text, text_of(self.tree.get(layout.SYSTEM, b"")).strip(), self._catalogue(task)
        system = evolve(system, text="\n\n".join(filter(None, parts)))
        seen = f"\n{Files.workspace(self.workspace, self.hidden).overview()}" if self.workspace else ""
        return await agent.run(task + seen, [*self.notes(task), *notes], before=[system, *earlier], **options)

    def load_skill(self, name: str, file: str = "SKILL.md", offset: int = 0) -> str:
        """Read the instructions of a skill, or another of its files."""
        if name not in (skills := self._skills):
            raise Refusal(unknown("skill", name, skills))
        if file not in (files := trees.within(self.tree, f"skills/{name}")):
            raise Refusal(unknown("file", file, list(files)[:50]))
        text, end = skills[name].body if file == "SKILL.md" else text_of(files[file]), max(offset, 0) + PAGE_CHARACTERS
        return text[end - PAGE_CHARACTERS : end] + (f"\n[It goes on at offset {end}.]" if len(text) > end else "")

    async def run_script(self, script: str, arguments: Sequence[str] = ()) -> str:
        """Run one of the scripts on the files."""
        found = self._scripts_called(script)
        if len(found) != 1 or "\0" in "".join(arguments):
            raise Refusal(unknown("script", script, self._scripts))
        before = trees.read_tree(self.workspace, self.hidden) if self.workspace else {}
        outcome = await sandbox.run(self.tree, found[0], arguments, before)
        if outcome.failed:
            raise Refusal(f"The script failed, and changed nothing. {outcome.output}")
        agent, step, lines = self._agent, self._step(script, list(arguments)), [outcome.output or "It ran."]
        for position, (tool, args) in enumerate(file_calls(before, outcome.files) if self.workspace else ()):
            report = await agent.pipeline.call(tool, args, Intent(agent.thread, step, position))
            agent.on_call(report.call)
            lines.append(f"{tool} {args.get('path') or args['source']}: {report.text}")
        return "\n".join(lines)

    async def delegate(self, name: str, task: str) -> str:
        """Hand a part of the work to a subagent, which sees nothing but that task."""
        if name not in (subagents := layout.subagents(self.tree)):
            raise Refusal(unknown("subagent", name, subagents))
        tools = [tool for tool in self._agent.tools if tool.name != f"{SERVER}.delegate"]
        first = self._step(name, task)
        subagent = replace(
            self._agent, tools=tools, max_steps=SUBAGENT_STEPS, first_step=first, checkpointer=None, on_text=None
        )
        system = Message(role="system", text=f"{system_message(subagent.model.small).text}\n\n{subagents[name].body}")
        return (await subagent.run(task, before=[system])).answer

    @cached_property
    def _skills(self) -> dict[str, layout.Page]:
        return layout.skills(self.tree)

    @property
    def _scripts(self) -> list[str]:
        return layout.scripts(self.tree) if layout.scripts(self.tree) and sandbox.available() else []

    def _scripts_called(self, name: str) -> list[str]:
        return [path for path in self._scripts if path == name] or [
            path for path in self._scripts if path.endswith(f"/{name}")
        ]

    def _short_name(self, path: str) -> str:
        name = path.rpartition("/")[2]
        return name if self._scripts_called(name) == [path] else path

    def _summary(self, path: str) -> str:
        comments = (line for line in text_of(self.tree[path]).splitlines()[:3] if line.startswith(("# ", '"""')))
        return next(comments, "").strip('#" ')[:200]

    def _triggered(self, task: str) -> str | None:
        """A small model seldom thinks of loading a skill, so a short one that plainly fits is loaded for it."""
        fitting = (name for name, fit in self._ranked(task) if fit >= TRIGGER_WORDS)
        return next((name for name in fitting if len(self._skills[name].body) <= PAGE_CHARACTERS), None)

    def _ranked(self, task: str) -> list[tuple[str, int]]:
        """Each skill and how many words it shares with the task, most first."""
        fits = {name: shared_words(task, f"{name} {page.description}") for name, page in self._skills.items()}
        return Counter(fits).most_common()

    def _catalogue(self, task: str) -> str:
        """In the order of their names, so that the prompt's prefix stays the same from task to task."""
        if self._skills.keys() == {self._triggered(task)}:  # The only skill is in the prompt already.
            return ""
        nearest = sorted(self._ranked(task)[:CUED_SKILLS])
        lines = [f"- {name}: {self._skills[name].description}" for name, _ in nearest]
        return "\n".join(["Skills, each only for tasks of its own kind:", *lines]) if lines else ""

    def _step(self, name: str, given: Any) -> int:
        """A step number for nested calls that is the same when a task is resumed, so that none is made twice."""
        self._uses[key := fingerprint(name, {"given": given})] += 1
        return -int(fingerprint(key, {"use": self._uses[key]})[:12], 16) * 100


def file_calls(before: Tree, after: Tree) -> Iterator[tuple[str, Args]]:
    """The calls that turn one tree into the other. The file tools write only text, so other content is passed over."""
    for old, new in trees.changes(before, after):
        if old:
            yield ("files.move", {"source": old, "destination": new}) if new else ("files.delete", {"path": old})
        elif new and (text := after[new].decode(errors="replace")).encode() == after[new]:
            yield "files.write", {"path": new, "content": text, "overwrite": new in before}
