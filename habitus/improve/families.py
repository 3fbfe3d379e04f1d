"""A task family: a goal, what may vary, one anchor case to practise on, and held-out cases."""

import re
from pathlib import Path, PurePosixPath
from statistics import fmean
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from habitus.checkers.errors import InputError
from habitus.checkers.forms import Form, Many, Text, misplaced, unknown
from habitus.harnesses.evolution.socratic.brief import Brief
from habitus.harnesses.folder.layout import NAME
from habitus.harnesses.folder.trees import Tree, from_text, read_tree, text_of
from habitus.home.files import read_yaml
from habitus.worlds.plan import plan

FOLDER = Path(__file__).with_name("bundled")
FILE_NAME = "family.yaml"


def _inside(path: str) -> str:
    parts = PurePosixPath(path.replace("\\", "/")).parts
    if not parts or parts[0] == "/" or any(part.startswith(".") or not part.isprintable() for part in parts):
        raise ValueError(f"'{path}' must be a path inside the case, with no part that begins with a dot.")
    return "/".join(parts)


def _name(name: str) -> str:
    if not re.fullmatch(NAME, name.lower()):
        raise ValueError("it names the skill, so write lower-case letters, digits and hyphens, as in csv-filter.")
    return name.lower()


Inside = Annotated[Text, AfterValidator(_inside)]


class FileCheck(Form):
    """Of one file afterwards. With no other key, it must exist. Line ends and blank lines do not count."""

    file: Inside
    lines: Many[Text] | None = None
    """Exactly these, in order."""
    has: Many[Text] = ()
    """Each of these is one of its lines."""
    lacks: Many[Text] = ()
    """None of these is anywhere in it."""
    max_lines: int | None = Field(None, ge=0, exclude_if=lambda most: most is None)
    """It has no more lines than this, so that `has` cannot be met by listing every guess."""
    absent: bool = False
    unchanged: bool = False
    """It is just as it was before the task."""
    moved_from: Inside | None = None
    """It holds exactly what this other file held before the task, and that file is gone."""

    def passes(self, files: Tree, before: Tree | None = None) -> bool:
        if self.absent or self.file not in files:
            return self.absent == (self.file not in files)
        if self.unchanged and files[self.file] != (files if before is None else before).get(self.file):
            return False
        if (old := self.moved_from) and (old in files or files[self.file] != (before or {}).get(old)):
            return False
        text = text_of(files[self.file])
        lines = tuple(line.strip() for line in text.splitlines() if line.strip())
        if self.max_lines is not None and len(lines) > self.max_lines:
            return False
        return self.lines in (None, lines) and set(self.has) <= set(lines) and not any(t in text for t in self.lacks)


class FamilyCase(Form):
    task: Text = ""
    files: dict[Inside, Text] = Field(default_factory=dict)
    folder: Inside | None = None
    """More files, from this folder beside `family.yaml`."""
    checks: Many[FileCheck] = ()
    world: Text | None = None
    """Instead of all those: a task of the bundled world, whose own verdict is the one check."""

    @model_validator(mode="after")
    def _whole(self) -> Self:
        if bool(self.world) == bool(self.task and self.checks) or (self.world and (self.task or self.checks)):
            raise misplaced("task", "a case needs either `task` and `checks`, or only `world`.")
        for clash in (path for path in self.files if any(other.startswith(f"{path}/") for other in self.files)):
            raise misplaced("files", f"{clash} is both a file and a folder. Rename one.")
        return self

    def tree(self, beside: Path) -> Tree:
        return (read_tree(beside / self.folder) if self.folder else {}) | from_text(self.files)

    def score(self, before: Tree, after: Tree) -> float:
        """The share of the checks that passed.

        A check that passes before anything is done is a guard. Keeping it earns nothing, and breaking it loses all.
        """
        guards = [check for check in self.checks if check.passes(before)]
        goals = [check for check in self.checks if check not in guards]
        if not all(guard.passes(after, before) for guard in guards):
            return 0
        return fmean(goal.passes(after, before) for goal in goals) if goals else 1


class Family(Form):
    name: Annotated[Text, AfterValidator(_name)]
    goal: Annotated[Text, Field(min_length=1, max_length=1_024)]
    axes: Many[Text] = Field(min_length=1)
    anchor: FamilyCase
    held_out: Many[FamilyCase] = Field((), max_length=1_000)

    @property
    def brief(self) -> Brief:
        return Brief(self.name, self.goal, self.axes)


def read_family(name: str, beside: Path = Path()) -> tuple[Family, Path]:
    """A folder, or a bundled family by its name. Also the folder."""
    bundled = {path.parent.name: path for path in FOLDER.glob(f"*/{FILE_NAME}")}
    path = beside / name if (beside / name).is_file() else beside / name / FILE_NAME
    if not path.is_file() and name.lower() not in bundled:
        raise InputError(f"{name} is no folder with a {FILE_NAME}, and is an {unknown('family', name, bundled)}")
    family = read_yaml(path := path if path.is_file() else bundled[name.lower()]).read(Family)
    for case in (family.anchor, *family.held_out):
        if case.folder and not (path.parent / case.folder).is_dir():
            raise InputError(f"{path}: there is no folder {case.folder} beside it. Create it, or use `files`.")
        if case.world and case.world not in (known := [task.id for task in plan().tasks]):
            raise InputError(f"{path}: in the bundled world, {unknown('task', case.world, known)}")
    return family, path.parent
