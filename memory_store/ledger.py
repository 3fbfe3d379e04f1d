"""The calls that count towards totals. It is an index on the journal, so the two cannot disagree, and a
budget that is added today already knows what was spent this month."""

import json
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from functools import partial
from sqlite3 import Connection

from habitus.checkers.scene import Entry, Measure, Tally, Verdict, matches
from habitus.memory_store.sums import Sums
from habitus.memory_store.verdicts import Verdicts

_COUNTS = "FROM journal INDEXED BY ledger WHERE outcome IN ('ok', 'unknown')"


class Ledger:
    def __init__(self, db: Connection) -> None:
        self._db = db

    def entries(self, triggers: Sequence[str], since: datetime | None) -> Iterable[Entry]:
        tools = [tool for tool in self._tools() if matches(triggers, tool)]
        rows = self._db.execute(
            f"SELECT tool, args, at {_COUNTS} AND tool IN (SELECT value FROM json_each(?)) AND at >= ? ORDER BY id",
            [json.dumps(tools), since.timestamp() if since else float("-inf")],
        )
        return [Entry(tool, json.loads(args), datetime.fromtimestamp(at, UTC)) for tool, args, at in rows]

    def tally(self, triggers: Sequence[str], since: datetime | None, party: str, measure: Measure, key: str) -> Tally:
        return Sums(self._db, key, partial(self.entries, triggers), measure).since(since, party)

    def latest(self, tool: str, limit: int) -> list[Entry]:
        """Oldest first."""
        rows = self._db.execute(
            f"SELECT args, at {_COUNTS} AND tool = ? ORDER BY at DESC, id DESC LIMIT ?", [tool, limit]
        )
        return [Entry(tool, json.loads(args), datetime.fromtimestamp(at, UTC)) for args, at in rows][::-1]

    def verdicts(self, triggers: Sequence[str]) -> Sequence[Verdict]:
        return Verdicts(self._db).latest([tool for tool in self._tools() if matches(triggers, tool)])

    def _tools(self) -> Iterable[str]:
        """One seek per tool, where DISTINCT would read every row."""
        tool = ""
        while tool := self._db.execute(f"SELECT min(tool) {_COUNTS} AND tool > ?", [tool]).fetchone()[0]:
            yield tool
