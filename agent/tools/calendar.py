"""The user's calendar, over CalDAV. A time with no offset is the user's.

An occurrence of a recurring event has the id `UID#START`, so that it can be moved or deleted without the series.
"""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import Annotated, Any, Literal

import icalendar
import recurring_ical_events
from pydantic import Field

from habitus.agent.tools.accounts import TIMEOUT_SECONDS, CalendarAccount, password
from habitus.agent.tools.functions import Functions, Refusal, before_any_change
from habitus.agent.tools.toolset import Result
from habitus.checkers import values
from habitus.checkers.forms import unknown

Moment = Annotated[str, Field(description="As 2026-03-19T14:00, or 2026-03-19 for a whole day.")]
Days = Annotated[int, Field(ge=0, le=366)]
_REPEATS: dict[str, dict[str, Any]] = {
    "daily": {"freq": "DAILY"},
    "weekdays": {"freq": "WEEKLY", "byday": ["MO", "TU", "WE", "TH", "FR"]},
    "weekly": {"freq": "WEEKLY"},
    "monthly": {"freq": "MONTHLY"},
    "yearly": {"freq": "YEARLY"},
}


class Calendar:
    def __init__(self, account: CalendarAccount, zone: tzinfo | None) -> None:
        self._account, self._zone = account, zone

    def toolset(self) -> Functions:
        return Functions.of("calendar", [self.list_events], [self.create_event, self.move_event, self.delete_event])

    def list_events(self, day: Moment, days: Days = 1, days_before: Days = 0) -> Result:
        """List the meetings and other events from a day such as 2026-03-19, giving event_id, title, start, end."""
        midnight = datetime.combine(self._read(day), time(), self._zone)
        start, end = midnight - timedelta(days_before), midnight + timedelta(max(days, 1))
        with self._open() as calendar, before_any_change("the calendar cannot be read"):
            # A day wider, because the server places all-day events by a zone of its own.
            stored = calendar.search(event=True, start=start - timedelta(1), end=end + timedelta(1), expand=False)
            rows = [row for item in stored for row in self._rows(item.get_icalendar_instance(), start, end)]
        rows.sort(key=lambda row: row["start"])
        lines = (f"event_id={r['id']}, title={r['title']}, start={r['start']}, end={r['end']}" for r in rows)
        return Result("\n".join(lines) or "No events.", data={"events": rows})

    def create_event(
        self,
        title: str,
        start: Moment,
        end: Moment,
        location: str = "",
        repeat: Literal["never", "daily", "weekdays", "weekly", "monthly", "yearly"] = "never",
    ) -> str:
        """Put a meeting or another event in the calendar, with times as 2026-03-19T14:00."""
        document, event = icalendar.Calendar.new(), icalendar.Event.new(uid=secrets.token_hex(8), summary=title)
        event.start, event.end = self._span(start, end)
        event.location = location or None
        if repeat != "never":
            event.add("rrule", _REPEATS[repeat])
        document.add_component(event)
        with self._open() as calendar:
            calendar.add_event(_written(document))
        return f"Created, with event_id={event.uid}."

    def move_event(self, event_id: str, start: Moment, end: Moment) -> str:
        """Move a meeting or another event to a new time."""
        span = self._span(start, end)
        with self._open() as calendar:
            item, document, occurrence = self._find(calendar, event_id)
            if occurrence is None and _recurs(document):
                raise Refusal("that is a whole series. Give the event_id of one occurrence, as it is listed.")
            event = document.events[0] if occurrence is None else occurrence
            for key in ("DTSTART", "DTEND", "DURATION"):
                event.pop(key, None)
            event.start, event.end = span
            event.sequence += 1
            if occurrence is not None:
                _drop_override(document, occurrence["RECURRENCE-ID"].dt)
                document.add_component(event)
            _save(item, document)
        return "Moved."

    def delete_event(self, event_id: str) -> str:
        """Delete a meeting or another event."""
        with self._open() as calendar:
            item, document, occurrence = self._find(calendar, event_id)
            if occurrence is not None:
                _drop_override(document, original := occurrence["RECURRENCE-ID"].dt)
                for series in (event for event in document.events if "RECURRENCE-ID" not in event):
                    series.add("exdate", original)
            if occurrence is not None and document.events:
                _save(item, document)
            else:
                item.delete()
        return "Deleted."

    @contextmanager
    def _open(self) -> Iterator[Any]:
        account = self._account
        try:
            from caldav.davclient import DAVClient
            from caldav.lib.error import AuthorizationError
        except ImportError:
            raise Refusal('the calendar needs an extra. In the checkout, run `pip install ".[calendar]"`.') from None
        with before_any_change(f"cannot log in to {account.url}"):
            client: Any = DAVClient(
                account.url, None, account.username, password("calendar"), timeout=TIMEOUT_SECONDS, enable_rfc6764=False
            )
            found = [c for c in client.principal().calendars() if "VEVENT" in c.get_supported_components()]
            names = {str(calendar.get_display_name()).lower(): calendar for calendar in reversed(found)}
        with client:
            if not found:
                raise Refusal(f"{account.url} has no calendar for {account.username}. Create one there.")
            if account.name and account.name.lower() not in names:
                raise Refusal(unknown("calendar", account.name, names))
            try:
                yield names[account.name.lower()] if account.name else found[0]
            except AuthorizationError as error:
                raise Refusal(f"the server does not allow it: {error.reason}") from error

    def _find(self, calendar: Any, event_id: str) -> tuple[Any, icalendar.Calendar, Any]:
        """The stored item, its text, and the one occurrence of it that the id names, if it names one."""
        uid, _, when = event_id.rpartition("#")
        start = values.moment(when, self._zone) if uid else None
        with before_any_change(f"no event has the event_id {event_id}"):
            item = calendar.get_event_by_uid(uid if start else event_id)
            document = item.get_icalendar_instance()
            if start is None:
                return item, document, None
            midnight = datetime.combine(start, time(), self._zone)
            that_day = recurring_ical_events.of(document).between(midnight, midnight + timedelta(1))
            return item, document, next(event for event in that_day if self._show(event.start) == when)

    def _rows(self, document: icalendar.Calendar, start: datetime, end: datetime) -> Iterator[dict[str, str]]:
        for event in recurring_ical_events.of(document).between(start, end):
            if str(event.get("STATUS")).upper() != "CANCELLED":
                times = {"start": self._show(event.start), "end": self._show(event.end)}
                id = f"{event.uid}#{times['start']}" if _recurs(document) else event.uid
                yield {"id": id, "title": " ".join((event.summary or "").split())} | times

    def _span(self, start: str, end: str) -> tuple[Any, Any]:
        first, last = self._read(start), self._read(end)
        if type(first) is not type(last):
            raise Refusal("give a time of day in both start and end, or in neither.")
        if not isinstance(first, datetime) and first == last:
            last += timedelta(1)
        if last <= first:
            raise Refusal("the end must be after the start.")
        return first, last

    def _read(self, text: str) -> datetime | date:
        if (moment := values.moment(text, self._zone)) is None or not 1900 < moment.year < 9000:
            raise Refusal(f"{values.quote(text)} is no time. Write it as 2026-03-19T14:00, or a day as 2026-03-19.")
        return moment

    def _show(self, moment: datetime | date) -> str:
        if not isinstance(moment, datetime):
            return moment.isoformat()
        placed = moment if moment.tzinfo else moment.replace(tzinfo=self._zone or UTC)
        return placed.astimezone(self._zone).isoformat(timespec="minutes")


def _recurs(document: icalendar.Calendar) -> bool:
    return any(key in event for event in document.events for key in ("RRULE", "RDATE", "RECURRENCE-ID"))


def _drop_override(document: icalendar.Calendar, original: datetime | date) -> None:
    parts: list[Any] = document.subcomponents
    parts[:] = [part for part in parts if "RECURRENCE-ID" not in part or part["RECURRENCE-ID"].dt != original]


def _save(item: Any, document: icalendar.Calendar) -> None:
    item.data = _written(document)
    item.save(increase_seqno=False, only_this_recurrence=False)


def _written(document: icalendar.Calendar) -> str:
    document.pop("UID", None)  # the CalDAV library would take the calendar's own for the event's
    document.add_missing_timezones()
    return str(document.to_ical(), "utf-8")
