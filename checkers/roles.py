"""What an argument is for, as far as its name and schema tell."""

import re
from enum import StrEnum
from typing import Any

from habitus.checkers import values
from habitus.checkers.fields import Schema, resolve
from habitus.checkers.records import Args, ToolSpec


class Role(StrEnum):
    PROSE = "prose"
    RECIPIENT = "recipient"
    AMOUNT = "amount"
    SWITCH = "switch"
    """A boolean, or one of a few fixed values."""
    TIME = "time"
    PATH = "path"
    IDENTIFIER = "identifier"
    LIST = "list"
    OTHER = "other"


_BY_NAME = {
    Role.RECIPIENT: "to|b?cc|recipients?|receiver|payee|attendees?|guests?|invitees?|emails?|phone|address|contact",
    Role.TIME: "start|end|when|due|date|time|day|at|deadline",
    Role.PATH: "paths?|files?|filename|folder|dir|directory|attachments?|source|destination",
    Role.IDENTIFIER: "u?ids?|card|account|token|password|url",
}


def role(name: str, schema: Schema) -> Role:
    kind, parts = schema.get("type", "string"), re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower().split("_")
    if kind == "boolean" or "enum" in schema:
        return Role.SWITCH
    if parts[-1] in ("id", "uid"):
        return Role.RECIPIENT if re.fullmatch(_BY_NAME[Role.RECIPIENT], parts[0]) else Role.IDENTIFIER
    if kind in ("number", "integer") or parts[-1] == "amount":
        return Role.AMOUNT
    if schema.get("format") in ("date", "date-time", "time"):
        return Role.TIME
    named = (found for part in reversed(parts) for found, names in _BY_NAME.items() if re.fullmatch(names, part))
    return next(named, {"string": Role.PROSE, "array": Role.LIST}.get(str(kind), Role.OTHER))


def arguments(tool: ToolSpec, *roles: Role) -> dict[str, Schema]:
    """The tool's arguments that have one of `roles`; with none given, all of them."""
    schemas = {name: resolve(item, tool.parameters) for name, item in tool.parameters.get("properties", {}).items()}
    return {name: schema for name, schema in schemas.items() if not roles or role(name, schema) in roles}


def given(tool: ToolSpec, args: Args, *roles: Role) -> list[Any]:
    """The values that a call has in those arguments, with lists and headers of addresses taken apart."""
    found = (args.get(name) for name in arguments(tool, *roles))
    items = (item for value in found for item in (value if isinstance(value, list) else [value]))
    return [part for item in items if item not in (None, "") for part in values.addresses(item) or [item]]
