"""Live look-ups: how to list things that exist outside the journal, such as the events of a calendar."""

from dataclasses import dataclass
from datetime import date, datetime, tzinfo
from typing import Annotated, Any

from pydantic import Field

from habitus.checkers import templates, values
from habitus.checkers.fields import locate
from habitus.checkers.forms import Form, Text
from habitus.checkers.records import Args, ToolSpec


@dataclass(frozen=True)
class Item:
    """One thing that a source found."""

    id: str | None
    at: datetime | date
    end: datetime | date
    data: Args


class Source(Form):
    """A read-only tool, and where in its JSON result the items are. People and toolsets write these, never a model."""

    tool: Text
    args: dict[str, Annotated[Any, templates.checked()]] = Field(default_factory=dict)
    """Text may hold templates over the call being judged."""
    items: Text = ""
    """The path of the list, such as `events[]`. Empty if the result is the list."""
    id: Text = "id"
    at: Text
    end: Text | None = None
    skip: dict[str, Text] = Field(default_factory=dict)
    """Items with one of these values do not count, as in `{status: cancelled}`."""

    def read(self, result: Any, zone: tzinfo | None) -> list[Item]:
        """Raises `ValueError` on a result of another shape, which must not pass for an empty one."""
        rows = _at(result, self.items.removesuffix("[]"))
        if not isinstance(rows, list):
            raise ValueError(f"its result has no list at '{self.items}'")
        return [self._item(row, zone) for row in rows if not self._skipped(row)]

    def _skipped(self, row: Any) -> bool:
        return any(values.identity(_at(row, key)) == values.identity(value) for key, value in self.skip.items())

    def _item(self, row: Any, zone: tzinfo | None) -> Item:
        at = values.moment(_at(row, self.at), zone)
        if at is None:
            raise ValueError(f"an item has no time at '{self.at}'")
        end = values.moment(_at(row, self.end), zone) if self.end else None
        return Item(values.text(_at(row, self.id)) or None, at, end or at, row)


def _at(data: Any, path: str) -> Any:
    return next((slot.value for slot in locate(path, data, ToolSpec(name=""))), None) if path else data
