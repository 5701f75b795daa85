"""What one small case costs in Java, against the same JVM without the class archive and the quick start.

python -m benchmarks.java [--runs N]
"""

import argparse
import resource
import statistics
from contextlib import closing
from dataclasses import replace

from harness.programs.program import Program
from harness.running.facts import Limits
from harness.support.blob import Blob
from harness.work.machine import Machine

BODIES = {
    "Scanner and +": 'Scanner in = new Scanner(System.in); System.out.println("Sum " + (in.nextInt() + in.nextInt()));',
    "Scanner and printf": "Scanner in = new Scanner(System.in); "
    'System.out.printf("Sum %.0f%n", in.nextDouble() + in.nextDouble());',
    "BufferedReader": "StringTokenizer in = new StringTokenizer(new BufferedReader(new InputStreamReader(System.in))"
    '.readLine()); System.out.print("Sum "); '
    "System.out.println(Integer.parseInt(in.nextToken()) + Integer.parseInt(in.nextToken()));",
}
FRAME = (
    "import java.io.*; import java.util.*; class Main { public static void main(String[] a) throws Exception { %s } }"
)


def cpu_seconds(job):
    """Returns all that a run costs, with the launcher's share and any quick start that was wasted."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    with closing(Machine(sandbox=True)) as machine:
        assert machine.runner.run(job).stdout == b"Sum 42\n"
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=11)
    runs = parser.parse_args().runs
    for name, body in BODIES.items():
        with closing(Machine(sandbox=True)) as machine:
            program = Program("java", (("Main.java", Blob.of((FRAME % body).encode())),), "Main.java")
            job = machine.build(program).executable.job(Limits(2, 256), b"20 22\n")
        argv = tuple(word for word in job.command.argv if "SharedArchiveFile" not in word)
        plain = replace(job, command=replace(job.command, argv=argv, quick_start=()))
        pairs = [(cpu_seconds(plain), cpu_seconds(job)) for _ in range(runs)]
        before, after = (statistics.median(times) * 1000 for times in zip(*pairs, strict=True))
        print(f"{name:<20}{before:4.0f} ms of CPU plain, {after:4.0f} ms as judged: {after / before:.2f} (target: 0.5)")


if __name__ == "__main__":
    main()
