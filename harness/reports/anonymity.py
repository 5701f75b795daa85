"""What the class page shows in place of names, and of output that may hold a name."""

import os
import re
from collections.abc import Iterable, Sequence

from harness.model.results import Counterexample, Mismatch, SubmissionResult
from harness.model.submission import Submission
from harness.support.blob import digest_of

_WORD = re.compile(r"[^\W\d_]+")
_DIGITS = re.compile(r"\d+")
_LONG_NUMBER = re.compile(r"\d{4,}")
_USUAL_ANSWERS = {"yes", "no", "true", "false", "none", "null", "undefined", "nan", "inf", "impossible", "e"}
_MASK = "•••"


def numbers(submissions: Sequence[Submission]) -> dict[str, int]:
    """Returns each submission's number, by id, in a shuffled order that is the same whenever the class is."""
    everyone = digest_of(*sorted(each.id for each in submissions))
    shuffled = sorted((each.id for each in submissions), key=lambda id: digest_of(everyone, id))
    return {id: number for number, id in enumerate(shuffled, 1)}


class Masker:
    """Masks whatever could be a name or a student's number in the output of a class's programs.

    A program may print a name in any spelling, so no list of names would do. Only the problem's own words stay.
    """

    def __init__(self, everyone: Iterable[SubmissionResult]) -> None:
        self._words = set(_USUAL_ANSWERS)
        self._numbers: set[str] = set()
        answers: set[str] = set()
        for graded in everyone:
            who = graded.submission
            paths = [path for path, _ in who.program.files] if who.program else []
            self._numbers.update(_LONG_NUMBER.findall(" ".join([who.id, who.name, who.full_name, *paths])))
            runs = (graded.counterexample, *(case.mismatch for case in graded.cases))
            answers.update(run.expected for run in runs if run)
        for answer in answers:
            self._words.update(_WORD.findall(answer[:2000].casefold()))

    def output_of(self, run: Counterexample | Mismatch, shown: str) -> str:
        """Masks `shown`, which is the start of the run's output and then any remark on how much was cut."""
        printed = os.path.commonprefix([shown, run.actual])  # noqa: RUF071
        given = set(_WORD.findall(f"{run.input[:8000]} {run.expected[:2000]}".casefold()))
        return "\n".join(self._line(line, given) for line in printed.split("\n")) + shown[len(printed) :]

    def _line(self, line: str, given: set[str]) -> str:
        def word(found: re.Match[str]) -> str:
            return found[0] if found[0].casefold() in given or found[0].casefold() in self._words else _MASK

        masked = _WORD.sub(word, line)
        if masked != line:
            # Beside a name, a long number may be one that only the university knows.
            masked = _LONG_NUMBER.sub(_MASK, masked)
        return _DIGITS.sub(lambda found: _MASK if found[0] in self._numbers else found[0], masked)
