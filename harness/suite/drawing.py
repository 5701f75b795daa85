"""Drawing each family's inputs from its generator: seeded, repeatable and without duplicates."""

import hashlib
import re
import time
from dataclasses import dataclass

from harness.errors import JudgeError
from harness.inputs.streams import draw_input
from harness.judging.tools import Tools
from harness.model.problem import Family, Problem, Rules, Tool
from harness.support.blob import Blob
from harness.support.progress import Progress
from harness.support.text import as_bytes
from harness.work.executor import Executor
from harness.work.machine import Machine

_ATTEMPTS = 12
_CLOCK_TICK_SECONDS = 1.02
"""A generator that calls `srand(time(0))` repeats itself within a second."""
_CLOCK = re.compile(rb"\b(time|timespec|datetime|chrono|Date|Instant|Calendar)\b|[a-z]Time|clock_gettime|gettimeofday")


@dataclass(frozen=True, slots=True)
class Drawn:
    """A generated input, with its place in the suite and its seed."""

    group: str
    name: str
    family: str
    seed: int
    input: Blob
    is_styled: bool = False
    """Made from the input description, and so validated already."""


@dataclass(frozen=True, slots=True)
class Draw:
    """A unit of work that runs a family's generator on one seed."""

    rules: Rules
    family: Family
    seed: int

    def run(self, machine: Machine) -> Blob | None:
        text = draw_input(Tools(self.rules, machine), self.family, self.seed)
        return None if text is None else Blob.of(as_bytes(text))


def case_seed(*identity: object) -> int:
    """Returns the seed of one case. It has 31 bits, so that a generator in any language can read it as an int."""
    digest = hashlib.sha256("/".join(map(str, identity)).encode()).digest()
    return int.from_bytes(digest[:4]) >> 1


def draw_inputs(problem: Problem, seed: int, executor: Executor, advance: Progress) -> tuple[list[Drawn], list[str]]:
    """Returns the generated inputs in suite order, and warnings. Raises if a generator does not repeat."""
    places = [
        (group.rules.name, family, number)
        for group in problem.groups
        for family in group.families
        for number in range(1, family.count + 1)
    ]

    def unit(group: str, family: Family, number: int, attempt: int) -> Draw:
        return Draw(problem.rules, family, case_seed(seed, group, family.name, number, attempt))

    seen = {case.input for group in problem.groups for case in group.stored}
    drawn, warnings = [], []
    first_of_family: dict[tuple[str, str], Blob | None] = {}
    unvarying, declining = set(), set()
    to_repeat, repeat_at = [], 0.0
    for (group, family, number), made in zip(places, executor.map(unit(*place, 0) for place in places), strict=True):
        advance(1)
        first = first_of_family.setdefault((group, family.name), made)
        if number == 1 and not family.generator.in_process:
            to_repeat.append((unit(group, family, number, 0), made))
            if _may_read_clock(family.generator):
                repeat_at = time.monotonic() + _CLOCK_TICK_SECONDS
        attempt, tried = 0, {made}
        while made in seen and attempt < _ATTEMPTS and (group, family.name) not in unvarying:
            attempt += 1
            tried.add(made := executor.submit(unit(group, family, number, attempt)).result())
        if made is not None and made not in seen:
            seen.add(made)
            name = family.name if family.count == 1 else f"{family.name}-{number}"
            drawn.append(Drawn(group, name, family.name, unit(group, family, number, attempt).seed, made))
        elif family.generator.in_process:
            continue
        elif made is None and (group, family.name) not in declining:
            declining.add((group, family.name))
            warnings.append(
                f"{family.generator.name} returned None, so cases of {group}/{family.name} are left out; "
                "a function must return its input, not print it"
            )
        elif attempt and tried == {first}:
            unvarying.add((group, family.name))
            warnings.append(f"the generator of {family.name} ignores its seed, so its repeated cases are left out")
    time.sleep(max(0, repeat_at - time.monotonic()))
    for (draw, made), again in zip(to_repeat, executor.map(draw for draw, _ in to_repeat), strict=True):
        if again != made:
            raise JudgeError(
                f"the generator of {draw.family.name} is not repeatable: seed {draw.seed} gave two different "
                "inputs. Take all its randomness from the seed, and none from the clock"
            )
    return drawn, warnings


def _may_read_clock(generator: Tool) -> bool:
    """Whether its source names the clock. Only then is it worth a second's wait to see if it repeats."""
    return any(_CLOCK.search(blob.read()) for name, blob in generator.sources if not name.endswith("testlib.h"))
