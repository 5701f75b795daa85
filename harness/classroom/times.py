"""Reading the times that a learning management system writes for people, in their language."""

import re
from datetime import datetime, timedelta
from functools import cache, lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from dateparser.date import DateDataParser

# Trying all 200 languages of dateparser takes seconds for each text that none of them reads.
_LANGUAGES = "en es de fr pt it nl ru zh ja ko pl tr ar ca cs da el fi he hu id nb ro sk sv uk vi"
_CLOCK = re.compile(r"(?<![\d:])(\d\d?):(\d\d)(?::(\d\d))?(?![\d:])")
_YEAR = re.compile(r"(?<!\d)20\d\d(?!\d)")
_DAY_OR_MONTH_FIRST = re.compile(r"(?<![\d./-])\d\d?([./-]) ?\d\d?\1 ?\d")
_AMOUNT = re.compile(r"(\d{1,4})\.?\s*([^\W\d]+)")
_ANY_MOMENT = datetime(2030, 1, 1)


def looks_like_time(text: str) -> bool:
    return len(text) < 100 and bool(_YEAR.search(text) and _CLOCK.search(text))


def read_time(text: str) -> datetime | None:
    """Returns the time in a text such as "Montag, 3. März 2025, 09:00", or None if it is unreadable or in doubt.

    03/04/2025 is in doubt. The result has a time zone only if the text names one.
    """
    clock = _CLOCK.search(text) if looks_like_time(text) else None
    if not clock or _DAY_OR_MONTH_FIRST.search(text) or max(int(clock[2]), int(clock[3] or 0)) > 59:
        return None
    # A class hands in within few distinct hours, so the slow parser is asked once for each.
    hour = _read_hour(f"{text[: clock.start()]}{clock[1]}:00{text[clock.end() :]}")
    return hour and hour.replace(minute=int(clock[2]), second=int(clock[3] or 0))


def read_duration(text: str) -> timedelta | None:
    """Returns the length of time in a text such as "2 Tage 3 Stunden zu spät", or None if a unit is unknown."""
    total = timedelta()
    for count, word in _AMOUNT.findall(text[:200]):
        if not (unit := _read_unit(word)):
            return None
        total += int(count) * unit
    return total or None


@lru_cache(maxsize=256)
def _read_unit(word: str) -> timedelta | None:
    found: datetime | None = _parser("relative-time").get_date_data(f"1 {word}").date_obj
    return abs(_ANY_MOMENT - found) if found else None


@lru_cache(maxsize=4096)
def _read_hour(text: str) -> datetime | None:
    found: datetime | None = _parser("absolute-time").get_date_data(text).date_obj
    return found if found and {found.year, found.day} <= set(map(int, re.findall(r"\d+", text))) else None


@cache
def _parser(kind: str) -> "DateDataParser":
    from dateparser.date import DateDataParser

    return DateDataParser(
        _LANGUAGES.split(), settings={"PARSERS": [kind], "STRICT_PARSING": True, "RELATIVE_BASE": _ANY_MOMENT}
    )
