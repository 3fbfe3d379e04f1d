"""Conditions on numbers, times and paths. None repairs: a changed amount or time is another action."""

from datetime import date, datetime, tzinfo
from pathlib import PurePosixPath
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from habitus.checkers import templates, values
from habitus.checkers.conditions.base import Condition, Show, Site
from habitus.checkers.conditions.general import Scalar, alternatives
from habitus.checkers.forms import Many, Text
from habitus.checkers.templates import Templated

DAY = 24 * 3600


def _comparable(limit: Any) -> Any:
    if not templates.is_template(limit) and compare(limit, limit, None) is None:
        raise ValueError(f"{values.quote(limit)} is not a number, a time such as 09:30 or a YYYY-MM-DD date.")
    return limit


def _time_of_day(text: str) -> str:
    if values.clock(text) is None:
        raise ValueError(f"'{text}' is not a time of day. Write it as HH:MM, from 00:00 to 24:00.")
    return text


def _seconds(value: Any, zone: tzinfo | None) -> int | None:
    """The time of day that a value names."""
    when = values.moment(value, zone)
    return values.clock(when.strftime("%H:%M:%S") if isinstance(when, datetime) else value)


def compare(value: Any, limit: Any, zone: tzinfo | None) -> int | None:
    """-1, 0 or 1, reading the value as what the limit is: a number, time of day or date. None if it is not."""
    left: Any
    right: Any
    if (right := values.number(limit)) is not None:
        left = values.number(value)
    elif (right := values.clock(limit)) is not None:
        left = _seconds(value, zone)
    else:
        left, right = values.moment(value, zone), values.moment(limit, zone)
        if not (isinstance(left, datetime) and isinstance(right, datetime)):
            left, right = (side.date() if isinstance(side, datetime) else side for side in (left, right))
    return None if left is None or right is None else (left > right) - (left < right)


class Bound(Condition):
    shorthand = "limit"
    limit: Annotated[Scalar, AfterValidator(_comparable)]

    def describe(self, show: Show) -> str:
        return f"be {self.key.replace('_', ' ')} {show(self.limit)}"

    def side(self, value: Any, site: Site) -> int | None:
        return compare(value, site.render(self.limit), site.scene.now.tzinfo)


class AtMost(Bound):
    key = "at_most"

    def test(self, value: Any, site: Site) -> bool:
        return self.side(value, site) in (-1, 0)


class AtLeast(Bound):
    key = "at_least"

    def test(self, value: Any, site: Site) -> bool:
        return self.side(value, site) in (0, 1)


class TimeBetween(Condition):
    """From the first time of day up to, but not at, the second, in the user's zone. It may span midnight."""

    key, shorthand = "time_between", "times"
    times: tuple[Annotated[Text, AfterValidator(_time_of_day)], ...] = Field(min_length=2, max_length=2)

    def test(self, value: Any, site: Site) -> bool:
        zone = site.scene.now.tzinfo
        if type(values.moment(value, zone)) is date:  # an all-day event has no time to object to
            return True
        seconds = _seconds(value, zone)
        return seconds is not None and self.holds(seconds)

    def describe(self, show: Show) -> str:
        return f"be between {self.times[0]} and {self.times[1]} local time"

    @property
    def bounds(self) -> list[int]:
        return [values.clock(time) or 0 for time in self.times]

    def holds(self, seconds: int) -> bool:
        start, end = self.bounds
        return (seconds - start) % DAY < ((end - start) % DAY or DAY)


class NotUnder(Condition):
    """The path, with `..` and links resolved, is in none of `folders`. A relative folder is one anywhere."""

    key, shorthand = "not_under", "folders"
    folders: Many[Annotated[Templated, Field(min_length=1)]] = Field(min_length=1)

    def test(self, value: Any, site: Site) -> bool:
        path = values.text(value).removeprefix("file://")
        return not path or not any(_under(path, site.render(folder), site) for folder in self.folders)

    def describe(self, show: Show) -> str:
        return f"not be under {alternatives(self.folders, show)}"


def _under(path: str, folder: str, site: Site) -> bool:
    def parts(text: str) -> tuple[str, ...]:
        return PurePosixPath(text.replace("\\", "/").casefold()).parts

    def absolute(text: str) -> bool:
        return text.startswith(("/", "~", "\\")) or text[1:2] == ":"

    resolved = parts(site.scene.resolve_path(path))
    wanted = parts(site.scene.resolve_path(folder) if absolute(folder) else folder)
    if any(resolved[start : start + len(wanted)] == wanted for start in range(len(resolved))):
        return True
    # A relative path starts at the server's root, which may be any folder above the one named.
    return not absolute(path) and any(parts(path)[:size] == wanted[-size:] for size in range(1, len(wanted)))
