"""Worked examples for a question to a model, from the `primers.yaml` beside the code that asks it."""

from functools import cache
from pathlib import Path

import yaml

from habitus.agent.models.messages import Message
from habitus.agent.prompts import as_json


@cache
def primer(module_file: str, name: str, key: str | None = None) -> tuple[Message, ...]:
    """An instruction and its examples, as turns. With `key`, each answer is shown as JSON under that key."""
    written = yaml.safe_load(Path(module_file).with_name("primers.yaml").read_bytes())[name]
    turns = [Message(role="system", text=written["instruction"])]
    for said, answer in written["examples"]:
        shown = as_json({key: answer}) if key else answer if isinstance(answer, str) else as_json(answer)
        turns += [Message(role="user", text=said), Message(role="assistant", text=shown)]
    return tuple(turns)
