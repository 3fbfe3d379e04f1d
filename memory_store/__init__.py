"""One SQLite file per user: rules and their history, the call journal, ledgers and learned state."""
