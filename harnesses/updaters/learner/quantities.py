"""The numbers, times of day and dates in some words."""

import calendar
import re
from contextlib import suppress
from datetime import date, datetime, timedelta

from dateutil.parser import parse

from habitus.checkers import values
from habitus.harnesses.updaters.learner.words import Words

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_SPELT = {
    word: number
    for number, word in enumerate(["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"], 1)
} | {"single": 1, "eleven": 11, "twelve": 12, "dozen": 12, "fifteen": 15, "twenty": 20, "thirty": 30, "fifty": 50}
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"


def numbers(words: Words) -> list[int | float]:
    written = re.findall(r"(?<![A-Za-z\d#-])\d+(?:,\d{3})*(?:\.\d+)?", words.unquoted)
    found = [int(n) if n == int(n) else float(n) for n in map(values.number, written) if n]
    found += [n for word, n in _SPELT.items() if words.has(rf"(?<!this )(?<!that )\b{word}\b")]
    return list(dict.fromkeys(found))[:6]


def periods(words: Words) -> list[str]:
    """The calendar periods that the words name, or all of them if they name none."""
    cues = {"day": r"\bday\b|daily", "week": "week", "month": "month", "year": "year|annual"}
    return [per for per, cue in cues.items() if words.has(cue)] or list(cues)


def times_of_day(words: Words, earliest: int) -> list[str]:
    """Each as HH:MM. An hour with no am or pm is taken as the first one from `earliest` on."""
    text = re.sub(r"(?i)\b(?:noon|midday)\b", "12pm", words.unquoted)
    for word, number in _SPELT.items():
        text = re.sub(rf"(?i)\b(before|after|past|until|till|at) {word}\b", rf"\1 {number}", text)
    found = []
    for hour, minute, half in re.findall(
        r"(?i)(?<![\d$€£.,-])(\d\d?)(?:[:.h]([0-5]\d))?(?!\d) ?(?:([ap])\.?m\b)?", text
    ):
        if int(hour) <= 24:
            late = half.lower() == "p" if half else int(hour) < earliest and hour[0] != "0"
            found.append(f"{int(hour) % 12 + 12 * late if late or half else int(hour):02}:{minute or '00'}")
    return list(dict.fromkeys(found))


def last_days(words: Words, today: date) -> dict[str, date]:
    """The days on which something could end, by what to call them."""
    coming = {name: today + timedelta((day - today.weekday()) % 7) for day, name in enumerate(WEEKDAYS)}
    month_end = today.replace(day=calendar.monthrange(today.year, today.month)[1])
    usual = {"today": today, "tomorrow": today + timedelta(1), "this week": coming["sunday"], "this month": month_end}
    cues = {"today": "today|tonight", "this week": r"(?:this|the) week", "this month": r"(?:this|the) month"}
    named = {label: day for label, day in (usual | coming).items() if words.allows(cues.get(label, label))}
    for count in (n for n in numbers(words) if isinstance(n, int) and n < 400):
        named |= {f"{count} days": today + timedelta(count)} if words.allows(r"\bdays\b") else {}
        named |= {f"{count} weeks": today + timedelta(7 * count)} if words.allows(r"\bweeks\b") else {}
    for spelt in re.findall(rf"(?i)\d{{4}}-\d\d-\d\d|\d\d?(?:\w\w)? (?:of )?{_MONTH}|{_MONTH} \d\d?", words.unquoted):
        with suppress(ValueError, OverflowError):
            day = parse(spelt, default=datetime(today.year, 1, 1)).date()
            named[spelt] = day if day >= today else day.replace(year=day.year + 1)
    return named
