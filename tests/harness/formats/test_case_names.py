"""Folders of cases as teachers name them."""

import pytest

from harness.errors import InputError
from harness.formats.load import load_problem
from harness.formats.stored import read_stored_cases


@pytest.mark.parametrize(
    ("input", "output", "name"),
    [
        ("input{}.txt", "output{}.txt", "{}"),
        ("Input_{}.TXT", "expected_output_{}.txt", "{}"),
        ("test{}-in.txt", "test{}-out.txt", "test{}"),
        ("input/{}.txt", "output/{}.txt", "{}"),
        ("input/input{}.txt", "output/output{}.txt", "{}"),
        ("easy/in/{}", "easy/out/{}", "easy/{}"),
        ("t{}/input.txt", "t{}/output.txt", "t{}"),
        ("input/{}.in", "output/{}.out", "input/{}"),
    ],
)
def test_inputs_are_paired_with_their_outputs(write, tmp_path, input, output, name):
    for number in (10, 2):
        write(input.format(number), f"{number}\r\n")
        write(output.format(number), f"{number * 2}")
    write("instructions.txt", "Double it.")
    cases = read_stored_cases(tmp_path, free_spacing=False, warnings=(warnings := []))
    found = [(case.name, case.input.text(), case.answer.text()) for case in cases]
    assert found == [(name.format(2), "2\n", "4\n"), (name.format(10), "10\n", "20\n")]
    assert not warnings


def test_beside_ordinary_cases_such_files_are_left_out_with_a_warning(write, tmp_path):
    for name in ("1.in", "1.ans", "input2.txt", "output2.txt"):
        write(name, "1\n")
    cases = read_stored_cases(tmp_path, free_spacing=False, warnings=(warnings := []))
    assert [case.name for case in cases] == ["1"]
    assert "input2.txt is left out" in warnings[0]


def test_an_input_without_its_output_is_named(write, tmp_path):
    for name in ("input1.txt", "output1.txt", "input2.txt"):
        write(name, "1\n")
    with pytest.raises(InputError, match=r"input2\.txt has no"):
        load_problem(str(tmp_path))
