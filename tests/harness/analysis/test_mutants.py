import re
import subprocess

import pytest

from harness.analysis.mutants import mutants_of
from harness.programs.program import Program
from harness.support.blob import Blob

C = """#include <stdio.h>
#define MOD 1000000007
int seen[16];
int main(void) {
    int n = 0; // a < b
    for (int i = 0; i < 8; i++)
        if (scanf("%d < 3", &seen[i])) n += seen[i];
    if (n == 1) { puts("one"); return 0; }
    printf("%lld", (long long)n * n % MOD);
    return 0;
}
"""
CPP = """#include <algorithm>
#include <climits>
#include <iostream>
#include <map>
#include <sstream>
#include <vector>
using ll = long long;
int main() {
    std::ios::sync_with_stdio(false);
    int n;
    std::cin >> n;
    std::vector<std::pair<int, ll>> items(n);
    std::map<int, std::vector<int>> unused;
    ll best = LLONG_MIN, sum = 0;
    for (auto &item : items) {
        std::cin >> item.second;
        sum += item.second;
        best = std::max(best, sum);
    }
    std::ostringstream line;
    line << best << ' ' << (1 << n);
    std::cout << line.str() << std::endl;
}
"""
JAVA = """import java.util.*;
public class Main {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int n = in.nextInt();
        long[] sums = new long[n + 1];
        List<List<Integer>> unused = new ArrayList<>();
        long best;
        best = Long.MIN_VALUE;
        int i = 0;
        while (true) {
            if (i == n) break;
            sums[i + 1] = sums[i] + in.nextLong();
            best = Math.max(best, sums[++i]);
        }
        System.out.println("best " + best);
    }
}
"""
PYTHON = '''"""a < b"""
total = float("inf")
for word in input().split():
    if word != "é + 1": total = min(len(word) % 7, total)
print("%d" % total)
'''


def mutants(language, source):
    program = Program(language, (("a", Blob.of(source.encode())),), "a")
    return {mutant.name: mutant.program.source for mutant in mutants_of(program)}


def changed_lines(language, source):
    lines = {line for text in mutants(language, source).values() for line in text.splitlines()}
    return {line.strip() for line in lines - set(source.splitlines())}


def test_c_mutants_model_real_faults():
    lines = changed_lines("c", C)
    assert lines >= {
        "for (int i = 0; i <= 8; i++)",
        "for (int i = 1; i < 8; i++)",
        "int seen[15];",
        "int seen[8];",
        "#define MOD 1000000008",
        'if (scanf("%d < 3", &seen[i])) n = seen[i];',
        'if (scanf("%d < 3", &seen[i])) ;',
        'if (0) { puts("one"); return 0; }',
        'if (n == 1) { puts("one"); ; }',
        'printf("%lld", n * n % MOD);',
        'printf("%lld", (long long)n * n);',
    }
    assert all('"%d < 3", &seen' in line for line in lines if "scanf" in line)
    assert all(line.endswith("// a < b") for line in lines if "//" in line)
    assert "return 1;" not in lines


def test_cpp_mutants_leave_templates_streams_and_includes_alone():
    lines = changed_lines("cpp", CPP)
    assert lines >= {
        "ll best = 0, sum = 0;",
        "best = std::min(best, sum);",
        "sum = (int)(sum + (item.second));",
        "using ll = int;",
        "line << best << ' ' << (1 >> n);",
    }
    assert not [line for line in lines if re.search("#include|std::(cin|cout|vector|ios)", line)]
    assert all(line.startswith("line << best << ' ' << (") for line in lines if line.startswith("line"))


def test_java_mutants_model_real_faults():
    lines = changed_lines("java", JAVA)
    assert lines >= {
        "long[] sums = new long[(n + 1) - 1];",
        "best = 0;",
        "best = Math.min(best, sums[++i]);",
        "sums[i + 1] = (int)(sums[i] + in.nextLong());",
        "sums[i + 1] = sums[i] + in.nextInt();",
    }
    assert not [line for line in lines if "List" in line or "println" in line]


def test_python_mutants_model_real_faults_and_all_compile():
    lines = changed_lines("python", PYTHON)
    assert lines >= {
        "total = 0",
        'if word == "é + 1": total = min(len(word) % 7, total)',
        'if word != "é + 1": total = max(len(word) % 7, total)',
        'if word != "é + 1": total = min(len(word), total)',
        'if word != "é + 1": pass',
    }
    assert not [line for line in lines if '"""' in line or line.startswith("print")]
    assert "4:33 `min` to `max`" in mutants("python", PYTHON)
    for text in mutants("python", PYTHON).values():
        compile(text, "mutant", "exec")


def test_a_source_that_is_deep_or_does_not_parse_is_no_error():
    assert "1:9 `+` to `-`" in mutants("python", "print(a + " + "(" * 2000 + "b" + ")" * 2000 + ")")
    assert all("<stdio.h>" in text for text in mutants("c", "#include <stdio.h>\nint main( { if (a < } }").values())


@pytest.mark.verify
def test_every_cpp_mutant_builds(needs):
    needs("g++")
    includes = "".join(re.findall("#include.*\n", CPP))
    bodies = [re.sub("#include.*", "", text) for text in mutants("cpp", CPP).values()]
    together = includes + "".join(f"namespace m{number} {{{body}}}\n" for number, body in enumerate(bodies))
    subprocess.run(["g++", "-w", "-fsyntax-only", "-x", "c++", "-"], input=together, text=True, check=True)


@pytest.mark.verify
def test_every_java_mutant_builds(needs, write, tmp_path):
    needs("java")
    for number, text in enumerate(mutants("java", JAVA).values()):
        write(f"m{number}/Main.java", f"package m{number};{text}")
    subprocess.run(["javac", "-d", tmp_path / "classes", *tmp_path.glob("m*/Main.java")], check=True)
