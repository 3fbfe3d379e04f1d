"""What a small model may say in one step, as a signature to read and a schema to be held to.

Left alone, small models invent recipients. So an address, a phone number, an id or a file can only be one that has
appeared in the conversation, and reaching for a tool that needs one leads to a look-up instead.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from habitus.agent.models.messages import Message
from habitus.agent.prompts import as_json
from habitus.agent.tools.selection import relevance, short_names
from habitus.checkers.fields import Schema, resolve
from habitus.checkers.forms import evolve
from habitus.checkers.records import Args, ToolSpec

GOAL = "goal"
PLAN = "plan"
DONE = "done"
SEARCH = "other_tools"
"""The tool that finds tools, which is there only while some are hidden."""
LONGEST_PLAN = 12
LONGEST_NAME = 128
_PATTERNS = {
    "email": re.compile(r"(?<![\w.+'-])\w[\w.+'-]*@[\w-]+(?:\.[\w-]+)+"),
    "phone_number": re.compile(r"(?<![\w-])(?!\d{4}-\d\d-\d\d)\+?\(?\d[\d ()-]{5,18}\d(?!\w)"),
}
_SHORT = {"string": "str", "integer": "int", "boolean": "bool", "array": "list"}


def step_names(tools: Sequence[ToolSpec]) -> dict[str, ToolSpec]:
    """Each tool by the name under which a small model plans and calls it.

    Among many tools it overlooks a bare verb, so `mail.send` becomes `send_mail`. A schema also completes whatever
    name it has begun, so the search for tools must not begin like a look-up.
    """
    named = short_names(tools, taken=(GOAL, PLAN, DONE))

    def plainer(name: str, tool: ToolSpec) -> str:
        server, _, verb = tool.name.partition(".")
        if name == "find_tools":
            return SEARCH
        return f"{verb}_{server}" if verb.isalpha() and verb.islower() else name

    renamed = {plainer(name, tool): tool for name, tool in named.items()}
    return renamed if len(renamed) == len(named) else named


def signature(name: str, tool: ToolSpec) -> str:
    required = tool.parameters.get("required", ())
    arguments = (f"{key}{'' if key in required else '?'}{_kind(item)}" for key, item in _properties(tool).items())
    summary = re.split(r"(?<=\.)\s|\n", tool.description.strip(), maxsplit=1)[0][:160]
    return f"{name}({', '.join(arguments)}) {tool.name.partition('.')[0].title()}: {summary}".strip()


class KnownIdentifiers:
    """The identifiers that a conversation has shown so far."""

    def __init__(self, conversation: Sequence[Message]) -> None:
        self._said = "\n".join(message.text for message in conversation if message.role == "user")
        self._seen = "\n".join(message.text for message in conversation if message.role in ("user", "tool"))
        self._used = as_json([call.args for message in conversation for call in message.calls])

    def values(self, name: str, schema: Schema) -> list[Any] | None:
        """What an argument may be; None for one that is no identifier."""
        kind = _identifier(name, schema)
        if kind is None:
            return None
        if kind in _PATTERNS:
            return list(dict.fromkeys(_PATTERNS[kind].findall(self._seen)))
        labelled = re.findall(rf'\b(?:{re.escape(kind)}s?|id)"?[=:] ?\[?([\d,; ]+)', self._seen)
        named = re.findall(rf"(?i)(?:#|\b(?:id|{re.escape(name.split('_')[-2])}) )(\d+)", self._said)
        numbers = (number for found in (*labelled, *named) for number in re.findall(r"\d{1,18}", found))
        return list(dict.fromkeys(map(int, numbers)))

    def invented(self, tool: ToolSpec, args: Args) -> dict[str, Any]:
        """The identifiers among `args` that have not been seen, by argument."""
        given = {name: schema for name, schema in _properties(tool).items() if name in args}
        return {
            name: value
            for name, schema in given.items()
            for value in (args[name] if isinstance(args[name], list) else [args[name]])
            if self._is_guess(value, tool, name, schema)
        }

    def _is_guess(self, value: Any, tool: ToolSpec, name: str, schema: Schema) -> bool:
        if _is_name_of_a_thing(tool, name, schema):
            shown = "\n".join([self._seen, self._used, tool.description, as_json(schema)])
            whole = rf"(?<![\w/]){re.escape(str(value).removeprefix('./'))}(?!\w)"
            return not re.search(whole, shown)
        known = self.values(name, schema)
        return known is not None and _bare(value) not in map(_bare, known)

    def lacking(self, tool: ToolSpec) -> list[str]:
        """The identifiers that the tool requires, and of whose kind none has been seen."""
        required = tool.parameters.get("required", ())
        return [name for name, item in _properties(tool).items() if name in required and self.values(name, item) == []]


def kinds(tool: ToolSpec, names: Collection[str]) -> list[str]:
    """The kinds of identifier that these arguments of the tool hold."""
    return [_identifier(name, schema) or name for name, schema in _properties(tool).items() if name in names]


def without(tool: ToolSpec, names: Collection[str]) -> ToolSpec:
    """The tool with some of its optional arguments left out."""
    if not names:
        return tool
    kept = {name: schema for name, schema in _properties(tool).items() if name not in names}
    return evolve(tool, parameters=tool.parameters | {"properties": kept})


def look_ups(tools: Mapping[str, ToolSpec], wanted: Sequence[str], evidence: KnownIdentifiers) -> dict[str, ToolSpec]:
    """The tools that could find one of the `wanted` identifiers, as far as their descriptions tell."""
    reads = {name: tool for name, tool in tools.items() if tool.read_only and not evidence.lacking(tool)}
    return {name: tool for name, tool in reads.items() if any(kind in tool.description for kind in wanted)} or reads


def plan_schema(names: Sequence[str] | None = None) -> Schema:
    """Without `names`, the model may call a tool what it likes."""
    name: Schema = {"type": "string", "maxLength": LONGEST_NAME} if names is None else {"enum": names}
    properties = {
        GOAL: {"enum": ["act", "answer"]},
        PLAN: {"type": "array", "items": name, "maxItems": LONGEST_PLAN},
    }
    return _object(properties, [GOAL, PLAN])


def tool_meant(written: str, tools: Mapping[str, ToolSpec]) -> str | None:
    """The tool of that name, or else the one that shares the most telling words with it. A tie has no answer."""
    if written in tools:
        return written
    scores = relevance(written, list(tools.values()))
    best = max(scores.values(), default=0)
    nearest = [name for name, tool in tools.items() if scores[tool.name] == best]
    return nearest[0] if best and len(nearest) == 1 else None


def step_schema(tools: Mapping[str, ToolSpec], evidence: KnownIdentifiers, may_stop: bool) -> Schema:
    steps = [_only(name, _arguments(tool, evidence)) for name, tool in tools.items()]
    if may_stop or not steps:
        steps.append(_only(DONE, {"type": "string"}))
    return {"anyOf": steps}


def texts_schema(step: str, tool: ToolSpec, arguments: Sequence[str]) -> Schema:
    """A call with just these arguments, each a text."""
    declared = _properties(tool)
    texts = {name: {"type": "string"} | _date_format(declared.get(name, {})) for name in arguments}
    return _only(step, _object(texts, arguments))


def _arguments(tool: ToolSpec, evidence: KnownIdentifiers) -> Schema:
    if evidence.lacking(tool):  # it can be named, which shows what to look up, but not filled in
        return {"const": {}}
    # An identifier is not held to the known ones: that would turn an invented recipient into a real, wrong one.
    properties = {name: _plain(schema, tool.parameters) for name, schema in _properties(tool).items()}
    return _object(properties, tool.parameters.get("required", []))


def _bare(identifier: Any) -> str:
    return re.sub(r"[ ()+-]", "", str(identifier)).lower()


def _is_name_of_a_thing(tool: ToolSpec, name: str, schema: Schema) -> bool:
    """Whether the argument is a path or an id in text. Those have no form to know them by, so they are looked for."""
    return name in tool.existing or (schema.get("type") == "string" and name.endswith("_id"))


def _identifier(name: str, schema: Schema) -> str | None:
    if isinstance(items := schema.get("items"), dict) and items.get("format") == "email":
        return "email"
    if isinstance(items, dict) and items.get("type") == "integer" and name.endswith("_ids"):
        return name.removesuffix("s")
    if schema.get("type") == "string":
        name = "email" if schema.get("format") == "email" else name
        return next((kind for kind in _PATTERNS if name.endswith(kind)), None)
    return name if schema.get("type") == "integer" and name.endswith("_id") else None


def _plain(schema: Schema, root: Schema, depth: int = 0) -> Schema:
    """Only the keywords that every grammar supports. The pipeline holds the call to the rest."""
    schema = resolve(schema, root)
    plain: Schema = {key: schema[key] for key in ("type", "enum", "const") if key in schema} | _date_format(schema)
    if depth < 4 and "items" in schema:
        plain["items"] = _plain(schema["items"], root, depth + 1)
    if depth < 4 and "properties" in schema:
        plain["properties"] = {name: _plain(item, root, depth + 1) for name, item in schema["properties"].items()}
        plain["required"] = schema.get("required", [])
    return plain


def _date_format(schema: Schema) -> Schema:
    """A signature does not say that an argument is a day, and a model that is not held to one adds a time to it."""
    return {"format": "date"} if schema.get("format") == "date" else {}


def _properties(tool: ToolSpec) -> dict[str, Schema]:
    return {name: resolve(item, tool.parameters) for name, item in tool.parameters.get("properties", {}).items()}


def _kind(schema: Schema) -> str:
    if "enum" in schema:
        return ": " + "|".join(map(str, schema["enum"][:8]))
    kind = str(schema.get("type", "string"))
    return "" if kind == "string" else f": {_SHORT.get(kind, kind)}"


def _only(name: str, schema: Schema) -> Schema:
    return _object({name: schema}, [name])


def _object(properties: Mapping[str, Any], required: Sequence[str]) -> Schema:
    """An object with these properties and no others."""
    return {"type": "object", "properties": properties, "required": list(required), "additionalProperties": False}
