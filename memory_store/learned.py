"""The assistant's episodes, and each updater's states, the latest of which is in force."""

from datetime import UTC, datetime
from sqlite3 import Connection

from habitus.checkers.records import Episode, Feedback
from habitus.memory_store.database import transaction


class Learned:
    def __init__(self, db: Connection) -> None:
        self._db = db

    def state(self, updater: str) -> str | None:
        sql = "SELECT state FROM updater_states WHERE updater = ? ORDER BY id DESC LIMIT 1"
        return next((str(state) for (state,) in self._db.execute(sql, [updater])), None)

    def save_state(self, updater: str, state: str, episode: Episode, feedback: Feedback) -> None:
        """Keeps the new state with what it was learned from."""
        at = datetime.now(UTC).isoformat(timespec="seconds")
        with transaction(self._db):
            row = [at, updater, episode.model_dump_json(), feedback.model_dump_json(), state]
            self._db.execute("INSERT INTO updater_states VALUES (NULL, ?, ?, ?, ?, ?)", row)

    def history(self, updater: str) -> list[tuple[Episode, Feedback]]:
        rows = self._db.execute("SELECT episode, feedback FROM updater_states WHERE updater = ? ORDER BY id", [updater])
        return [(Episode.model_validate_json(episode), Feedback.model_validate_json(said)) for episode, said in rows]

    def last_episode(self) -> Episode | None:
        rows = self._db.execute("SELECT episode FROM episodes ORDER BY id DESC LIMIT 1")
        return next((Episode.model_validate_json(episode) for (episode,) in rows), None)

    def add_episode(self, thread: str, episode: Episode) -> None:
        with transaction(self._db):
            self._db.execute("INSERT INTO episodes VALUES (NULL, ?, ?)", [thread, episode.model_dump_json()])
