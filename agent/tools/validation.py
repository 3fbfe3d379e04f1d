"""Holds a call's arguments to its tool's schema."""

import json
from functools import lru_cache

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match
from jsonschema.protocols import Validator
from jsonschema.validators import validator_for
from referencing import Registry

from habitus.checkers.fields import Slot, resolve
from habitus.checkers.forms import unknown
from habitus.checkers.records import Args, ToolSpec

MAX_ARGUMENT_BYTES = 1_000_000


def typed(tool: ToolSpec, args: Args) -> Args:
    """`args` with numbers and booleans that came as text read as the schema wants them."""
    schemas = tool.parameters.get("properties", {})
    slots = (Slot((name,), value, resolve(schemas.get(name), tool.parameters)) for name, value in args.items())
    return {str(s.path[0]): s.typed(s.value) if isinstance(s.value, str) else s.value for s in slots}


def problem(tool: ToolSpec, args: Args) -> str | None:
    """Why `args` may not go to the tool. An unknown argument is an error: dropping it would hide a mistake."""
    schema = tool.parameters
    try:
        if len(json.dumps(args, allow_nan=False, ensure_ascii=False).encode()) > MAX_ARGUMENT_BYTES:
            return "the arguments are over the limit of 1 MB."
    except ValueError:
        return "the arguments hold a number that is not finite, or broken text."
    if "properties" in schema and not schema.get("additionalProperties") and "patternProperties" not in schema:
        for name in args.keys() - schema["properties"].keys():
            return unknown("argument", name, schema["properties"])
    if error := best_match(_validator(json.dumps(schema)).iter_errors(args)):
        return f"{'.'.join(map(str, error.absolute_path)) or 'arguments'}: {error.message[:300]}."
    return None


@lru_cache(256)
def _validator(written: str) -> Validator:
    # The empty registry keeps a server's `$ref` from being fetched over the network.
    return validator_for(schema := json.loads(written), Draft202012Validator)(schema, registry=Registry())
