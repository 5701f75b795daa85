"""What every language promises: a deep stack, memory up to the limit and no further, and ONLINE_JUDGE."""

import pytest

from harness.programs.languages import LANGUAGES, SELF_TEST_ANSWER, SELF_TEST_INPUT, language_of
from harness.running.facts import Limits
from tests.harness.programs.helpers import LIMITS, output, program_of, run, slow, tools_of

# Each reads "DEPTH MIB", recurses that deep, fills that much memory, and prints both.
WORKERS = {
    "a.c": r"""
#include <stdio.h>
#include <stdlib.h>
#ifdef ONLINE_JUDGE
int down(int n) { volatile int one = 1; return n ? down(n - 1) + one : 0; }
#endif
int main() {
    int depth; long mib; scanf("%d %ld", &depth, &mib);
    volatile char *block = malloc(mib << 20);
    for (long i = 0; i < mib << 20; i += 4096) block[i] = 1;
    printf("%d %ld\n", down(depth), mib);
}""",
    "a.cpp": r"""
#include <cstdio>
#include <thread>
#include <vector>
#ifdef ONLINE_JUDGE
int down(int n) { volatile int one = 1; return n ? down(n - 1) + one : 0; }
#endif
int main() {
    int depth; long mib; scanf("%d %ld", &depth, &mib);
    std::vector<char> block(mib << 20, 1);
    std::thread([&] { printf("%d %zu\n", down(depth), block.size() >> 20); }).join();
}""",
    "Main.java": """
public class Main {
    static int down(int n) { return n == 0 ? 0 : down(n - 1) + 1; }
    public static void main(String[] args) throws Exception {
        var in = new java.util.Scanner(java.nio.file.Files.newBufferedReader(java.nio.file.Path.of("/dev/stdin")));
        int depth = in.nextInt(), mib = in.nextInt();
        if (System.getProperty("ONLINE_JUDGE") == null) return;
        new java.security.SecureRandom().nextInt();
        int reached = down(depth);
        new Thread(() -> {
            byte[] block = new byte[mib << 20];
            java.util.Arrays.fill(block, (byte) 1);
            System.out.println(String.format("%d %d", reached, block.length >> 20));
        }).start();
    }
}""",
    "a.py": """
import os
def down(n):
    return down(n - 1) + 1 if n else 0
depth, mib = map(int, input().split())
block = b"x" * (mib << 20)
if __name__ == "__main__" and "ONLINE_JUDGE" in os.environ:
    print(down(depth), len(block) >> 20)
exit()
print("not reached")""",
    "a.rs": """
use std::hint::black_box;
#[cfg(ONLINE_JUDGE)]
fn down(n: usize) -> usize { if n == 0 { 0 } else { black_box(down(n - 1)) + 1 } }
fn main() {
    let line = std::io::stdin().lines().next().unwrap().unwrap();
    let numbers: Vec<usize> = line.split(' ').map(|word| word.parse().unwrap()).collect();
    let block = black_box(vec![1u8; numbers[1] << 20]);
    std::thread::spawn(move || println!("{} {}", down(numbers[0]), block.len() >> 20)).join().unwrap();
}""",
    "a.go": """
package main
import ("bytes"; "fmt"; "os")
func down(n int) int { if n == 0 { return 0 }; return down(n-1) + 1 }
func main() {
    var depth, mib int
    fmt.Scan(&depth, &mib)
    block := bytes.Repeat([]byte{1}, mib<<20)
    if os.Getenv("ONLINE_JUDGE") != "" { fmt.Println(down(depth), len(block)>>20) }
}""",
    "a.js": """
const down = (n) => (n ? down(n - 1) + 1 : 0);
require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
    const [depth, mib] = line.split(" ").map(Number);
    const blocks = Array.from({ length: mib }, () => new Array(1 << 17).fill(0.5));
    if (process.env.ONLINE_JUDGE) console.log(down(depth) + " " + blocks.length);
});""",
}


@pytest.fixture(params=slow(WORKERS, "a.cpp"))
def worker(request, needs):
    needs(*tools_of(language_of(request.param)))
    return program_of({request.param: WORKERS[request.param]})


@pytest.mark.verify  # The test of `harness doctor` runs them too.
@pytest.mark.parametrize("language", LANGUAGES)
def test_the_self_test_passes(machine, needs, language):
    needs(*tools_of(language))
    _, facts = run(machine, LANGUAGES[language].self_test_program(), SELF_TEST_INPUT.decode())
    assert facts.stdout == SELF_TEST_ANSWER


def test_recursion_goes_deep(machine, worker):
    assert output(machine, worker, "200000 1\n") == "200000 1"


def test_nearly_the_whole_limit_can_be_used(machine, worker):
    assert output(machine, worker, "1 120\n") == "1 120"


def test_touching_too_much_memory_is_mle(machine, worker):
    assert run(machine, worker, "1 300\n")[0] == "MLE"


@pytest.mark.verify
@pytest.mark.parametrize("memory", [16, 64, 2048, 8192])
def test_runtimes_start_under_any_sensible_limit(machine, worker, memory):
    assert output(machine, worker, "1000 4\n", limits=Limits(10, memory)) == "1000 4"


def test_a_language_adds_its_factor_and_allowance(machine):
    job = machine.build(LANGUAGES["python"].self_test_program()).executable.job(LIMITS, args=["-x", "{heap}"])
    assert job.limits == Limits(time_seconds=30, memory_mib=160)
    assert job.command.argv[-2:] == ("-x", "{heap}")


@pytest.mark.parametrize(
    ("name", "language"), [("A.CPP", "cpp"), ("a b.Java", "java"), ("x.c++", "cpp"), ("cpp", None), ("a.h", None)]
)
def test_extensions_are_known_in_either_case(name, language):
    assert language_of(name) == language
