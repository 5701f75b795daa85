"""How late one student's work is, from whatever the download, the gradebook and the assignment say."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import datetime, timedelta

from harness.classroom.assignment import LatePolicy, Settings
from harness.classroom.deadlines import days_late, in_zone
from harness.classroom.gradebook import Gradebook, Timing
from harness.classroom.roll import Member
from harness.classroom.times import read_duration, read_time
from harness.model.marks import Lateness
from harness.support.text import count_of, excerpt

_NO_POLICY = LatePolicy()
_NO_TIMING = Timing("", "", "")


class Timekeeper:
    """Works out each student's lateness, and keeps what the teacher should be told about it."""

    def __init__(self, settings: Settings, gradebook: Gradebook | None) -> None:
        self._settings, self._gradebook = settings, gradebook
        self._policy = settings.late or _NO_POLICY
        self._zone = settings.timezone or settings.download_timezone
        self._download_zone = settings.download_timezone or settings.timezone
        self._warnings: list[str] = []
        self._untimed: Counter[str] = Counter()
        self._assumed_zone = False
        self._disputed: dict[bool, list[str]] = {True: [], False: []}
        """Those of whom Moodle says otherwise, by whether `due` makes them late."""

    def lateness(self, member: Member) -> Lateness:
        decisions, policy = member.decisions, self._policy
        timing = self._gradebook.timing(member.person) if self._gradebook and member.person else _NO_TIMING
        due, extended = decisions.due or self._settings.due, decisions.due is not None
        granted = _time_at_end(timing.extension) if due and not extended else None
        if due and granted and days_late(granted := in_zone(granted, self._download_zone), due, self._zone):
            due, extended = granted.replace(second=59), True
        if not member.hand_in:
            return Lateness(due, extended)
        submitted = self._submitted(member, timing, due)
        flagged = member.hand_in.late or bool(timing.late_by)
        # Moodle's own flag allows for an extension whose date we cannot read.
        is_due_known = bool(decisions.due or granted or not timing.extension)
        grace = timedelta(minutes=policy.grace_minutes)
        days: int | None
        if decisions.days_late is not None:
            days = decisions.days_late
        elif due and submitted and is_due_known:
            days = days_late(submitted, due, self._zone, grace)
            if timing.submitted and self._has_flags() and not (decisions.due or decisions.submitted):
                self._compare_with_moodle(member, days_late(submitted, due, self._zone) > 0, timing)
        elif flagged and decisions.due:
            days = 0
            self._warnings.append(
                f"{member}: marked late in the download, which gives no time, so the extension is taken as kept; "
                "if it was not, give them `submitted`"
            )
        elif late_by := read_duration(timing.late_by):
            # Moodle rounds down, so "2 days late" is in the third day.
            days = max((late_by - grace).days + 1, 0)
        else:
            days = policy.days_if_flagged if flagged else 0
            is_on_time_for_moodle = bool(timing.submitted) and self._has_flags() and not flagged and not due
            if (due or self._settings.late) and not is_on_time_for_moodle:
                self._untimed[member.hand_in.student.lms if member.hand_in.student else ""] += 1
        if days and policy.percent(days) and due and submitted == self._of_download(member.files.time):
            self._point_out_punctual_attempt(member, due, grace)
        if days is not None:
            return Lateness(due, extended, submitted, days, policy.percent(days))
        least = policy.percent(1)
        return Lateness(due, extended, submitted, None, least if least == policy.percent(10**6) else None)

    def _submitted(self, member: Member, timing: Timing, due: datetime | None) -> datetime | None:
        if member.decisions.submitted:
            return in_zone(member.decisions.submitted, self._zone)
        time = member.files.time or (read_time(timing.submitted) if due else None)
        if due and timing.submitted and not time:
            self._warnings.append(f'{member}: cannot read the time "{timing.submitted}"; give them `submitted`')
        if time and due and due.tzinfo and not (time.tzinfo or self._download_zone):
            self._assumed_zone = True
        return self._of_download(time)

    def _of_download(self, time: datetime | None) -> datetime | None:
        time = time and in_zone(time, self._download_zone)
        return time.astimezone(self._zone) if time and self._zone else time

    def _point_out_punctual_attempt(self, member: Member, due: datetime, grace: timedelta) -> None:
        decisions = member.decisions
        if not member.hand_in or decisions.attempt or decisions.score is not None or decisions.days_late is not None:
            return
        punctual = [
            number
            for number, attempt in enumerate(member.hand_in.attempts, 1)
            if attempt.entries
            and (time := self._of_download(attempt.time))
            and not days_late(time, due, self._zone, grace)
        ]
        if punctual:
            self._warnings.append(
                f"{member}: a late attempt counted, though attempt {punctual[-1]} was on time; "
                f"to mark that one, give them `attempt: {punctual[-1]}`"
            )

    def _has_flags(self) -> bool:
        return bool(self._gradebook and self._gradebook.layout.lms == "moodle")

    def _compare_with_moodle(self, member: Member, is_late: bool, timing: Timing) -> None:
        if is_late != bool(timing.late_by):
            self._disputed[is_late].append(str(member))

    def warnings(self) -> Iterator[str]:
        remedy = "give a student `submitted` or `days_late` under `students`"
        for lms, count in self._untimed.items():
            whose = count_of(count, "submission")
            if lms == "canvas" or (lms == "moodle" and self._has_flags()):
                yield f"for {whose} only {lms.title()}'s late flag is known, by its own deadline, and no time; {remedy}"
            elif self._settings.due:
                source = "give Moodle's grading worksheet as --gradebook, or " if lms == "moodle" else ""
                yield f"the download has no time for {whose}, so none of them is taken as late; {source}{remedy}"
            else:
                yield f"`late` has no `due` to count from, so {whose} are taken as on time; add `due`"
        for is_late, names in self._disputed.items():
            ours, theirs = ("late", "on time") if is_late else ("on time", "late")
            if names:
                yield (
                    f"{count_of(len(names), 'student')} {ours} by `due`, which counts, but {theirs} by Moodle's own "
                    f"deadline: {excerpt('; '.join(names), 600)}"
                )
        if self._assumed_zone:
            yield "`due` has an offset but the download's times have none, so they are read at it; set `timezone`"
        yield from self._warnings


def _time_at_end(remark: str) -> datetime | None:
    """Returns the time after the words of "Extension granted until: Friday, 7 March 2025, 11:59 PM"."""
    starts = [found.end() for found in re.finditer(r":\s|：", remark)]
    starts += [found.end() for found in re.finditer(r"\s", re.split(r"\d", remark)[0])][-1:]
    return next(filter(None, (read_time(remark[start:]) for start in starts)), None)
