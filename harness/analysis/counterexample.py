"""A small input on which a failed submission fails too, and which is no secret case if that can be helped."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from harness.analysis.probes import Probe, Prober
from harness.analysis.setting import Setting, digests_of_whole_and_parts
from harness.errors import JudgeError
from harness.fuzzing.plan import is_endless, random_plan
from harness.fuzzing.search import Search
from harness.fuzzing.target import Target
from harness.inputs.reducer import can_cut_cases
from harness.inputs.streams import Input
from harness.judging.tools import Tools
from harness.model.results import Counterexample
from harness.model.roles import Role
from harness.support.blob import Blob
from harness.support.text import as_bytes, excerpt
from harness.work.machine import Machine

MAX_CHARACTERS = 200_000
"""A larger input explains nothing, and would swell every report."""
TINY_CHARACTERS = 200
_MOST_STAND_INS = 3
_FRESH_SEED = 1


@dataclass(frozen=True, slots=True)
class Finder:
    """Finds counterexamples for one program on one machine. Each that it returns says whether it is secret."""

    machine: Machine
    setting: Setting
    target: Target

    def shrunk(self, start: Input) -> Counterexample | None:
        """Returns the smallest failure that a failing case leads to."""
        setting = self.setting
        rules = setting.own_rules if can_cut_cases(setting.own_rules) else setting.rules
        search = Search(rules, (self.target,), setting.seconds, start, avoid=setting.secrets)
        found = replace(search, inferred=rules is not setting.own_rules).counterexample(self.machine)
        if found is None:
            return None
        is_from_secret = Blob.of(as_bytes(start.text)).digest in setting.secrets
        barely_cut = is_from_secret and len(found.input) > max(TINY_CHARACTERS, len(start.text) / 2)
        return replace(found, secret=barely_cut or self.is_secret(found.input))

    def first_open(self, prober: Prober, failures: Iterable[Probe]) -> Counterexample | None:
        """Returns the shortest of these failures that is not secret, once an ordinary run has confirmed it."""
        shortest = sorted(failures, key=lambda probe: (len(probe.text), probe.text))
        for probe in [probe for probe in shortest if not self.is_secret(probe.text)][:_MOST_STAND_INS]:
            given = Input(probe.text, answer=probe.answer)
            if len(probe.text) > TINY_CHARACTERS and (smaller := self.shrunk(given)) and not smaller.secret:
                return smaller
            if found := Search(prober.rules, (self.target,), 0, given).counterexample(self.machine):
                return replace(found, notes=())
        return None

    def fresh(self) -> Counterexample | None:
        """Returns a failure among new inputs, unless it is a secret case all the same."""
        setting = self.setting
        if not is_endless(setting.rules, setting.groups):
            return None
        search = Search(
            setting.rules,
            (self.target,),
            setting.seconds,
            plan=partial(random_plan, setting.rules, setting.groups, _FRESH_SEED),
            seconds=setting.seconds,
            avoid=setting.secrets,
            inferred=setting.inferred,
        )
        found = search.counterexample(self.machine)
        is_usable = found and found.answered and len(found.input) <= MAX_CHARACTERS and not self.is_secret(found.input)
        return found if is_usable else None

    def is_secret(self, text: str) -> bool:
        tools = Tools(self.setting.rules, self.machine)
        return not self.setting.secrets.isdisjoint(digests_of_whole_and_parts(tools, text))


def for_reports(tools: Tools, found: Counterexample) -> Counterexample | None:
    """Keeps only what reports show, so that programs with one counterexample get equal values."""
    if len(found.input) > MAX_CHARACTERS:
        return None
    drawing = ""
    with suppress(JudgeError):
        drawing = tools.draw(found.input) if tools.has(Role.DRAW) else ""
    return Counterexample(
        excerpt(found.input, MAX_CHARACTERS),
        excerpt(found.expected, MAX_CHARACTERS),
        excerpt(found.actual),
        found.verdict,
        _fitted(found.explanation),
        _fitted(drawing),
        secret=found.secret,
        tool_error=found.tool_error,
    )


def _fitted(picture: str) -> str:
    return excerpt(picture, MAX_CHARACTERS) if len(picture) <= MAX_CHARACTERS else ""
