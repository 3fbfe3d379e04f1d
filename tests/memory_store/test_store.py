import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from habitus.checkers.errors import HabitusError, InputError
from habitus.memory_store.database import FILE_NAME, LATEST_MIGRATION
from habitus.memory_store.store import open_store
from tests.support.doubles import MAYA, rule

LONG, SHORT = (rule(f"field: note, require: {{ends_with: {name}}}", "sign") for name in ("Maya", "M"))


def test_the_store_is_in_wal_mode_and_private(store, home):
    assert store.db.execute("PRAGMA journal_mode").fetchone() == ("wal",)
    assert store.db.execute("SELECT max(name) FROM _sqlite_migrations").fetchone() == (LATEST_MIGRATION,)
    assert home.stat().st_mode & 0o077 == 0


def test_replacing_keeps_one_rule_and_undo_brings_back_the_first(store):
    store.rules.save([LONG], "teach", "sign Maya", user=MAYA)
    store.rules.save([SHORT], "teach", "sign M")
    assert store.rules.active() == [SHORT]
    assert store.rules.undo() == ["sign"]
    assert (store.rules.active(), store.rules.user()) == ([LONG], MAYA)
    assert [(v.source, v.undone) for v in store.rules.history("sign")] == [("sign Maya", False), ("sign M", True)]


def test_saving_the_same_rule_again_is_no_change(store):
    assert [store.rules.save([LONG], "import", "f") for _ in range(2)] == [["sign"], []]
    store.rules.undo()
    with pytest.raises(InputError, match="no change"):
        store.rules.undo()


def test_a_revoked_rule_leaves_a_tombstone(store):
    store.rules.save([LONG], "import", "f")
    store.rules.save([], "revoke", "", revoke=["sign"])
    assert store.rules.active() == []
    assert [version.rule for version in store.rules.history("sign")] == [LONG, None]


def test_a_save_that_fails_midway_leaves_the_old_rule(store):
    store.rules.save([LONG], "import", "f")
    store.db.execute(
        "CREATE TRIGGER t BEFORE INSERT ON rule_versions WHEN new.name = 'r' BEGIN SELECT RAISE(FAIL, 'x'); END"
    )
    with pytest.raises(sqlite3.Error):
        store.rules.save([SHORT, rule("")], "import", "g")
    assert store.rules.active() == [LONG]


def test_a_store_from_a_newer_version_is_refused(store, home):
    with store.db:
        store.db.execute("INSERT INTO _sqlite_migrations (name) VALUES ('m999')")
    with pytest.raises(HabitusError, match="newer Habitus"), open_store(home):
        pass


def test_a_damaged_store_is_one_message_and_is_left_alone(home):
    home.mkdir()
    (home / FILE_NAME).write_bytes(b"not a database" * 100)
    with pytest.raises(HabitusError, match=FILE_NAME), open_store(home):
        pass
    assert (home / FILE_NAME).read_bytes() == b"not a database" * 100


def test_a_store_written_by_the_first_release_opens_whole(home):
    home.mkdir()
    with closing(sqlite3.connect(home / FILE_NAME)) as connection:
        connection.executescript((Path(__file__).parents[1] / "cases" / "store-0.1.sql").read_text(encoding="utf-8"))
    with open_store(home) as store:
        assert store.rules.user() == MAYA
        assert [rule.name for rule in store.rules.active()] == ["ask_big", "budget", "private", "sign"]
        assert [record.call.outcome for record in store.journal.latest(9)] == ["ok", "waiting", "rejected"]
        assert [entry.args["amount"] for entry in store.ledger.entries(["bank.*"], None)] == [60]
        assert store.learned.last_episode().task == "Pay Leo"
        assert [said.lines for _, said in store.learned.history("reflexion")] == [("Say what it is for.",)]
        assert "Name the purpose." in store.learned.state("reflexion")
