"""Prompts are Jinja files beside the code that uses them."""

import json
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined


def prompt(module_file: str, name: str, /, **values: Any) -> str:
    """Render `name`.jinja from the folder of `module_file`."""
    return _environment(module_file).get_template(f"{name}.jinja").render(values).strip()


def as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


@cache
def _environment(module_file: str) -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(module_file).parent),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters["json"] = as_json
    return environment
