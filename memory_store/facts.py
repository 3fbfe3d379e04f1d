"""Plain things that the user has said about their life, found again by their words."""

import re
from sqlite3 import Connection

from habitus.checkers.errors import InputError
from habitus.memory_store.database import transaction

MAX_CHARACTERS = 1_000
_MAX_TERMS = 200
_COMMON = re.compile(r"an?|the|my|i|me|is|are|to|of|in|on|at|for|and|that|it|what|who|with|s")


class Facts:
    def __init__(self, db: Connection) -> None:
        self._db = db

    def add(self, text: str) -> int:
        """The same words again are the same fact."""
        if len(text := " ".join(text.split())) > MAX_CHARACTERS:
            raise InputError(f"a fact is over the limit of {MAX_CHARACTERS:,} characters. Split it.")
        with transaction(self._db):
            for (id,) in self._db.execute("SELECT id FROM facts WHERE text = ?", [text]):
                return int(id)
            id = self._db.execute("INSERT INTO facts VALUES (NULL, ?)", [text]).lastrowid
            self._db.execute("INSERT INTO fact_words (rowid, text) VALUES (?, ?)", [id, text])
        return int(id or 0)

    def all(self) -> dict[int, str]:
        return dict(self._db.execute("SELECT id, text FROM facts ORDER BY id"))

    def search(self, words: str, limit: int = 20) -> dict[int, str]:
        """Those that share a word with `words`, the best first. Each word is quoted, so none is read as syntax."""
        terms = [word for word in dict.fromkeys(re.findall(r"[^\W_]+", words.lower())) if not _COMMON.fullmatch(word)]
        query = " OR ".join(f'"{term}"' for term in terms[:_MAX_TERMS])
        sql = "SELECT rowid, text FROM fact_words WHERE fact_words MATCH ? ORDER BY rank, rowid DESC LIMIT ?"
        return dict(self._db.execute(sql, [query, limit])) if terms else {}

    def forget(self, id: int) -> None:
        with transaction(self._db):
            if not self._db.execute("DELETE FROM facts WHERE id = ?", [id]).rowcount:
                raise InputError(f"there is no fact {id}. `habitus facts list` has their numbers.")
            self._db.execute("DELETE FROM fact_words WHERE rowid = ?", [id])
