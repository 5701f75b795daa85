from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from harness.classroom.deadlines import days_late, written_time
from harness.classroom.times import read_duration, read_time

NEW_YORK = ZoneInfo("America/New_York")


@pytest.mark.parametrize(
    ("due", "submitted", "days"),
    [
        ("2026-03-01 23:59", "2026-02-01 10:00:00", 0),
        ("2026-03-01 23:59", "2026-03-01 23:59:59", 0),
        ("2026-03-01 23:59", "2026-03-02 00:00:00", 1),
        ("2026-03-01 23:59", "2026-03-02 23:59:59", 1),
        ("2026-03-01 23:59", "2026-03-03 00:00:00", 2),
        ("2026-03-01 23:59", "2027-03-02 00:00:00", 366),
        ("2026-03-01 23:59:00", "2026-03-01 23:59:01", 1),
        ("1 Mar 2026 23:59", "2026-03-01 23:59:59", 0),
        ("2026-03-01", "2026-03-01 23:59:59", 0),
        ("2026-03-01", "2026-03-02 00:00:00", 1),
        ("2026-03-01 24:00", "2026-03-02 00:00:30", 0),
        ("2026-03-01 12:00 AM", "2026-03-01 00:01:00", 1),
        ("2026-03-01 11:59 pm", "2026-03-01 23:00:00", 0),
        ("2026-03-01T23:59:00-05:00", "2026-03-02 04:59:00+00:00", 0),
        ("2026-03-01 23:59 UTC", "2026-03-01 19:00:00-05:00", 1),
    ],
)
def test_each_day_begun_counts(due, submitted, days):
    assert days_late(datetime.fromisoformat(submitted), written_time(due, deadline=True)) == days


@pytest.mark.parametrize(
    ("due", "submitted_utc", "days"),
    [
        # 8 March has 23 hours, and 1 November 25.
        ("2026-03-07 23:59", "2026-03-09 03:59", 1),
        ("2026-03-07 23:59", "2026-03-09 04:00", 2),
        ("2026-10-31 23:59", "2026-11-02 04:59", 1),
        ("2026-10-31 23:59", "2026-11-02 05:00", 2),
        # 01:30 comes twice, and 02:30 never.
        ("2026-11-01 01:30", "2026-11-01 06:30", 0),
        ("2026-11-01 01:30", "2026-11-01 06:31", 1),
        ("2026-03-08 02:30", "2026-03-08 07:30", 0),
    ],
)
def test_days_follow_the_clock_when_it_changes(due, submitted_utc, days):
    submitted = datetime.fromisoformat(submitted_utc).replace(tzinfo=UTC)
    assert days_late(submitted, written_time(due, deadline=True), NEW_YORK) == days


def test_a_grace_period_moves_the_end_of_every_day():
    due, grace = written_time("2026-03-01 23:59", deadline=True), timedelta(minutes=10)
    times = [datetime(2026, 3, day, 0, minute) for day in (2, 3) for minute in (9, 10)]
    assert [days_late(time, due, grace=grace) for time in times] == [0, 1, 1, 2]


@pytest.mark.parametrize("text", ["03/04/2026 10:00", "2026-02-30", "2026-03-01 25:00", "2026-03-01 13:00 PM", "2359"])
def test_a_deadline_in_doubt_is_refused(text):
    with pytest.raises(ValueError, match=r"year first|real time|AM or PM"):
        written_time(text, deadline=True)


@pytest.mark.parametrize(
    "text",
    [
        "Tuesday, 4 March 2025, 9:07 PM",
        "Dienstag, 4. März 2025, 21:07",
        "martes, 4 de marzo de 2025, 21:07",
        "mardi 4 mars 2025, 21:07",
        "вторник, 4 марта 2025, 21:07",
        "2025年03月4日 星期二 21:07",
        "2025年 03月 4日(火曜日) 21:07",
        "Mar 4, 2025 9:07 PM",
    ],
)
def test_times_are_read_in_many_languages(text):
    assert read_time(text) == datetime(2025, 3, 4, 21, 7)


def test_a_time_just_after_midnight_or_noon():
    assert [read_time(f"Sep 24, 2024 12:05 {half}").hour for half in ("AM", "PM")] == [0, 12]


@pytest.mark.parametrize("text", ["03/04/2025 21:07", "4.3.2025, 21:07", "-", "4 March 2025", "March 2025, 21:07"])
def test_a_time_in_doubt_is_not_guessed(text):
    assert read_time(text) is None


def test_a_length_of_time_is_read_whole_or_not_at_all():
    for text in ("2 days 3 hours late", "2 Tage 3 Stunden zu spät", "2 дн. 3 час.", "迟交 2 天 3 小时"):
        assert read_duration(text) == timedelta(days=2, hours=3)
    assert (read_duration("2 days 3 blorps"), read_duration("late")) == (None, None)
