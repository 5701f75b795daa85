"""The subtasks of a Hydro problem, listed or found by their files' names, and the groups that score as they do."""

import re
from collections.abc import Collection, Iterator, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import groupby

from harness.formats.hydro.schema import CaseEntry, ConfigFile, Limited, Subtask
from harness.formats.listed import Listing, distinct, group_of
from harness.formats.stored import LOOSE_GROUP
from harness.model.problem import Aggregate, GroupPlan, ScoreTree, StoredCase
from harness.support.text import excerpt, natural_order

_FULL_SCORE = 100
# The names that Hydro takes for inputs, in the order in which it tries them: a1-2.in, a.in1, 和1-2.in, 1-big.in.
_INPUTS = (
    re.compile(r"(?P<stem>[\w.-]*?(?:(?P<subtask>\d*)[-_])?\d+)\.(?:in|IN|txt|TXT|in\.txt|IN\.TXT)", re.ASCII),
    re.compile(r"(?P<stem>\D*)\.(?:in|IN)(?P<number>\d+)"),
    re.compile(r"(?P<stem>\D*(?P<subtask>\d+)[-_]\d+)\.(?:in|IN)"),
    re.compile(r"(?P<stem>\d+[-_].*)\.(?:in|IN)"),
)


def found_cases(names: Collection[str]) -> Iterator[tuple[int | None, CaseEntry]]:
    """Yields the cases that Hydro finds among these files, each with the subtask that its name gives, if any."""
    for name in sorted(names, key=natural_order):
        for match in filter(None, (pattern.fullmatch(name) for pattern in _INPUTS)):
            if output := next((each for each in _outputs(match) if each != name and each in names), None):
                subtask = match.groupdict().get("subtask")
                yield int(subtask) if subtask else None, CaseEntry(input=name, output=output)
                break


def _outputs(input: re.Match[str]) -> Iterator[str]:
    number = input.groupdict().get("number")
    for ending in (f"ou{number}", f"out{number}") if number else ("out", "out.txt", "ans", "ans.txt", "txt"):
        for stem in (input["stem"], input["stem"].replace("input", "output").replace("INPUT", "OUTPUT")):
            if ending != "txt" or "output" in stem:
                yield from (f"{stem}.{ending}", f"{stem}.{ending.upper()}")


def read_subtasks(listing: Listing, settings: ConfigFile, names: Collection[str]) -> list[Subtask]:
    """Returns the subtasks in Hydro's order, each with an id and with cases."""
    subtasks = [Subtask(type="sum", cases=settings.cases)] if settings.cases else settings.subtasks
    if not any(subtask.cases for subtask in subtasks):
        by_id = {subtask.id: subtask for subtask in subtasks if subtask.id}
        for number, case in found_cases(names):
            key = 1 if number is None else number
            by_id.setdefault(key, Subtask(id=key, type="sum" if number is None else "min")).cases.append(case)
        subtasks = list(by_id.values())
        found = {case.input for subtask in subtasks for case in subtask.cases}
        if lost := sorted(name for name in names if name.lower().endswith(".in") and name not in found):
            listing.warn(f"left out, as on Hydro, for lack of a number or an answer: {excerpt(', '.join(lost), 200)}")
    if all(subtask.id is not None for subtask in subtasks):
        subtasks = sorted(subtasks, key=lambda subtask: subtask.id or 0)
    if not any(subtask.cases for subtask in subtasks):
        raise listing.file.error([], "lists no case, and no file is named as one, such as 1.in with 1.out")
    return [
        each.model_copy(update={"id": number}) if each.id is None else each for number, each in enumerate(subtasks, 1)
    ]


def plan_groups(
    listing: Listing, settings: ConfigFile, subtasks: list[Subtask]
) -> tuple[tuple[GroupPlan, ...], tuple[ScoreTree, ...]]:
    """Returns a group for each subtask, or for each run of equal points in one that sums unequal cases.

    A subtask that earns the score of its best case also has a tree, which says so.
    """
    plain = len(subtasks) == 1 and subtasks[0].type == "sum"
    names = distinct([LOOSE_GROUP if plain else f"subtask{subtask.id}" for subtask in subtasks])
    scores = _scores(subtasks, _FULL_SCORE)
    groups: list[GroupPlan] = []
    trees = []
    names_of: dict[int | None, list[str]] = {}
    for index in _in_order(listing, subtasks):
        subtask = subtasks[index]
        parts = _parts(listing, settings, subtask, scores[index], index)
        own = distinct([names[index]] * len(parts))
        requires = [name for number in subtask.requires for name in names_of.get(number, ())]
        groups += [group_of(name, *part, requires) for name, part in zip(own, parts, strict=True)]
        if subtask.type == "max" and parts:
            trees.append(
                ScoreTree(own[0], parts[0][0], combine="max", case_score=parts[0][0], checker_scores="optional")
            )
        names_of.setdefault(subtask.id, []).extend(own)
    if not groups:
        raise listing.file.error(["subtasks"], "no case would be judged")
    return tuple(groups), tuple(trees)


def _in_order(listing: Listing, subtasks: list[Subtask]) -> list[int]:
    """Returns the subtasks' indexes, each after those that it depends on and otherwise in their own order."""
    index_of = {subtask.id: index for index, subtask in enumerate(subtasks)}
    if unknown := sorted({number for subtask in subtasks for number in subtask.requires} - index_of.keys()):
        listing.warn(f"`if` names {', '.join(map(str, unknown))}, which no subtask has as its id")
    needs = {
        index: [index_of[number] for number in subtask.requires if number in index_of and number != subtask.id]
        for index, subtask in enumerate(subtasks)
    }
    if all(earlier < index for index in needs for earlier in needs[index]):
        return list(needs)
    try:
        return list(TopologicalSorter(needs).static_order())
    except CycleError as error:
        raise listing.file.error(["subtasks"], "subtasks that depend on one another are not supported") from error


def _parts(
    listing: Listing, settings: ConfigFile, subtask: Subtask, score: float, index: int
) -> list[tuple[float, Aggregate, list[StoredCase]]]:
    """Returns the points, the aggregate and the cases of each group that a subtask becomes."""
    written = next((at for at, each in enumerate(settings.subtasks) if each.cases is subtask.cases), index)
    place = () if settings.cases else ("subtasks", written)
    if not subtask.cases or (subtask.type != "sum" and not score):
        listing.warn(f"subtask {subtask.id} is left out: Hydro judges nothing of it, as it has no cases or no points")
        return []
    if subtask.type == "max" and len({case.score or score for case in subtask.cases}) > 1:
        raise listing.file.error((*place, "type"), "`max` over cases with different scores is not supported")
    cases = [
        listing.case(_file(case.input), _file(case.output), (*place, "cases", at))
        for at, case in enumerate(subtask.cases)
    ]
    is_unedited = abs((subtask.exact_score or 0) - score) < 1 and not any(case.score for case in subtask.cases)
    if subtask.exact_score is not None and is_unedited:
        return [(subtask.exact_score, "sum" if subtask.type == "sum" else "all", cases)]
    if subtask.type == "max":
        return [(subtask.cases[0].score or score, "sum", cases)]
    if subtask.type != "sum":
        return [(min(score, *(case.score or score for case in subtask.cases)), "all", cases)]
    runs = groupby(zip(_scores(subtask.cases, score), cases, strict=True), key=lambda pair: pair[0])
    members = [(each, [case for _, case in run]) for each, run in runs]
    return [(each * len(run), "sum", run) for each, run in members]


def _file(name: str | None) -> str | None:
    return None if name == "/dev/null" else name


def _scores(items: Sequence[Limited], total: float) -> list[float]:
    """Returns each item's score. Those without one share the rest in whole numbers, and the last get the odd points."""
    count = sum(not item.score for item in items)
    share, odd = divmod(max(total - sum(item.score for item in items), 0), count or 1)
    shares = iter(share + (index >= count - odd) for index in range(count))
    return [item.score or next(shares) for item in items]
