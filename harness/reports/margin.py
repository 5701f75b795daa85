"""The margin around a problem's time limit, in words."""

from harness.grading.margin import ABOVE_RIGHT, BELOW_SLOW, Margin, WorstTime
from harness.support.text import printable


def margin_lines(margin: Margin, limit: float) -> list[str]:
    right, slow, suggested = margin.slowest_right, margin.fastest_slow, margin.suggested_limit
    lines = [f"Slowest right solution: {_time(right)}"]
    if slow:
        ratio = slow.seconds / max(right.seconds, 0.001)
        times = "" if right.at_least else f", a margin of {'at least ' * slow.at_least}{ratio:,.{int(ratio < 10)}f}x"
        lines.append(f"Fastest slow solution:  {_time(slow)}{times}")
    if suggested == limit:
        return [*lines, f"The time limit of {limit:g} s suits {'both' if slow else 'it'}."]
    if suggested:
        return [*lines, f"Suggested time limit: {suggested:g} s, in place of {limit:g} s."]
    cure = (
        "Grade with a higher --time-limit to see how long they take."
        if right.at_least or (slow and slow.at_least)
        else "`harness strength --harden DIR` seeks harder cases."
    )
    return [*lines, f"No limit was found {ABOVE_RIGHT}x above the first and {BELOW_SLOW}x below the second. {cure}"]


def _time(time: WorstTime) -> str:
    place = printable(f"{time.solution} on {time.case}", one_line=True)
    return f"{'at least ' * time.at_least}{time.seconds:.2f} s ({place})"
