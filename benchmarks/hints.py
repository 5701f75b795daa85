"""How many wrong programs get a condition, and how often it is right: python -m benchmarks.hints [SECONDS] [NAME...]

Each fault of benchmarks/problems is graded as a student's program, with the catalogue hidden, on the suite's tiny
and edge cases. Each `where` is then tried on 30 cases of the default suite's styles, which the search never saw.
"""

import sys
from dataclasses import replace
from pathlib import Path

from harness.analysis.probes import Prober
from harness.classroom.grade import grade_class
from harness.cli.options import open_cases, open_problem, workers
from harness.fuzzing.target import Target
from harness.inputs.description import restrict
from harness.inputs.streams import StyledInputs
from harness.model.problem import Problem, StyledCases
from harness.model.submission import Submission
from harness.model.verdict import Verdict
from harness.programs.program import Program
from harness.support.clock import Clock
from harness.work.machine import Machine

PROBLEMS = Path(__file__).parent / "problems"
CASES_A_PART = {"tiny": 10, "edges": 15, "random": 5}


def precision(machine: Machine, problem: Problem, program: Program, where: str) -> float:
    """Returns the share of the condition's cases that the program fails."""
    assert problem.rules.description
    narrowed = restrict(problem.rules.description, where)
    prober = Prober(machine, problem.rules, Target("", program), 0.2)
    streams = (StyledInputs(narrowed, StyledCases(), part, range(count), 99) for part, count in CASES_A_PART.items())
    texts = (given.text for stream in streams for given in stream.inputs(prober.tools))
    results = [prober.fails(probe) is not False for probe in prober.answered(texts, Clock(30))]
    return sum(results) / len(results)


def without_large_cases(problem: Problem) -> Problem:
    groups = (
        replace(each, styled=each.styled and replace(each.styled, parts=("tiny", "edges"))) for each in problem.groups
    )
    return replace(problem, groups=tuple(groups))


def main(seconds: str = "2", *names: str) -> None:
    wrong, in_words, shares = 0, 0, []
    for folder in sorted(path for path in PROBLEMS.iterdir() if path.is_dir() and (not names or path.name in names)):
        problem = open_problem(str(folder))
        submissions = [Submission(fault.name, fault.name, fault.program) for fault in problem.faults]
        with workers(1, False) as executor:
            suite = open_cases(without_large_cases(problem), executor, 0, None)
            result = grade_class(
                replace(problem, faults=()), suite, submissions, executor, shrink_seconds=float(seconds)
            )
            for graded in (each for each in result.submissions if each.verdict is Verdict.WA):
                found, program, measured = graded.fails_when, graded.submission.program, ""
                wrong, in_words = wrong + 1, in_words + bool(found)
                if found and found.where and program:
                    shares.append(precision(executor.machine, problem, program, found.where))
                    measured = f" [{found.where}] {shares[-1]:.0%}"
                print(
                    f"{folder.name}/{graded.submission.name}: {found.sentence if found else '-'}{measured}", flush=True
                )
            for warning in result.warnings:
                print(f"{folder.name}: {warning}")
    print(f"{in_words} of {wrong} wrong answers got a hint, {len(shares)} of them as a `where`.")
    print(f"Those failed {sum(shares) / max(len(shares), 1):.1%} of new cases;", end=" ")
    print(f"{sum(share >= 0.9 for share in shares)} failed at least 9 in 10.")


if __name__ == "__main__":
    main(*sys.argv[1:])
