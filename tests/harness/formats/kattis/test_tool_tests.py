"""The cases in invalid_input/, invalid_output/ and valid_output/, which `validate` tries on the validators."""

from tests.harness.formats.kattis.parts import CASE, MODERN

BELOW = (
    "import sys\ntext = sys.stdin.read()\nsys.exit(42 if text[-1] == '\\n' and int(text[0]) < int(sys.argv[1]) else 43)"
)
PACKAGE = MODERN | {
    "input_validators/below.py": BELOW,
    "data/test_group.yaml": "input_validator_args: [9]",
    "data/secret/test_group.yaml": "output_validator_args: [case_sensitive]",
    "data/invalid_input/no_newline.in": "1 2",
    "data/invalid_input/large.in": "5 2\n",
    "data/invalid_input/large.yaml": "input_validator_args: [5]",
    "invalid_output/wrong*": CASE,
    "data/invalid_output/wrong.out": "4\n",
    "valid_output/upper*": ("1 2\n", "three\n"),
    "data/valid_output/upper.out": "THREE\n",
}


def test_validators_are_tried_with_each_tests_own_arguments(package, harness):
    assert "5 of 5 cases valid" in harness("validate", package(PACKAGE), "-j", 1).stdout
    changes = {
        "data/invalid_input/large.yaml": "",
        "data/invalid_output/wrong.out": " 3",
        "data/valid_output/test_group.yaml": "output_validator_args: [case_sensitive]",
    }
    lines = harness("validate", package(changes), "-j", 1, status=1).stdout
    assert "large.in: should be invalid, but every input validator accepts it" in lines
    assert "wrong.out: should be WA, but is AC" in lines
    assert "upper.out: should be AC, but is WA" in lines


def test_a_faulty_test_does_not_stop_the_package(load):
    (warning,) = load(PACKAGE | {"data/invalid_input/large.yaml": "["}).warnings
    assert "data/invalid_input: not all of it is checked" in warning
