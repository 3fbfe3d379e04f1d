"""How the rule language reads an argument: as money, an address, a time, or words."""

import json
import re
import unicodedata
from datetime import date, datetime, tzinfo
from decimal import Decimal, InvalidOperation
from itertools import groupby, takewhile
from typing import Any

from habitus.checkers.forms import as_text
from habitus.checkers.records import Args, changed

_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def text(value: Any) -> str:
    return "" if value is None else str(as_text(value))


def quote(value: Any, limit: int = 200) -> str:
    """A value for a message: one line of JSON, cut at `limit`."""
    shown = json.dumps(value, ensure_ascii=False, default=str)
    return shown if len(shown) <= limit else shown[:limit] + "…"


def differences(before: Args, after: Args) -> list[str]:
    """Each changed argument, as `name: old -> new`."""
    pairs = ((key, before.get(key), value) for key, value in changed(before, after).items())
    shown = ((key, *_from_the_difference(old, new)) for key, old, new in pairs)
    return [f"{key}: {quote(old) if key in before else '(not given)'} -> {quote(new)}" for key, old, new in shown]


def _from_the_difference(old: Any, new: Any) -> tuple[Any, Any]:
    """Long texts without most of the start that they share, or a change at the end would be cut off."""
    texts = isinstance(old, str) and isinstance(new, str)
    shared = sum(takewhile(bool, map(str.__eq__, old, new))) if texts else 0
    return (f"…{old[shared - 30 :]}", f"…{new[shared - 30 :]}") if shared > 60 else (old, new)


def number(value: Any) -> Decimal | None:
    """An exact number, also from text such as "$1,200.50"; None for anything else."""
    written = text(value).strip().lstrip("$€£").strip()
    if re.fullmatch(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?", written):
        written = written.replace(",", "")
    try:
        result = Decimal(written)
    except InvalidOperation:
        return None
    return result if result.is_finite() and abs(result.adjusted()) < 30 else None


def boolean(value: Any) -> bool | None:
    return _BOOLEANS.get(text(value).strip().lower())


def addresses(value: Any) -> tuple[str, ...]:
    """The bare, lower-case addresses of a header such as "Ana <A@x.org>, b@x.org"; none for other text."""
    if not isinstance(value, str) or "@" not in value:
        return ()
    from email.utils import getaddresses

    found = tuple(address.lower() for _, address in getaddresses([value]) if address)
    return found if all(re.fullmatch(r"[^@\s]+@[^@\s]+", address) for address in found) else ()


def same(value: Any, expected: Any) -> bool:
    """Whether an argument is the value that a rule names, read by the argument's type."""
    if value is None or expected is None:
        return value is expected
    if isinstance(value, bool) or isinstance(expected, bool):
        return boolean(value) is boolean(expected)
    if isinstance(value, int | float) or isinstance(expected, int | float):
        return number(value) is not None and number(value) == number(expected)
    if wanted := addresses(expected):
        return addresses(value) == wanted
    return text(value).strip() == text(expected).strip()


def identity(value: Any) -> object:
    """A key under which different spellings of one recipient or amount count together."""
    if isinstance(value, list):
        return frozenset(map(identity, value))
    return addresses(value) or number(value) or text(value).strip().casefold()


def moment(value: Any, zone: tzinfo | None) -> datetime | date | None:
    """A date, or a time in the user's `zone`. A time with no offset is taken to be the user's."""
    written = text(value).strip()
    try:
        if len(written) == 10:
            return date.fromisoformat(written)
        result = datetime.fromisoformat(written.upper())
        return result.astimezone(zone) if result.tzinfo else result.replace(tzinfo=zone)
    except (ValueError, OverflowError):
        return None


def clock(value: Any) -> int | None:
    """Seconds since midnight for "9:30", "24:00" or "9 pm"."""
    match = re.fullmatch(r"(\d\d?)(?::([0-5]\d))?(?::([0-5]\d))? *([ap]m)?", text(value).strip().lower())
    if not match or not (match[2] or match[4]) or (match[4] and int(match[1]) > 12):
        return None
    hour = int(match[1]) % 12 + 12 * (match[4] == "pm") if match[4] else int(match[1])
    seconds = hour * 3600 + int(match[2] or 0) * 60 + int(match[3] or 0)
    return seconds if seconds <= 24 * 3600 else None


def is_letter(character: str) -> bool:
    """A letter, a digit, or an accent on one."""
    return unicodedata.category(character)[0] in "LNM"


def in_word(character: str) -> bool:
    return is_letter(character) or character in "_'’-"


def whole(phrase: str) -> re.Pattern[str]:
    """Finds `phrase`, in any letter case, where it is not part of a longer word of a script that uses spaces."""
    before, after = (r"[^\W_]" if edge.isalnum() and edge < "\u0e00" else "(?!)" for edge in (phrase[:1], phrase[-1:]))
    return re.compile(f"(?<!{before}){re.escape(phrase)}(?!{after})", re.IGNORECASE)


def word_count(value: str) -> int:
    return sum(1 for inside, run in groupby(value, in_word) if inside and any(map(str.isalnum, run)))


def markdown(value: object) -> str:
    """One line that stays text in Markdown, in a table's cell too."""
    return re.sub(r"[\\`*<\[~|]|&(?=#?\w+;)|(?<![^\W_])_", r"\\\g<0>", " ".join(str(value).split()))
