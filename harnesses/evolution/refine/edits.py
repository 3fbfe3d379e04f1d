"""An edit to a harness folder. The model names a component, and code gives it its path and its front matter."""

from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from habitus.harnesses.folder import layout
from habitus.harnesses.folder.trees import Tree, text_of

Component = Literal["guardrails", "memory", "tool_guidance", "system_prompt", "skill", "script", "subagent", "plugin"]
_PATHS = {
    "skill": "skills/{}/SKILL.md",
    "script": "scripts/{}.py",
    "subagent": "subagents/{}.md",
    "plugin": "plugins/{}.py",
}


class HarnessEdit(BaseModel):
    # A small model passes over whatever its schema lets it, and a skill or a script with no name cannot be saved.
    model_config = ConfigDict(json_schema_extra={"required": ["step", "component", "name", "description", "content"]})

    step: int
    """The moment of the trajectory that calls for it."""
    component: Component
    name: str = ""
    description: str = ""
    content: str

    @property
    def path(self) -> str:
        return _PATHS.get(self.component, f"{self.component}.md").format(self.name)

    @property
    def is_script(self) -> bool:
        """Whether it writes a script. With no content it removes one."""
        return self.component == "script" and bool(self.content.strip())

    def shown(self, characters: int) -> str:
        return f"{self.path}: {self.content[:characters] or '(removed)'}"

    def __str__(self) -> str:
        return self.shown(600)


class Edits(BaseModel):
    diagnosis: str
    edits: list[HarnessEdit] = Field(max_length=3)


def applied(tree: Tree, edits: Sequence[HarnessEdit]) -> Tree:
    """Always-on text gains the lines that it lacks. Anything else is replaced. No content removes the file."""
    result = dict(tree)
    for edit in edits:
        if not edit.content.strip():
            result.pop(edit.path, None)
        elif edit.path in layout.ALWAYS_ON:
            lines = [*text_of(result.get(edit.path, b"")).splitlines(), *edit.content.strip().splitlines()]
            result[edit.path] = "".join(f"{line}\n" for line in dict.fromkeys(lines)).encode(errors="replace")
        elif edit.path.endswith(".md"):
            result[edit.path] = layout.Page(edit.name, edit.description, edit.content).written()
        else:
            result[edit.path] = layout.described(edit.content, edit.description)
    return result


def flaws(tree: Tree, edits: Sequence[HarnessEdit], steps: int) -> list[str]:
    uncited = [f"{edit.path} cites step {edit.step}, of 1 to {steps}." for edit in edits if not 1 <= edit.step <= steps]
    result = applied(tree, edits)
    calls_nothing = [
        f'{edit.path} speaks of run_script, and there is no script. Only an edit whose component is "script" makes one.'
        for edit in edits
        if edit.path.endswith(".md") and "run_script" in edit.content and not layout.scripts(result)
    ]
    return [*uncited, *calls_nothing, *layout.flaws(result, tree)]
