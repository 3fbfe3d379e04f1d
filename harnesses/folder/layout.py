"""What a harness folder may hold, and what is wrong with one."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import yaml

from habitus.harnesses.folder.trees import Tree, text_of, within

SYSTEM = "system_prompt.md"
ALWAYS_ON = (SYSTEM, "guardrails.md", "memory.md", "tool_guidance.md")
ALWAYS_ON_CHARACTERS = 4_000
NAME = r"(?=[a-z0-9-]{1,64}(?![a-z0-9-]))[a-z0-9]+(?:-[a-z0-9]+)*"
_PATHS = rf"skills/{NAME}/.+|scripts/[\w-]+\.(?:py|sh)|subagents/{NAME}\.md|plugins/[\w-]+\.py"
_REFERENCE = re.compile(r"(?<![\w/.])(?:scripts|references|assets)/[\w./-]*\w\.\w+")


@dataclass(frozen=True)
class Page:
    """A SKILL.md or a subagent: YAML front matter, then Markdown."""

    name: str
    description: str
    body: str

    @classmethod
    def read(cls, content: bytes) -> "Page":
        """Raises `ValueError`. Keys that other programs add are ignored."""
        match = re.fullmatch(r"\s*---[ \t]*\n(.{0,20000}?)\n---[ \t]*(?:\n(.*))?", text_of(content), re.DOTALL)
        try:
            keys = yaml.load(match[1], yaml.BaseLoader) if match else None
        except (yaml.YAMLError, RecursionError):
            raise ValueError("its front matter is not YAML. Quote a description that holds a colon.") from None
        if not match or not isinstance(keys, dict):
            raise ValueError("it must begin with `name` and `description` between two --- lines.")
        keys = {str(key).lower(): value.strip() for key, value in keys.items() if isinstance(value, str)}
        if not 0 < len(description := keys.get("description", "")) <= 1_024:
            raise ValueError("it needs a `description` of 1 to 1,024 characters.")
        return cls(keys.get("name", ""), " ".join(description.split()), (match[2] or "").strip())

    def written(self) -> bytes:
        # Other readers end the front matter at any ---, also in the middle of a line.
        keys = {"name": self.name, "description": re.sub("-{3,}", "-", " ".join(self.description.split()))[:1_024]}
        head = yaml.safe_dump(keys, sort_keys=False, allow_unicode=True, width=2_000)
        return f"---\n{head}---\n{self.body.strip()}\n".encode(errors="replace")


def described(script: str, description: str) -> bytes:
    """A script with its description as the first line, which is what the agent is told of it."""
    head = f"# {' '.join(description.split())}\n" if description.strip() else ""
    return (head + script.removeprefix(head)).encode(errors="replace")


def mounted(name: str, package: Tree) -> Tree:
    """A harness that holds that one skill."""
    return {f"skills/{name}/{path}": content for path, content in package.items()}


def skills(tree: Tree) -> dict[str, Page]:
    return _pages(tree, r"skills/([^/]+)/SKILL\.md")


def subagents(tree: Tree) -> dict[str, Page]:
    return _pages(tree, r"subagents/([^/]+)\.md")


def scripts(tree: Tree) -> list[str]:
    return [path for path in tree if re.fullmatch(r"(?:skills/[^/]+/)?scripts/.+\.(?:py|sh)", path)]


def plugins(tree: Tree) -> list[str]:
    return [path for path in tree if path.startswith("plugins/")]


def problems(tree: Tree) -> Iterator[str]:
    """What keeps a folder from being mounted."""
    for path, content in tree.items():
        if path not in ALWAYS_ON and (not re.fullmatch(_PATHS, path) or ".." in path.split("/")):
            yield f"{path}: a harness has no such file. A name is lower-case letters, digits and hyphens."
        elif re.fullmatch(r"skills/[^/]+/SKILL\.md|subagents/.+", path):
            try:
                if Page.read(content).name != path.split("/")[1] and path.startswith("skills/"):
                    yield f"{path}: its `name` must be the name of its folder."
            except ValueError as error:
                yield f"{path}: {error}"
    for name in sorted({path.split("/")[1] for path in tree if path.startswith("skills/")}):
        if f"skills/{name}/SKILL.md" not in tree:
            yield f"skills/{name}: it has no SKILL.md."
    if (size := sum(len(text_of(tree.get(path, b""))) for path in ALWAYS_ON)) > ALWAYS_ON_CHARACTERS:
        yield f"the always-on text has {size:,} characters, of {ALWAYS_ON_CHARACTERS:,}. Move some to a skill."


def flaws(tree: Tree, before: Tree) -> list[str]:
    """The problems of a folder that a model has edited. What it wrote must also compile, and name only what exists."""
    found = list(problems(tree))
    for path in (path for path in tree if tree[path] != before.get(path)):
        if path.endswith(".py"):
            try:
                compile(tree[path], path, "exec", dont_inherit=True)
            except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
                found.append(f"{path} is not Python: {error}.")
        elif path.endswith(".md"):
            beside = within(tree, path.rpartition("/")[0])
            missing = (
                name for name in _REFERENCE.findall(text_of(tree[path])) if name not in tree and name not in beside
            )
            found += [f"{path} names {name}, which does not exist." for name in dict.fromkeys(missing)]
    return found


def _pages(tree: Tree, pattern: str) -> dict[str, Page]:
    return {match[1]: Page.read(tree[path]) for path in tree if (match := re.fullmatch(pattern, path))}
