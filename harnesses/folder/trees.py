"""A folder's files in memory, by their paths within it. A copy of one is fresh by construction."""

import difflib
import os
from collections.abc import Iterator, Mapping
from io import BytesIO, TextIOWrapper
from pathlib import Path

from habitus.checkers.errors import InputError

Tree = Mapping[str, bytes]
MAX_FILES = 2_000
MAX_BYTES = 50_000_000


def read_tree(folder: Path, hidden: Path | None = None) -> dict[str, bytes]:
    """Its plain files. Links, names that begin with a dot and the folder `hidden` are left out."""
    tree, size, hidden = dict[str, bytes](), 0, hidden and hidden.resolve()
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(n for n in folders if n[0] != "." and Path(parent, n).resolve() != hidden)
        for path in (Path(parent, name) for name in sorted(names) if name[0] != "."):
            if path.is_file() and not path.is_symlink():
                if (size := size + path.stat().st_size) > MAX_BYTES or len(tree) >= MAX_FILES:
                    raise InputError(
                        f"{folder} is over the limit of {MAX_FILES:,} files or 50 MB. Use a smaller folder."
                    )
                tree[path.relative_to(folder).as_posix()] = path.read_bytes()
    return tree


def write_tree(folder: Path, tree: Tree) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in tree.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def text_of(content: bytes) -> str:
    return TextIOWrapper(BytesIO(content), "utf-8-sig", errors="replace").read()


def as_text(tree: Tree) -> dict[str, str]:
    return {name: text_of(content) for name, content in tree.items()}


def from_text(files: Mapping[str, str]) -> dict[str, bytes]:
    return {name: text.encode(errors="replace") for name, text in files.items()}


def within(tree: Tree, folder: str) -> dict[str, bytes]:
    return {name.removeprefix(f"{folder}/"): data for name, data in tree.items() if name.startswith(f"{folder}/")}


def changes(before: Tree, after: Tree) -> Iterator[tuple[str | None, str | None]]:
    """Pairs of old and new path: a file that was moved, written (no old path) or deleted (no new one)."""
    gone = [name for name in before if name not in after]
    for name in (name for name in after if before.get(name) != after[name]):
        origin = next((old for old in gone if before[old] == after[name] and name not in before), None)
        if origin:
            gone.remove(origin)
        yield origin, name
    yield from ((name, None) for name in gone)


def diff(before: Tree, after: Tree) -> str:
    lines = []
    for old, new in changes(before, after):
        if old:
            lines.append(f"moved {old} to {new}" if new else f"deleted {old}")
        elif new:
            was, now = (text_of(tree.get(new, b"")).splitlines() for tree in (before, after))
            lines += [f"{'changed' if new in before else 'wrote'} {new}"]
            lines += list(difflib.unified_diff(was, now, lineterm="", n=2))[2 if new in before else 3 :]
    return "\n".join(lines)


def listing(tree: Tree, limit: int) -> str:
    """The files for a model to read, each cut to its share of `limit` characters."""
    share = max(limit // max(len(tree), 1), 80)
    return "\n".join(f"{name}:\n{text_of(content[: share * 4])[:share].rstrip()}" for name, content in tree.items())[
        :limit
    ]
