"""Running sums over the journal, so that a budget costs the same however many calls its period holds.

Each row has the total and the count of one party up to a moment, so any period is a difference of two. The rows are
good up to the earliest call that they have not seen. From there on the journal is read, and once that tail is long it
is added to them.
"""

import math
from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from decimal import Decimal
from sqlite3 import Connection

from habitus.checkers.scene import Entry, Measure, Tally
from habitus.memory_store.database import transaction

LONGEST_TAIL = 16
KEPT_SCOPES = 500
Entries = Callable[[datetime | None], Iterable[Entry]]


class Sums:
    def __init__(self, db: Connection, key: str, entries: Entries, measure: Measure) -> None:
        self._db, self._key, self._entries, self._measure = db, key, entries, measure

    def since(self, start: datetime | None, party: str) -> Tally:
        begin = start.timestamp() if start else -math.inf
        scope, good_until, _ = self._state(begin)
        tail = self._tail(max(good_until, begin))
        if len(tail) > LONGEST_TAIL:
            with transaction(self._db, durable=False):
                scope, good_until, tail = self._extend(begin), math.inf, []
        early, late = self._before(scope, party, begin), self._before(scope, party, max(good_until, begin))
        amounts = [found[1] for found in map(self._measure, tail) if found and found[0] == party]
        return Tally(late.total - early.total + sum(amounts), late.calls - early.calls + len(amounts))

    def _state(self, begin: float) -> tuple[int | None, float, float]:
        """The scope's id, up to when its rows are good, and from when they count. No id if they cannot serve."""
        sql = "SELECT id, (SELECT min(at) FROM journal WHERE journal.id > seen), start FROM scopes WHERE key = ?"
        id, unseen, start = self._db.execute(sql, [self._key]).fetchone() or (None, None, math.inf)
        return (id, math.inf if unseen is None else unseen, start) if start <= begin else (None, begin, begin)

    def _tail(self, begin: float) -> list[Entry]:
        if begin == math.inf:
            return []
        return list(self._entries(datetime.fromtimestamp(begin, UTC) if begin > -math.inf else None))

    def _extend(self, begin: float) -> int:
        scope, good_until, start = self._state(begin)
        if scope is None:
            old = "key = ?1 OR id <= (SELECT max(id) - ?2 FROM scopes)"
            self._db.execute(
                f"DELETE FROM sums WHERE scope IN (SELECT id FROM scopes WHERE {old})", [self._key, KEPT_SCOPES]
            )
            self._db.execute(f"DELETE FROM scopes WHERE {old}", [self._key, KEPT_SCOPES])
            scope = self._db.execute("INSERT INTO scopes VALUES (NULL, ?, ?, 0)", [self._key, begin]).lastrowid or 0
        self._db.execute("DELETE FROM sums INDEXED BY sums_by_time WHERE scope = ? AND at >= ?", [scope, good_until])
        running, rows = dict[str, Tally](), []
        for entry in sorted(self._tail(max(good_until, start)), key=lambda entry: entry.at):
            if found := self._measure(entry):
                party, amount = found
                total, count = running.get(party) or self._before(scope, party, math.inf)
                running[party] = Tally(total + amount, count + 1)
                rows.append((scope, party, entry.at.timestamp(), str(total + amount), count + 1))
        self._db.executemany("INSERT OR REPLACE INTO sums VALUES (?, ?, ?, ?, ?)", rows)
        self._db.execute("UPDATE scopes SET seen = (SELECT max(id) FROM journal) WHERE id = ?", [scope])
        return scope

    def _before(self, scope: int | None, party: str, moment: float) -> Tally:
        sql = "SELECT total, count FROM sums WHERE scope = ? AND party = ? AND at < ? ORDER BY at DESC LIMIT 1"
        total, count = self._db.execute(sql, [scope, party, moment]).fetchone() or (0, 0)
        return Tally(Decimal(total), count)
