"""Finds the values that a field such as `attachments[].path` names, with the tool's defaults filled in."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from habitus.checkers import values
from habitus.checkers.records import Args, ToolSpec

NOW = "$now"
Schema = dict[str, Any]


@dataclass(frozen=True)
class Slot:
    """One place in a call's arguments, given or not."""

    path: tuple[str | int, ...]
    value: Any
    schema: Schema

    def items(self) -> list["Slot"]:
        """Each item of a list, or the slot itself."""
        if not isinstance(self.value, list):
            return [self]
        schema = self.schema.get("items")
        schema = schema if isinstance(schema, dict) else {}
        return [Slot((*self.path, index), item, schema) for index, item in enumerate(self.value)]

    def typed(self, value: Any) -> Any:
        """`value` as the type that the tool wants here, where it can be read so."""
        kind, amount = self.schema.get("type"), values.number(value)
        if kind == "string":
            return values.text(value)
        if kind == "boolean" and values.boolean(value) is not None:
            return values.boolean(value)
        if kind in ("integer", "number") and amount is not None:
            return int(amount) if amount == int(amount) else float(amount)
        return value


def locate(field: str, args: Args, tool: ToolSpec) -> list[Slot]:
    slots = [Slot((), args, resolve(tool.parameters, tool.parameters))]
    for part in field.split("."):
        slots = [_child(slot, part.removesuffix("[]"), tool.parameters) for slot in slots]
        if part.endswith("[]"):
            slots = [item for slot in slots if slot.value is not None for item in slot.items()]
    return slots


def has_field(tool: ToolSpec, field: str) -> bool:
    """False only where the tool's schema rules the field out."""
    schema = resolve(tool.parameters, tool.parameters)
    for part in [] if field == NOW else field.split("."):
        if "properties" not in schema:
            return True
        name = _spelling(part.removesuffix("[]"), schema["properties"])
        if name not in schema["properties"]:
            return bool(schema.get("additionalProperties"))
        schema = resolve(schema["properties"][name], tool.parameters)
        if part.endswith("[]"):
            schema = resolve(schema.get("items"), tool.parameters)
    return True


def assign(container: Any, path: tuple[str | int, ...], value: Any) -> Any:
    """A copy of `container` with `value` at `path`."""
    if not path:
        return value
    key, rest = path[0], path[1:]
    if isinstance(key, int):
        return [assign(item, rest, value) if index == key else item for index, item in enumerate(container)]
    container = container if isinstance(container, dict) else {}
    return {**container, key: assign(container.get(key), rest, value)}


def resolve(schema: Any, root: Schema) -> Schema:
    """A schema with its reference followed and "or null" dropped."""
    for _ in range(8):  # references may be circular
        if not isinstance(schema, dict):
            return {}
        if "$ref" not in schema and "anyOf" not in schema and not isinstance(schema.get("type"), list):
            return schema
        rest = {key: item for key, item in schema.items() if key not in ("$ref", "anyOf")}
        options = [option for option in schema.get("anyOf", ()) if option != {"type": "null"}]
        if "$ref" in schema:
            schema = _referred(schema["$ref"], root) | rest
        elif len(options) == 1 and isinstance(options[0], dict):
            schema = options[0] | rest
        elif isinstance(kinds := schema.get("type"), list) and len(set(kinds) - {"null"}) == 1:
            return schema | {"type": next(kind for kind in kinds if kind != "null")}
        else:
            return schema
    return {}


def _referred(reference: str, root: Schema) -> Schema:
    target: Any = root
    for key in reference.split("/")[1:]:
        target = target.get(key) if isinstance(target, dict) else None
    return target if isinstance(target, dict) else {}


def _child(parent: Slot, name: str, root: Schema) -> Slot:
    given = parent.value if isinstance(parent.value, dict) else {}
    properties = resolve(parent.schema, root).get("properties", {})
    name = _spelling(name, [*properties, *given])
    schema = resolve(properties.get(name), root)
    value = given.get(name, schema.get("default"))
    return Slot((*parent.path, name), [] if value is None and schema.get("type") == "array" else value, schema)


def _spelling(name: str, names: Collection[str]) -> str:
    """The tool's own spelling of a name that a rule wrote in another letter case."""
    return name if name in names else next((other for other in names if other.lower() == name.lower()), name)
