"""Deadlines as a teacher writes them, and how many days late a time is."""

import re
from datetime import UTC, datetime, timedelta, tzinfo

from harness.classroom.times import read_time

_WRITTEN = re.compile(
    r"(?P<year>20\d\d)[-/](?P<month>\d\d?)[-/](?P<day>\d\d?)"
    r"(?:(?:T|,?\s+)(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:\.\d+)?)?\s*(?P<half>[AP]M)?"
    r"\s*(?P<offset>Z|UTC|[+-]\d\d(?::?\d\d)?)?)?",
    re.IGNORECASE,
)


def written_time(text: str, *, deadline: bool) -> datetime:
    """Returns the time in a text such as "2026-03-01 23:59". Raises ValueError if it is in doubt.

    A deadline lasts to the end of the minute, or of the day, that it names.
    """
    found = _WRITTEN.fullmatch(text.strip())
    if not found and (spelt := read_time(text)):
        return spelt.replace(second=59) if deadline and not re.search(r":\d\d:\d\d", text) else spelt
    if not found or not (deadline or found["hour"]):
        raise ValueError("should be a date and time with the year first, such as 2026-03-01 23:59")
    hour, minute = int(found["hour"] or 23), int(found["minute"] or 59)
    second = int(found["second"] or (59 if deadline else 0))
    if found["half"]:
        if not 1 <= hour <= 12:
            raise ValueError("has an hour that does not go with AM or PM")
        hour = hour % 12 + 12 * (found["half"].upper() == "PM")
    is_midnight = (hour, minute, int(found["second"] or 0)) == (24, 0, 0)
    offset = (found["offset"] or "").upper().replace("UTC", "Z")
    try:
        zone = datetime.fromisoformat(f"2000-01-01T00:00{offset}").tzinfo
        day = datetime(int(found["year"]), int(found["month"]), int(found["day"]), tzinfo=zone)
        return day.replace(hour=0 if is_midnight else hour, minute=minute, second=second) + timedelta(is_midnight)
    except ValueError as error:
        raise ValueError(f"is not a real time: {error}") from error


def in_zone(time: datetime, zone: tzinfo | None) -> datetime:
    """Returns the time in `zone`, unless it names its own."""
    return time if time.tzinfo else time.replace(tzinfo=zone)


def days_late(submitted: datetime, due: datetime, zone: tzinfo | None = None, grace: timedelta = timedelta()) -> int:
    """Returns the number of days begun since `due`. A time with no zone is in `zone`, or else in the other's.

    A day ends at the deadline's hour on the clock, so it has 23 or 25 hours when the clocks change. Of an hour that
    comes twice, the student gets the better reading.
    """
    zone = zone or due.tzinfo or submitted.tzinfo or UTC
    moment = (in_zone(submitted, zone).astimezone(UTC) - grace).timestamp()
    due = in_zone(due, zone).astimezone(zone)
    days = max(int(moment - due.timestamp()) // 86400 - 1, 0)
    while moment > max((due + timedelta(days)).replace(fold=fold).timestamp() for fold in (0, 1)):
        days += 1
    return days
