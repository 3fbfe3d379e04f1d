"""Prompts are Jinja files beside the code that uses them."""

import json
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined


def prompt(module_file: str, name: str, /, **values: Any) -> str:
    """Render `name`.jinja from the folder of `module_file`."""
    return _environment(Path(module_file).parent).get_template(f"{name}.jinja").render(values).strip()


def as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


@cache
def _environment(folder: Path) -> Environment:
    environment = Environment(
        loader=FileSystemLoader(folder), undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters["json"] = as_json
    return environment
