"""The user's profile and rules. Nothing is overwritten: a change adds versions, and undo hides them."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from sqlite3 import Connection

from habitus.checkers.errors import InputError
from habitus.checkers.forms import unknown
from habitus.checkers.records import User
from habitus.checkers.rules import Rule
from habitus.memory_store.database import current_rules, transaction


@dataclass(frozen=True)
class Version:
    at: str
    kind: str
    source: str
    """The file or the words that it came from."""
    undone: bool
    rule: Rule | None


class Rulebook:
    def __init__(self, db: Connection) -> None:
        self._db = db
        self._parsed: dict[str, Rule] = {}

    def user(self) -> User:
        sql = "SELECT profile FROM changes WHERE profile IS NOT NULL AND NOT undone ORDER BY id DESC LIMIT 1"
        return next((User.model_validate_json(profile) for (profile,) in self._db.execute(sql)), User())

    def active(self) -> list[Rule]:
        return [self._parse(body) for _, body, _ in current_rules(self._db)]

    def save(
        self,
        rules: Sequence[Rule],
        kind: str,
        source: str,
        revoke: Sequence[str] = (),
        user: User | None = None,
    ) -> list[str]:
        """Add or replace `rules`, retire `revoke` and store `user`, all or none. Returns the rules that changed."""
        wanted = dict.fromkeys(revoke) | {rule.name: rule for rule in rules}
        with transaction(self._db):
            current = {name: body for name, body, _ in current_rules(self._db)}
            if missing := [name for name in revoke if name not in current]:
                raise InputError(unknown("rule", missing[0], current))
            changed = {name: rule for name, rule in wanted.items() if current.get(name) != _body(rule)}
            profile = user.model_dump_json(exclude_none=True) if user and vars(user) != vars(self.user()) else None
            if changed or profile:
                self._record(changed, kind, source, profile)
        return list(changed)

    def undo(self) -> list[str]:
        """Take back the latest change that stands. Returns the names that it had touched."""
        with transaction(self._db):
            (change,) = self._db.execute("SELECT max(id) FROM changes WHERE NOT undone").fetchone()
            if change is None:
                raise InputError("there is no change to undo.")
            self._db.execute("UPDATE changes SET undone = 1 WHERE id = ?", [change])
            return [n for (n,) in self._db.execute("SELECT name FROM rule_versions WHERE change_id = ?", [change])]

    def history(self, name: str) -> list[Version]:
        rows = self._db.execute(
            """SELECT at, kind, source, undone, body FROM rule_versions v JOIN changes c ON c.id = v.change_id
               WHERE name = ? ORDER BY v.id""",
            [name],
        )
        return [
            Version(at, kind, source, bool(undone), self._parse(body) if body else None)
            for at, kind, source, undone, body in rows
        ]

    def _record(self, rules: Mapping[str, Rule | None], kind: str, source: str, profile: str | None) -> None:
        at = datetime.now(UTC).isoformat(timespec="seconds")
        change = self._db.execute(
            "INSERT INTO changes VALUES (NULL, ?, ?, ?, ?, 0)", [at, kind, source, profile]
        ).lastrowid
        for name, rule in rules.items():
            row = [change, name, _body(rule), rule and rule.describe()]
            self._db.execute("INSERT INTO rule_versions VALUES (NULL, ?, ?, ?, ?)", row)

    def _parse(self, body: str) -> Rule:
        if body not in self._parsed:
            self._parsed[body] = Rule.model_validate(json.loads(body))
        return self._parsed[body]


def _body(rule: Rule | None) -> str | None:
    return json.dumps(rule.written()) if rule else None
