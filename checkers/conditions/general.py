"""Conditions on any value, and on lists."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from habitus.checkers import templates, values
from habitus.checkers.conditions.base import Condition, Show, Site, Stage
from habitus.checkers.forms import Many


def _scalar(value: Any) -> Any:
    if not isinstance(value, bool | int | float | str):
        raise ValueError("expected one value. Use one_of for a choice, and quote text that starts with [.")
    return value


Scalar = Annotated[Any, BeforeValidator(_scalar), templates.checked("ledger")]


def alternatives(options: Any, show: Show, joint: str = "or") -> str:
    return f" {joint} ".join(values.quote(show(option)) for option in options)


class Equals(Condition):
    key, shorthand, stage = "equals", "value", Stage.FILL
    value: Scalar

    def test(self, value: Any, site: Site) -> bool:
        return values.same(value, site.render(self.value))

    def describe(self, show: Show) -> str:
        return f"be {values.quote(show(self.value))}"

    def repair(self, value: Any, site: Site) -> Any:
        return site.slot.typed(site.render(self.value))


class OneOf(Condition):
    key, shorthand = "one_of", "options"
    options: Many[Scalar] = Field(min_length=1)

    def test(self, value: Any, site: Site) -> bool:
        return any(values.same(value, site.render(option)) for option in self.options)

    def describe(self, show: Show) -> str:
        return f"be {alternatives(self.options, show)}"


class NotEmpty(Condition):
    key, per_item = "not_empty", False

    def test(self, value: Any, site: Site) -> bool:
        return not is_empty(value)

    def describe(self, show: Show) -> str:
        return "not be empty"


class Includes(Condition):
    """A list, or a header of addresses, holds every one of `items`."""

    key, shorthand, stage, per_item = "includes", "items", Stage.FILL, False
    items: Many[Scalar] = Field(min_length=1)

    def test(self, value: Any, site: Site) -> bool:
        return not self._missing(value, site)

    def describe(self, show: Show) -> str:
        return f"include {alternatives(self.items, show, 'and')}"

    def repair(self, value: Any, site: Site) -> Any:
        missing = self._missing(value, site)
        if isinstance(value, str) or site.slot.schema.get("type") == "string":
            return ", ".join(map(values.text, missing if is_empty(value) else [value, *missing]))
        return [*(value or ()), *missing] if isinstance(value, list | None) else value

    def _missing(self, value: Any, site: Site) -> list[Any]:
        held = value if isinstance(value, list) else values.addresses(value) or values.text(value).split(",")
        wanted = map(site.render, self.items)
        return [item for item in wanted if not any(values.same(other, item) for other in held)]


def is_empty(value: Any) -> bool:
    return value in (None, [], {}) or (isinstance(value, str) and not value.strip())
