"""An unchanged rerun of 200 submissions to a user's problem, with all five reports.

The problem has 115 stored cases, and a third of the programs are wrong. They are small and in C, so that the first
marking is over soon: a rerun runs none of them. benchmarks.classroom has a slower class, in four languages.
"""

import argparse
import random
import statistics
import tempfile
from pathlib import Path

from tabulate import tabulate

from benchmarks.classroom import Classroom, Cost, Source

CASES, ROUNDS = 115, 5
PROBLEM = "format: 1\ntitle: The largest sum\n"
SOLUTION = r"""#include <stdio.h>

static long long larger(long long a, long long b) {
    return a > b ? a : b;
}

int main(void) {
    int n;
    if (scanf("%d", &n) != 1) return 1;
    long long best = -1000000000, here = 0;
    for (int i = 0; i < n; i++) {
        long long value;
        if (scanf("%lld", &value) != 1) return 1;
        here = larger(here + value, value);
        best = larger(best, here);
    }
    printf("%lld\n", best);
    return 0;
}
"""
SLIPS = (("best = -1000000000", "best = 0"), ("i < n", "i < n - 1"), ("here + value, value", "here + value, 0"))


def write_problem(folder: Path, cases: int = CASES) -> Path:
    rng = random.Random(0)
    for number in range(cases):
        values = [rng.randint(-1000, rng.choice((-1, 1000))) for _ in range(rng.randint(1, 20))]
        best = max(sum(values[start:end]) for end in range(len(values) + 1) for start in range(end))
        place = folder / ("cases" if number > 1 else "samples")
        place.mkdir(parents=True, exist_ok=True)
        (place / f"{number}.in").write_text(f"{len(values)}\n{' '.join(map(str, values))}\n")
        (place / f"{number}.ans").write_text(f"{best}\n")
    (folder / "problem.yaml").write_text(PROBLEM)
    (folder / "solutions" / "accepted").mkdir(parents=True)
    (folder / "solutions" / "accepted" / "main.c").write_text(SOLUTION)
    return folder


def sources(size: int) -> list[Source]:
    wrong = [SOLUTION.replace(*slip) for slip in SLIPS]
    return [("main.c", SOLUTION if student % 3 else wrong[student // 3 % len(wrong)]) for student in range(size)]


def median_rerun(room: Classroom, *, files: bool) -> Cost:
    costs = [room.grade(files=files) for _ in range(ROUNDS)]
    wall, cpu = statistics.median(cost.wall for cost in costs), statistics.median(cost.cpu for cost in costs)
    return Cost(wall, cpu, max(cost.peak_mib for cost in costs))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=200)
    size = parser.parse_args().size
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        room = Classroom(folder, str(write_problem(folder / "largest-sum")), "--shrink-seconds", "0.1")
        room.hand_in(sources(size))
        costs = {f"Marking {size} submissions": room.grade()}
        verdicts = room.counts("verdict")
        costs["A rerun with all five reports"] = median_rerun(room, files=True)
        costs["A rerun with none"] = median_rerun(room, files=False)
        room.hand_in(sources(1))
        room.grade(files=False)
        costs["A rerun of one submission, with none"] = alone = median_rerun(room, files=False)
    rows = [(name, cost.wall, cost.cpu, cost.cpu / alone.cpu) for name, cost in costs.items()]
    print(tabulate(rows, (verdicts, "Seconds", "CPU seconds", "CPU over the last row's"), "github", floatfmt=".2f"))


if __name__ == "__main__":
    main()
