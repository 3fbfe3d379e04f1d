"""Tasks that are done again and again, and when."""

from dataclasses import dataclass
from sqlite3 import Connection

from habitus.checkers.errors import InputError
from habitus.memory_store.database import transaction

PREFIX = "routine-"
"""Of the ids of a routine's conversation and of its threads."""


@dataclass(frozen=True)
class Routine:
    id: int
    schedule: str
    """In the user's words, such as `every weekday at 8`."""
    task: str
    last_run: str


class Routines:
    def __init__(self, db: Connection) -> None:
        self._db = db

    def add(self, schedule: str, task: str) -> int:
        """The same routine again is the same routine."""
        with transaction(self._db):
            for routine in (r for r in self.all() if (r.schedule, r.task) == (schedule, task)):
                return routine.id
            return int(
                self._db.execute("INSERT INTO routines VALUES (NULL, ?, ?, '')", [schedule, task]).lastrowid or 0
            )

    def all(self) -> list[Routine]:
        return [Routine(*row) for row in self._db.execute("SELECT * FROM routines ORDER BY id")]

    def remove(self, id: int) -> None:
        with transaction(self._db):
            if not self._db.execute("DELETE FROM routines WHERE id = ?", [id]).rowcount:
                raise InputError(f"there is no routine {id}. `habitus routines list` has their numbers.")

    def claim(self, id: int, minute: str) -> bool:
        """True for the first process that wants to run it in that minute, which is in UTC."""
        with transaction(self._db):
            sql = "UPDATE routines SET last_run = ?1 WHERE id = ?2 AND last_run != ?1"
            return bool(self._db.execute(sql, [minute, id]).rowcount)
