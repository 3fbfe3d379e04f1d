"""Opens a user's store. Every process that shares the file also shares one lock on writes to the world."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path
from sqlite3 import Connection

from filelock import FileLock, Timeout

from habitus.checkers.scene import Verdict
from habitus.memory_store.allowances import Allowances
from habitus.memory_store.conversations import Conversations
from habitus.memory_store.database import connect, transaction
from habitus.memory_store.facts import Facts
from habitus.memory_store.journal import Journal, Record
from habitus.memory_store.learned import Learned
from habitus.memory_store.ledger import Ledger
from habitus.memory_store.routines import Routines
from habitus.memory_store.rulebook import Rulebook
from habitus.memory_store.verdicts import Verdicts

POLL_SECONDS = 0.01


class Store:
    def __init__(self, db: Connection, lock_file: Path | None) -> None:
        self.db = db
        self.rules = Rulebook(db)
        self.journal = Journal(db)
        self.ledger = Ledger(db)
        self.verdicts = Verdicts(db)
        self.allowances = Allowances(db)
        self.learned = Learned(db)
        self.conversations = Conversations(db)
        self.facts = Facts(db)
        self.routines = Routines(db)
        self._lock_file = FileLock(lock_file, thread_local=False) if lock_file else None
        self._lock = asyncio.Lock()

    def grant(self, id: int) -> Record:
        """Approves a waiting call, which is the user's verdict on it too."""
        with transaction(self.db):
            repeated, record = self.journal.get(id).approval, self.journal.grant(id)
            self.verdicts.add(*([] if repeated else [Verdict(record.call.tool, record.call.args, True)]))
        return record

    def decline(self, id: int) -> None:
        with transaction(self.db):
            call = self.journal.decline(id).call
            self.verdicts.add(Verdict(call.tool, call.args, False))

    @asynccontextmanager
    async def writing(self) -> AsyncIterator[None]:
        """Held from a write's last check to its recorded outcome. The system frees it if its holder dies."""
        async with self._lock:
            while not self._take_file_lock():  # noqa: ASYNC110  (another process can set no event)
                await asyncio.sleep(POLL_SECONDS)
            try:
                yield
            finally:
                if self._lock_file:
                    self._lock_file.release()

    def _take_file_lock(self) -> bool:
        try:
            return not self._lock_file or bool(self._lock_file.acquire(blocking=False))
        except Timeout:
            return False


@contextmanager
def open_store(home: Path | None) -> Iterator[Store]:
    """The store in the folder `home`, brought up to date; with None, a throwaway one in memory."""
    with connect(home) as db:
        yield Store(db, home / "write.lock" if home else None)
