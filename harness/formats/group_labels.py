"""The key `expect` of problem.yaml: the verdict that one of the problem's solutions must get in each group."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from harness.formats.folder import LABEL_SPELLINGS
from harness.formats.yaml_file import Location, YamlFile
from harness.model.problem import Expectation, Solution
from harness.model.verdict import Verdict
from harness.support.text import did_you_mean

_VERDICTS = {spelling: verdict for spelling, verdict in LABEL_SPELLINGS.items() if verdict is not Verdict.CE}


def labelled_by_group(
    file: YamlFile,
    expect: Mapping[str, Mapping[str, Sequence[str]]],
    solutions: Mapping[str, Solution],
    groups: Sequence[str],
) -> dict[str, Solution]:
    """Returns the solutions that `expect` names, each with its groups' labels in place of any that it inherited."""
    labelled = {}
    for name, labels in expect.items():
        if name not in solutions:
            raise file.error(("expect", name), f"there is no solution {name}; {did_you_mean(name, solutions)}")
        solution, parts = solutions[name], []
        for group, words in labels.items():
            place = ("expect", name, group)
            if group not in groups:
                raise file.error(place, f"there is no group {group}; {did_you_mean(group, groups)}")
            verdicts = frozenset(_verdict(file, place, word) for word in words)
            if solution.accepted and verdicts != {Verdict.AC}:
                raise file.error(place, f"{name} is labelled accepted, so it must pass every group; move it")
            parts.append(Expectation(verdicts | {Verdict.AC}, verdicts, cases_of_group(group)))
        permitted = solution.expectation.permitted.union(*(part.permitted for part in parts))
        expectation = replace(solution.expectation, permitted=permitted, also=tuple(parts))
        labelled[name] = replace(solution, expectation=expectation)
    return labelled


def cases_of_group(name: str) -> str:
    """Returns the `Expectation.cases` pattern for one group."""
    return f"{re.escape(name)}/"


def _verdict(file: YamlFile, place: Location, word: str) -> Verdict:
    if (verdict := _VERDICTS.get(word.lower())) is None:
        raise file.error(place, f"{word} is not a verdict; use AC, WA, TLE, MLE, OLE or RE")
    return verdict
