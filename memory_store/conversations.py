"""What was said in chat, turn by turn."""

from dataclasses import dataclass
from datetime import UTC, datetime
from sqlite3 import Connection
from typing import Literal

from habitus.memory_store.database import transaction

Role = Literal["user", "assistant", "notice"]
"""A notice is Habitus's own word, such as a rule that it kept. The model is not shown it."""
TITLE_CHARACTERS = 60


@dataclass(frozen=True)
class Turn:
    id: int
    at: str
    role: Role
    text: str
    thread: str | None
    """The task whose calls led to an answer."""


class Conversations:
    def __init__(self, db: Connection) -> None:
        self._db = db

    def add(self, conversation: str, role: Role, text: str, thread: str | None = None) -> None:
        at, title = datetime.now(UTC).isoformat(timespec="seconds"), " ".join(text.split())[:TITLE_CHARACTERS]
        with transaction(self._db):
            self._db.execute("INSERT OR IGNORE INTO conversations VALUES (?, ?, '', 0)", [conversation, title])
            self._db.execute("INSERT INTO turns VALUES (NULL, ?, ?, ?, ?, ?)", [conversation, at, role, text, thread])

    def titles(self) -> dict[str, str]:
        """By id, the one last spoken in first."""
        latest = "SELECT max(id) FROM turns WHERE conversation = c.id"
        return dict(self._db.execute(f"SELECT id, title FROM conversations c ORDER BY ({latest}) DESC"))

    def turns(self, conversation: str, after: int = 0, limit: int = -1) -> list[Turn]:
        """The latest `limit`, oldest first."""
        sql = "SELECT id, at, role, text, thread FROM turns WHERE conversation = ? AND id > ? ORDER BY id DESC LIMIT ?"
        return [Turn(*row) for row in self._db.execute(sql, [conversation, after, limit])][::-1]

    def summary(self, conversation: str) -> tuple[str, int]:
        """What stands for the early turns, and the id of the last of them."""
        row = self._db.execute("SELECT summary, summarised FROM conversations WHERE id = ?", [conversation]).fetchone()
        return (row[0], row[1]) if row else ("", 0)

    def summarise(self, conversation: str, summary: str, up_to: int) -> None:
        with transaction(self._db):
            sql = "UPDATE conversations SET summary = ?, summarised = ? WHERE id = ?"
            self._db.execute(sql, [summary, up_to, conversation])
