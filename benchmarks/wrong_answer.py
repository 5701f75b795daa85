"""What a wrong answer on a 50 MB case costs, over a right one, through the whole `grade` command.

The problem is a user's: print the numbers from 1,000,000 on, one a line or all on one. Its input is tiny and its
programs are quick, so that judging has nowhere to hide. Each cost is the CPU time of the whole process tree, the least
of a few rounds. Builds come from the cache, and results do not.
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
    "lines": "{mode: lines}",
    "exact": "{mode: exact}",
    "numbers": "{mode: numbers}",
}
LINES, ONE_LINE, OTHER_SPACING = r"\n", " ", r" \n"


class Problem:
    def __init__(self, folder: Path, gap: str, rounds: int) -> None:
        self.folder, self.rounds = folder, rounds
        (folder / "cases").mkdir(parents=True)
        (folder / "cases" / "1.in").write_text(f"{COUNT}\n")
        separator = "\n" if gap == LINES else gap
        with (folder / "cases" / "1.ans").open("w") as answer:
            answer.writelines(f"{1_000_000 + index}{separator}" for index in range(COUNT))

    def cost(self, comparison: str, fault: str, gap: str) -> float:
        settings = f"format: 1\nlimits: {{time: 10, output: 100}}\ncomparison: {COMPARISONS[comparison]}\n"
        (self.folder / "problem.yaml").write_text(settings)
        source, report = self.folder.parent / "main.c", self.folder.parent / "report.json"
        source.write_text(f'#define WRONG ({FAULTS[fault]})\n#define GAP "{gap}"\n{PROGRAM}')
        command = [*HARNESS, "grade", str(self.folder), str(source), "--no-cache", "--json", str(report)]
        least = min(measure(command, self.folder.parent / "cache").cpu for _ in range(self.rounds))
        if ('"WA"' in report.read_text()) == (fault == "none") and gap != OTHER_SPACING:
            raise SystemExit(f"the wrong verdict for the fault {fault!r}, comparing by {comparison}")
        return least


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--comparison", choices=COMPARISONS, action="append", help="only this one; may be repeated")
    options = parser.parse_args()
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        many_lines = Problem(Path(scratch, "lines"), LINES, options.rounds)
        one_line = Problem(Path(scratch, "line"), ONE_LINE, options.rounds)
        for comparison in options.comparison or COMPARISONS:
            right = many_lines.cost(comparison, "none", LINES)
            costs = (
                many_lines.cost(comparison, "first", LINES),
                many_lines.cost(comparison, "last", LINES),
                many_lines.cost(comparison, "last", OTHER_SPACING),
                one_line.cost(comparison, "last", ONE_LINE),
            )
            rows.append((comparison, right, *(cost / right for cost in costs)))
    headers = ("Comparison", "Right, s", "First token", "Last token", "Last, other spacing", "Last, on one line")
    print(tabulate(rows, headers, "github", floatfmt=".2f"))


if __name__ == "__main__":
    main()
