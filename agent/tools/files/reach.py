"""Which files a tool may touch: those inside the folders that the user names.

Paths must be absolute, except in a workspace, which the pipeline knows too. Otherwise a rule would read a relative
path from the working folder, and judge another file than the one that is touched.
"""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from habitus.agent.tools.accounts import with_home
from habitus.agent.tools.functions import Refusal, before_any_change


class Reach:
    def __init__(self, folders: Sequence[Path], hidden: Path | None = None, relative: bool = False) -> None:
        """`hidden` stays out of reach even if it lies in one of the folders. `relative` paths start at the first."""
        self._folders = [folder.expanduser().resolve() for folder in folders]
        self._hidden = hidden and hidden.resolve()
        self.base = self._folders[0] if relative else None

    @property
    def named(self) -> str:
        return "the workspace" if self.base else " and ".join(map(str, self._folders))

    def shown(self, path: Path) -> str:
        return str(path.relative_to(self.base) if self.base else path)

    def inside(self, path: str, follow_link: bool = True) -> Path:
        """The real place of `path`. Links among its folders are always followed."""
        if not self._folders:
            raise Refusal("no folder is set up for files. The user can add one with `habitus init --folder PATH`.")
        with before_any_change(f"{path[:200]!r} is no path"):
            given = (self.base or Path()) / with_home(path)
            real = given.resolve() if follow_link or not given.is_symlink() else given.parent.resolve() / given.name
            real.exists()  # it raises on a name that is too long
            if not given.is_absolute():
                raise Refusal(f"{path} is not a full path. {self._hint_for(given)}")
        if not self.allows(real):
            raise Refusal(f"{path} is not inside {self.named}. Give a path there, as `files.search` shows them.")
        return real

    def _hint_for(self, relative: Path) -> str:
        """The full paths that it may stand for, which saves the model a search."""
        places = ((folder / relative).resolve() for folder in self._folders)
        if found := [str(place) for place in places if self.allows(place) and place.exists()]:
            return f"Call again with {' or '.join(found)}"
        return f"Give one inside {self.named}, as `files.search` shows them."

    def file(self, path: str) -> Path:
        """The real place of a file that exists."""
        file = self.inside(path)
        if not file.is_file():
            raise Refusal(f"{path} is not a file. `files.search` shows the paths of those that there are.")
        return file

    def entry(self, path: str) -> Path:
        """The file or the link that `path` names."""
        entry = self.inside(path, follow_link=False)
        if not (entry.is_symlink() or entry.is_file()):
            raise Refusal(f"{path} is not a file.")
        return entry

    def allows(self, real: Path) -> bool:
        return any(map(real.is_relative_to, self._folders)) and not (self._hidden and real.is_relative_to(self._hidden))

    def walk(self) -> Iterator[Path]:
        for folder in self._folders:
            for parent, folders, names in os.walk(folder):
                folders[:] = sorted(name for name in folders if name[0] != "." and self.allows(Path(parent, name)))
                yield from (Path(parent, name) for name in sorted(names) if name[0] != ".")
