"""A problem's tools, as typed methods."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, TypeVar, cast

from harness.errors import InputError
from harness.judging.calling import Calls, FunctionTool, ProgramTool
from harness.judging.solution import answer_of
from harness.model.problem import Family, Rules
from harness.model.roles import Role, Space
from harness.programs.program import Files
from harness.work.machine import Machine

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

T = TypeVar("T")


class Tools:
    """Calls a problem's tools on one machine, whatever kind each tool is.

    A method that takes a list makes all its calls for the price of one. Unless a method says what happens without
    its tool, ask `has` or `require` first. A tool that fails raises JudgeError.
    """

    def __init__(self, rules: Rules, machine: Machine, files: Files = ()) -> None:
        """`files` are the data files of the case in hand, which a solver may open."""
        self.rules = rules
        self.machine = machine
        self.files = files

    def has(self, role: Role) -> bool:
        return bool(self.rules.validators) if role == Role.VALIDATE else role in self.rules.tools

    def require(self, role: Role, purpose: str) -> None:
        if self.has(role):
            return
        remedies, problem = self.rules.remedies, self.rules.problem
        if role is Role.SOLVE and remedies.why_no_solver:
            raise InputError(f"{purpose} needs the answer to a new input, but {problem} {remedies.why_no_solver}")
        lack, remedy = {
            Role.SOLVE: ("an accepted solution", remedies.add_solution),
            Role.VALIDATE: ("an input validator", remedies.add_validator),
        }.get(role, (None, "name one under `tools` in its problem.yaml"))
        if remedies.is_foreign and not lack:
            raise InputError(f"{purpose} needs the tool `{role}`, which only a problem in our own format can have")
        raise InputError(
            f"{purpose} needs {lack if remedies.is_foreign else f'the tool `{role}`'}, which {problem} lacks: {remedy}"
        )

    def rejection(self, text: str) -> str | None:
        """Returns why the input is illegal, or None. Without a validator nothing is rejected."""
        return self.rejections([text])[0]

    def rejections(self, texts: Sequence[str]) -> list[str | None]:
        found: list[str | None] = [None] * len(texts)
        # A built-in validator goes first, since it words a rejection better than its problem's description can.
        for tool in sorted(self.rules.validators, key=lambda tool: not tool.in_process or bool(tool.description)):
            # A validator beside a description may rely on it, so each sees only what the earlier ones passed.
            if passed := [index for index, rejection in enumerate(found) if not rejection]:
                rejections = tool.rejections(self.machine, self.rules, [(texts[index],) for index in passed])
                for index, rejection in zip(passed, rejections, strict=True):
                    found[index] = rejection
        return found

    def parameter_objection(self) -> str | None:
        """Returns why the tools cannot serve the problem's parameters, or None."""
        tool = self.rules.tools.get(Role.CHECK_PARAMETERS)
        return tool.rejections(self.machine, self.rules, [()])[0] if tool else None

    def solve(self, text: str, fast: bool = False, warm: bool = False) -> str:
        return self.solve_each([text], fast, warm)[0]

    def solve_each(self, texts: Sequence[str], fast: bool = False, warm: bool = False) -> list[str]:
        """Returns the answers. `fast` asks the fast solver, if there is one. `warm` may fork a Python one."""
        role = Role.FAST_SOLVE if fast and self.has(Role.FAST_SOLVE) else Role.SOLVE
        self.require(role, "answering a case")
        if isinstance(tool := self.rules.tools[role], ProgramTool) and self.rules.mode.has_output:
            answers = [answer_of(self.machine, self.rules, tool, text, self.files, warm) for text in texts]
        else:
            answers = self._call(role, _each(texts), str)
        return [answer if answer.endswith("\n") or not answer else answer + "\n" for answer in answers]

    def replay(self, text: str) -> str:
        return self.replay_each([text])[0]

    def replay_each(self, texts: Sequence[str]) -> list[str]:
        """Returns the fast solver's answers, each confirmed by replaying its moves by the rules."""
        return self._call(Role.REPLAY, _each(texts), str)

    def efforts(self, texts: Sequence[str]) -> list[int]:
        """Returns how much work each input is for the plain solver."""
        return self._call(Role.EFFORT, _each(texts), int)

    def is_too_large_for_reference(self, text: str) -> bool:
        return self.too_large_for_reference([text])[0]

    def too_large_for_reference(self, texts: Sequence[str]) -> list[bool]:
        limit = self.rules.reference_effort_limit
        if limit is None or not self.has(Role.EFFORT) or not self.has(Role.FAST_SOLVE):
            return [False] * len(texts)
        return [effort > limit for effort in self.efforts(texts)]

    def split(self, text: str) -> list[str]:
        """Returns each test in the file as an input of its own. Without the tool, a file is one test."""
        return list(self._call(Role.SPLIT, [(text,)], list[str])[0]) if self.has(Role.SPLIT) else [text]

    def try_split(self, text: str) -> list[str] | str:
        """Returns the tests in a file that may be malformed, or why it cannot be split."""
        tool = self.rules.tools.get(Role.SPLIT)
        if not isinstance(tool, FunctionTool):
            return [text]
        (reply,) = tool.replies(self.machine, self.rules, [(text,)], {})
        return reply.objection or reply.failure or list(tool.value_of(reply, list[str]))

    def join(self, texts: Sequence[str]) -> str:
        return self.join_each([texts])[0]

    def join_each(self, files: Sequence[Sequence[str]]) -> list[str]:
        """Returns one input file for each list of tests. Without the tool, the tests are concatenated."""
        if not self.has(Role.JOIN):
            return ["".join(texts) for texts in files]
        return self._call(Role.JOIN, [(list(texts),) for texts in files], str)

    def generate(self, family: Family, seed: int, fresh: bool = True) -> str | None:
        """Returns the family's input for a seed, or None. Without `fresh`, one process may make many."""
        return family.generator.generate(self.machine, self.rules, seed, family.args, fresh)

    def random_cases(self, seed: int, size: float, count: int) -> list[str]:
        """Returns legal inputs of one test each. `size` runs from 0 (tiny) to 1 (the bounds)."""
        return self.random_batches([(seed, size, count)])[0]

    def random_batches(self, requests: Sequence[tuple[int, float, int]]) -> list[list[str]]:
        """Returns `random_cases` for each seed, size and count."""
        return [list(cases) for cases in self._call(Role.RANDOM_CASES, requests, list[str])]

    def mutate(self, text: str, seed: int) -> str:
        return self.mutate_each([(text, seed)])[0]

    def mutate_each(self, requests: Sequence[tuple[str, int]]) -> list[str]:
        """Returns a legal input near each given one, chosen by its seed."""
        return self._call(Role.MUTATE, requests, str)

    def reduce(self, text: str) -> Iterable[str]:
        """Returns smaller versions of an input of one test, the biggest cuts first."""
        return cast(FunctionTool, self.rules.tools[Role.REDUCE]).texts(self.machine, self.rules, (text,))

    def space(self) -> Space:
        return self._call(Role.SPACE, [()], Space)[0]

    def enumerate(self, start: int, stop: int) -> list[str]:
        """Returns a slice of the inputs that `space` counts."""
        return list(self._call(Role.ENUMERATE, [(start, stop)], list[str])[0])

    def bounds(self, texts: Sequence[str]) -> list[dict[str, bool]]:
        """Returns, for each input, the statement's extremes and whether the input reaches them."""
        return self._call(Role.BOUNDS, _each(texts), dict[str, bool])

    def explain(self, text: str) -> str:
        """Returns a text drawing of the input and its solution."""
        return self._call(Role.EXPLAIN, [(text,)], str)[0]

    def draw(self, text: str) -> str:
        """Returns an SVG drawing of the input and its solution."""
        return self._call(Role.DRAW, [(text,)], str)[0]

    def phrases(self) -> dict[str, str]:
        """Returns more values for the statement's `{{name}}` places. Without the tool there are none."""
        return self._call(Role.PHRASES, [()], dict[str, str])[0] if self.has(Role.PHRASES) else {}

    def strategy(self) -> "SearchStrategy[str]":
        """Returns a Hypothesis strategy of legal inputs. Only a tool that runs in process can supply one."""
        return cast("SearchStrategy[str]", self._call(Role.STRATEGY, [()], object)[0])

    def _call(self, role: Role, calls: Calls, returns: type[T]) -> list[T]:
        return self.rules.tools[role].call(self.machine, self.rules, calls, returns)


def _each(texts: Sequence[str]) -> Calls:
    return [(text,) for text in texts]
