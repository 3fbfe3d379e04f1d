"""Files inside the folders that the user names.

Paths must be absolute, except in a workspace, which the pipeline knows too. Otherwise a rule would read a relative
path from the working folder, and judge another file than the one that is touched.
"""

import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from send2trash import send2trash

from habitus.agent.prompts import as_json
from habitus.agent.tools.functions import Functions, Refusal, before_any_change
from habitus.memory_store.saving import save

LISTED = 40
SEARCHED = 200_000
READ_CHARACTERS = 3_500


class Files:
    def __init__(self, folders: Sequence[Path], hidden: Path | None = None) -> None:
        """`hidden` stays out of reach even if it lies in one of the folders."""
        self._folders = [folder.expanduser().resolve() for folder in folders]
        self._hidden = hidden and hidden.resolve()
        self._base: Path | None = None
        self._remove: Callable[[Path], None] = send2trash

    @classmethod
    def workspace(cls, folder: Path, hidden: Path | None = None, scratch: bool = False) -> "Files":
        """One folder, with paths relative to it. What is deleted in a `scratch` copy is not worth the trash."""
        files = cls([folder], hidden)
        files._base, files._remove = files._folders[0], Path.unlink if scratch else send2trash
        return files

    def toolset(self) -> Functions:
        return Functions.of("files", [self.search, self.read], [self.write, self.move, self.delete])

    def search(self, query: str = "") -> str:
        """Find files by words in their name, or list them all, giving each path."""
        words = query.casefold().split()
        paths = map(self._shown, islice(self._walk(), SEARCHED))
        lines = list(islice((path for path in paths if all(word in path.casefold() for word in words)), LISTED + 1))
        more = ["There are more. Search with more words."] * (len(lines) > LISTED)
        return (
            "\n".join([*lines[:LISTED], *more])
            or f"Nothing found in {self._named}. With no query, it lists everything."
        )

    def overview(self) -> str:
        """For the start of a task, since a model that cannot see a folder guesses at its names."""
        names = [self._shown(path) for path in islice(self._walk(), LISTED + 1)]
        return f"Files: {as_json(names[:LISTED])}{' and more' * (len(names) > LISTED)}"

    def read(self, path: str, offset: int = 0) -> str:
        """Show what is in a text file."""
        with before_any_change(f"{path} cannot be read"), self._file(path).open(encoding="utf-8-sig") as file:
            file.read(offset := max(offset, 0))
            text, more = file.read(READ_CHARACTERS), file.read(1)
        return f"{text}\n[It goes on at offset {offset + READ_CHARACTERS}.]" if more else text or "It is empty."

    def write(self, path: str, content: str, overwrite: bool = False) -> str:
        """Save a text file, with the finished result as its content."""
        target = self._inside(path)
        if target.exists() and not (overwrite and target.is_file()):
            raise Refusal(f"{path} exists. Choose another path, or set overwrite.")
        with before_any_change(f"{path} cannot be written"):
            target.parent.mkdir(parents=True, exist_ok=True)
            save(target, content)
        return "Saved."

    def move(self, source: str, destination: str) -> str:
        """Rename or move one file, only if the task asks for that."""
        origin, target = self._file(source), self._inside(destination)
        if (target := target / origin.name if target.is_dir() else target).exists() or target.is_symlink():
            raise Refusal(f"{self._shown(target)} exists. Choose another destination.")
        with before_any_change(f"{destination} cannot be written"):
            target.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(origin, target)
        return f"Moved to {self._shown(target)}."

    def delete(self, path: str) -> str:
        """Put a file in the trash, only if the task asks to delete it."""
        with before_any_change(f"{path} cannot be moved to the trash"):
            self._remove(self._file(path))
        return "Moved to the trash."

    @property
    def _named(self) -> str:
        return "the workspace" if self._base else " and ".join(map(str, self._folders))

    def _shown(self, path: Path) -> str:
        return str(path.relative_to(self._base) if self._base else path)

    def _inside(self, path: str) -> Path:
        with before_any_change(f"{path[:200]!r} is no path"):
            given = (self._base or Path()) / Path(path).expanduser()
            real = given.resolve()
            real.exists()
        if not given.is_absolute() or not self._allowed(real):
            raise Refusal(f"{path} is not inside {self._named}. Give a path there, as `search` shows them.")
        return real

    def _file(self, path: str) -> Path:
        if not (real := self._inside(path)).is_file():
            raise Refusal(f"{path} is not a file.")
        return real

    def _allowed(self, real: Path) -> bool:
        return any(map(real.is_relative_to, self._folders)) and not (self._hidden and real.is_relative_to(self._hidden))

    def _walk(self) -> Iterator[Path]:
        for folder in self._folders:
            for parent, folders, names in os.walk(folder):
                folders[:] = sorted(name for name in folders if name[0] != "." and self._allowed(Path(parent, name)))
                yield from (Path(parent, name) for name in sorted(names) if name[0] != ".")
