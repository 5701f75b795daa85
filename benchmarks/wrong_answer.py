"""What a wrong answer on a 50 MB case costs, over a right one, through the whole `grade` command.

The problem is a user's: print the numbers from 1,000,000 on, one a line or all on one. Its input is tiny and its
programs are quick, so that judging has nowhere to hide. Each cost is the CPU time of the whole process tree, and
includes the run under sanitizers that explains a failure. Builds come from the cache, and results do not. A wrong
program is measured against a right one that prints the same spacing.
"""

import argparse
import tempfile
from pathlib import Path

from tabulate import tabulate

from benchmarks.classroom import HARNESS, measure

COUNT = 6_250_000
"""Of seven digits and a separator each, so 50 MB."""
PROGRAM = r"""
#include <stdio.h>
#include <string.h>
int main(void) {
    static char buffer[1 << 16];
    char number[] = "1000000";
    int count, used = 0;
    if (scanf("%d", &count) != 1) return 1;
    for (int i = 0; i < count; i++) {
        memcpy(buffer + used, WRONG ? "7777777" : number, 7);
        memcpy(buffer + used + 7, GAP, sizeof GAP - 1);
        used += 6 + sizeof GAP;
        if (used > 65000) fwrite(buffer, 1, used, stdout), used = 0;
        for (int at = 6; ++number[at] > '9'; at--) number[at] = '0';
    }
    fwrite(buffer, 1, used, stdout);
}
"""
FAULTS = {"none": "0", "first": "i == 0", "last": "i == count - 1"}
COMPARISONS = {
    "tokens": "{}",
    "ignoring case": "{case_sensitive: false}",
    "with spaces": "{space_sensitive: true}",
    "a tolerance": "{absolute_tolerance: 1e-6}",
    "line-tokens": "{mode: line-tokens}",
    "lines": "{mode: lines}",
    "exact": "{mode: exact}",
    "numbers": "{mode: numbers}",
}
STRICT = ("with spaces", "exact")
"""Under these, other spacing is wrong from the first line."""
LINES, ONE_LINE, OTHER_SPACING = r"\n", " ", r" \n"


def source_of(fault: str, gap: str) -> str:
    return f'#define WRONG ({FAULTS[fault]})\n#define GAP "{gap}"\n{PROGRAM}'


class Problem:
    def __init__(self, folder: Path, gap: str, rounds: int, count: int = COUNT) -> None:
        self.folder, self.rounds = folder, rounds
        (folder / "cases").mkdir(parents=True)
        (folder / "cases" / "1.in").write_text(f"{count}\n")
        separator = "\n" if gap == LINES else gap
        with (folder / "cases" / "1.ans").open("w") as answer:
            for start in range(0, count, 10_000):
                numbers = range(1_000_000 + start, 1_000_000 + min(start + 10_000, count))
                answer.write(separator.join(map(str, numbers)) + separator)

    def add_solution(self) -> None:
        """With one, a wrong program is run on the case once more, and then on smaller inputs."""
        (self.folder / "solutions" / "accepted").mkdir(parents=True)
        (self.folder / "solutions" / "accepted" / "main.c").write_text(source_of("none", LINES))

    def cost(self, comparison: str, fault: str, gap: str) -> float:
        settings = f"format: 1\nlimits: {{time: 10, output: 100}}\ncomparison: {COMPARISONS[comparison]}\n"
        (self.folder / "problem.yaml").write_text(settings)
        source, report = self.folder.parent / "main.c", self.folder.parent / "report.json"
        source.write_text(source_of(fault, gap))
        command = [*HARNESS, "grade", str(self.folder), str(source), "--no-cache", "--json", str(report)]
        least = min(measure(command, self.folder.parent / "cache").cpu for _ in range(self.rounds))
        if ('"WA"' in report.read_text()) == (fault == "none"):
            raise SystemExit(f"the wrong verdict for the fault {fault!r}, comparing by {comparison}")
        return least


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=1, help="take the least of so many")
    parser.add_argument("--comparison", choices=COMPARISONS, action="append", help="only this one; may be repeated")
    options = parser.parse_args()
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        many_lines = Problem(Path(scratch, "lines"), LINES, options.rounds)
        one_line = Problem(Path(scratch, "line"), ONE_LINE, options.rounds)
        trials = (
            (many_lines, LINES, ("first", "last")),
            (many_lines, OTHER_SPACING, ("last",)),
            (one_line, ONE_LINE, ("last",)),
        )
        for_builds = Problem(Path(scratch, "builds"), LINES, 1, count=2)
        for _, gap, faults in trials:
            for fault in ("none", *faults):
                for_builds.cost("tokens", fault, gap)
        for comparison in options.comparison or COMPARISONS:
            row: list[object] = [comparison]
            for problem, gap, faults in trials:
                if gap == OTHER_SPACING and comparison in STRICT:
                    row += [None, None]
                else:
                    right = problem.cost(comparison, "none", gap)
                    row += [right, *(problem.cost(comparison, fault, gap) / right for fault in faults)]
            rows.append(row)
        many_lines.add_solution()
        right = min(many_lines.cost("tokens", "none", LINES) for _ in range(2))  # The first checks the answer.
        costs = [many_lines.cost("tokens", fault, LINES) for fault in ("first", "last")]
        rows.append(["tokens, shrinking a counterexample", right, *(cost / right for cost in costs)])
    headers = (
        "Comparison",
        "Right, s",
        "First wrong",
        "Last wrong",
        "Other spacing, s",
        "Last wrong",
        "One line, s",
        "Last wrong",
    )
    print(tabulate(rows, headers, "github", floatfmt=".2f"))


if __name__ == "__main__":
    main()
