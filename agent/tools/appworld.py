"""AppWorld's apps as tools.

The toolset logs in, so that no password or token ever reaches a prompt, and cuts each observation down to
what a task needs, since a small model pays for every token that it reads.
"""

import re
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from habitus.agent.tools.toolset import Result
from habitus.checkers.records import Args, ToolSpec, User
from habitus.checkers.redaction import REDACTED, redact
from habitus.checkers.values import text

Request = Callable[[str, str, Args], Awaitable[tuple[int, Any]]]
"""Sends (app, API, arguments) to the engine, and returns the HTTP status and the body."""


@dataclass(frozen=True)
class View:
    """How one API is shown."""

    summary: str
    shows: tuple[str, ...] = ("message",)
    """The fields of its result that are kept."""
    offers: tuple[str, ...] | None = None
    """The optional arguments that are offered; None for all."""


EVERYDAY = {
    "phone.search_contacts": View(
        "Find a person by name or relationship",
        ("name", "relationships", "email", "phone_number"),
        ("query",),
    ),
    "phone.search_text_messages": View("Find a text that someone sent", ("sender", "message"), ("query",)),
    "phone.send_text_message": View("Text someone"),
    "venmo.create_transaction": View("Pay someone, with description as the payment's note"),
    "venmo.show_payment_cards": View("List the user's bank cards", ("payment_card_id", "card_name")),
    "venmo.show_transactions": View("List past payments", ("sender", "receiver", "amount"), ("user_email",)),
    "spotify.search_songs": View("Find a song without saving it", ("song_id", "title", "artists"), ("query",)),
    "spotify.like_song": View("Save a song by liking it"),
    "spotify.show_playlist_library": View("List the user's playlists", ("playlist_id", "title"), ()),
    "spotify.add_song_to_playlist": View("Save a song by adding it to a playlist"),
    "spotify.create_playlist": View("Make a new, empty playlist", ("message", "playlist_id")),
    "gmail.send_email": View("Email someone", offers=()),
    "simple_note.create_note": View("Write a note for the user to keep"),
    "todoist.show_projects": View("List the user's projects", ("project_id", "name"), ()),
    "todoist.create_task": View("Add a to-do to a project", offers=("description", "due_date", "priority")),
}
"""The tools of the bundled world. They are the same for every task, so the list gives no answer away."""

_ACCOUNT = re.compile(r"login|logout|signup|password|verif|delete_account")
_CHOICES = re.compile(r"value in \[('.*')\]")
_DAY = "in YYYY-MM-DD format"
"""How AppWorld's API docs mark an argument that is a day."""
_PAGE = 20


class AppWorldToolset:
    def __init__(self, docs: Sequence[Mapping[str, Any]], user: User, request: Request, everyday: bool) -> None:
        """With `everyday`, only those tools, trimmed; otherwise every API that does not handle an account."""
        self._docs = {f"{doc['app_name']}.{doc['api_name']}": doc for doc in docs}
        self._user, self._request, self._views = user, request, EVERYDAY if everyday else {}
        self._tokens: dict[str, str] = {}
        names = self._views or [n for n in self._docs if not _ACCOUNT.search(n) and not n.startswith("api_docs.")]
        self.tools = [self._spec(name) for name in names]

    async def call(self, tool: str, args: Args) -> Result:
        app, api = tool.split(".")
        sent = dict(args)
        for parameter in self._docs[tool]["parameters"]:
            name = parameter["name"]
            # An optional token is for a file in another app, and the bundled world has no files.
            if name.endswith("access_token") and (parameter["required"] or name == "access_token" or not self._views):
                sent[name] = await self._token(name.removesuffix("access_token").rstrip("_") or app)
            elif name == "page_limit" and tool in self._views:
                sent[name] = _PAGE
        status, body = await self._request(app, api, sent)
        if status >= 500:
            raise ConnectionError(f"the app answered with status {status}")
        if status >= 400:
            return Result(_flat(body.get("message", body)), refused=True)
        rows = [_trim(row, self._views[tool].shows) if tool in self._views else row for row in _rows(body)]
        lines = [_line(redact(row)) for row in rows]
        return Result("\n".join(_best(lines, args.get("query")) if tool in self._views else lines) or "Nothing found.")

    async def _token(self, app: str) -> str:
        if app not in self._tokens:
            _, accounts = await self._request("supervisor", "show_account_passwords", {})
            password = next(account["password"] for account in accounts if account["account_name"] == app)
            username = self._user.phone_number if app == "phone" else self._user.email
            _, session = await self._request(app, "login", {"username": username, "password": password})
            self._tokens[app] = session["access_token"]
        return self._tokens[app]

    def _spec(self, name: str) -> ToolSpec:
        doc, view = self._docs[name], self._views.get(name)
        offered = view.offers if view else None
        parameters = [
            parameter
            for parameter in doc["parameters"]
            if not parameter["name"].endswith("access_token")
            and (parameter["required"] or offered is None or parameter["name"] in offered)
        ]
        schema = {
            "type": "object",
            "properties": {parameter["name"]: _property(parameter) for parameter in parameters},
            "required": [parameter["name"] for parameter in parameters if parameter["required"]],
        }
        reads = doc["method"] == "GET" and not doc["api_name"].startswith("download")
        description = doc["description"]
        if view:
            description = f"{view.summary}, giving {', '.join(view.shows)}." if reads else f"{view.summary}."
        return ToolSpec(name=name, description=description, parameters=schema, read_only=reads)


def _property(parameter: Mapping[str, Any]) -> dict[str, Any]:
    schema = {"description": parameter["description"]}
    if parameter["type"] in ("string", "integer", "number", "boolean"):
        schema["type"] = parameter["type"]
    elif str(parameter["type"]).startswith(("list", "array")):
        schema |= {"type": "array", "items": _item(parameter)}
    if _DAY in parameter["description"]:
        schema["format"] = "date"
    if choices := _CHOICES.search(" ".join(parameter["constraints"])):
        schema["enum"] = re.findall(r"'([^']*)'", choices[1])
    return schema if parameter["default"] is None else schema | {"default": parameter["default"]}


def _item(parameter: Mapping[str, Any]) -> dict[str, Any]:
    if parameter["type"] != "list[string]":
        return {}
    return {"type": "string", "format": "email"} if "email" in parameter["name"] else {"type": "string"}


def _rows(body: Any) -> list[Any]:
    return body if isinstance(body, list) else [body]


def _trim(row: dict[str, Any], fields: Sequence[str]) -> dict[str, Any]:
    if "first_name" in row:
        row = row | {"name": f"{row['first_name']} {row['last_name']}"}
    people = {key: row[key]["name"] for key in ("sender", "receiver") if key in row}
    artists = {"artists": [artist["name"] for artist in row["artists"]]} if "artists" in row else {}
    return {field: (row | people | artists).get(field) for field in fields}


def _line(row: Any) -> str:
    return _flat(row["message"] if isinstance(row, dict) and list(row) == ["message"] else row)


def _flat(value: Any) -> str:
    if isinstance(value, dict):
        shown = {key: item for key, item in value.items() if item not in (None, [], "", REDACTED)}
        return ", ".join(f"{k}=({_flat(v)})" if isinstance(v, dict) else f"{k}={_flat(v)}" for k, v in shown.items())
    if isinstance(value, list):
        return "; ".join(map(_flat, value)) if len(value) == 1 else f"[{'; '.join(map(_flat, value))}]"
    return text(value).removesuffix(".0") if isinstance(value, float) else text(value)


def _best(lines: list[str], query: str | None) -> list[str]:
    """The engine ranks everything it has and filters nothing. Keep the rows that share most words with the query."""
    wanted = set(re.findall(r"\w+", (query or "").lower()))
    scores = [sum(bool(re.search(rf"\b{word}", line.lower())) for word in wanted) for line in lines]
    return [line for line, score in zip(lines, scores, strict=True) if score == max(scores) and (score or not wanted)]
