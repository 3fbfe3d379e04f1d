"""Opens a user's store. Every process that shares the file also shares one lock on writes to the world."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from pathlib import Path
from sqlite3 import Connection

from filelock import AsyncFileLock

from habitus.memory_store.database import connect
from habitus.memory_store.journal import Journal
from habitus.memory_store.learned import Learned
from habitus.memory_store.ledger import Ledger
from habitus.memory_store.rulebook import Rulebook


class Store:
    def __init__(self, db: Connection, lock_file: Path | None) -> None:
        self.db = db
        self.rules = Rulebook(db)
        self.journal = Journal(db)
        self.ledger = Ledger(db)
        self.learned = Learned(db)
        self._lock_file = lock_file
        self._lock = asyncio.Lock()

    @asynccontextmanager
    async def writing(self) -> AsyncIterator[None]:
        """Held from a write's last check to its recorded outcome. The system frees it if its holder dies."""
        async with self._lock, AsyncExitStack() as stack:
            if self._lock_file:
                await stack.enter_async_context(AsyncFileLock(self._lock_file))
            yield


@contextmanager
def open_store(home: Path | None) -> Iterator[Store]:
    """The store in the folder `home`, brought up to date; with None, a throwaway one in memory."""
    with connect(home) as db:
        yield Store(db, home / "write.lock" if home else None)
