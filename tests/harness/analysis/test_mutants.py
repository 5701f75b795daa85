from harness.analysis.mutants import mutants_of
from harness.programs.program import Program
from harness.support.blob import Blob

C = """#include <stdio.h>
int seen[16];
int main(void) {
    int n = 0; // a < b
    for (int i = 0; i < 8; i++)
        if (scanf("%d < 3", &seen[i])) n += seen[i];
    return n;
}
"""
PYTHON = '''"""a < b"""
total = 0
for word in input().split():
    if word != "é + 1": total += min(len(word), 2.5)
print(total)
'''


def changed_lines(language, source):
    program = Program(language, (("a", Blob.of(source.encode())),), "a")
    original = source.splitlines()
    changes = [set(mutant.program.source.splitlines()) - set(original) for mutant in mutants_of(program)]
    assert all(len(change) == 1 for change in changes)
    return {change.pop().strip() for change in changes}


def test_c_operators_constants_sizes_and_statements():
    lines = changed_lines("c", C)
    assert lines >= {
        "for (int i = 0; i <= 8; i++)",
        "for (int i = 1; i < 8; i++)",
        "int seen[15];",
        "int seen[8];",
        "short seen[16];",
        'if (scanf("%d < 3", &seen[i])) n = seen[i];',
        'if (scanf("%d < 3", &seen[i])) ;',
        ";",
    }
    assert not [line for line in lines if "#include" in line or "|seen" in line]
    assert all('"%d < 3"' in line for line in lines if "scanf" in line)
    assert all(line.endswith("// a < b") for line in lines if "//" in line)


def test_python_operators_constants_and_statements():
    lines = changed_lines("python", PYTHON)
    assert lines >= {
        "total = 1",
        'if word == "é + 1": total += min(len(word), 2.5)',
        'if word != "é + 1": total += max(len(word), 2.5)',
        'if word != "é + 1": pass',
    }
    assert all('"é + 1"' in line for line in lines if line.startswith("if"))
    assert not [line for line in lines if '"""' in line]
