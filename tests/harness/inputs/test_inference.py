"""Descriptions inferred from samples accept them, have their structure, and leave room for new inputs."""

import random
from dataclasses import replace

import pytest

from harness.errors import InputError
from harness.formats.load import load_problem
from harness.inputs import description as language
from harness.inputs.description import read
from harness.inputs.generation import random_input
from harness.inputs.inference import infer, with_inferred_description
from harness.model.roles import Role
from tests.harness.inputs.shapes import SHAPES
from tests.seeds import seeds


def accepts(description, text):
    try:
        return read(description, text) is not None
    except language.InputError:
        return False


@pytest.mark.parametrize(
    ("sample", "allowed", "forbidden"),
    [
        ("5\n3 1 4 1 5\n", "7\n9 9 1 2 2 8 3\n", "2\n-1 4\n"),
        ("3\n-3 1 4\n", "2\n-9 0\n", "2\n1 2 3\n"),
        ("6\n3 1 5 6 2 4\n", "2\n2 1\n", "2\n2 2\n"),
        ("7 9\n1 3 4 9 12 20 31\n", "3 1\n2 2 40\n", "2 1\n5 4\n"),
        ("5\n1 2\n1 3\n3 4\n3 5\n", "3\n3 1\n2 3\n", "3\n1 2\n2 1\n"),
        ("5\n1 1 2 3\n", "3\n1 2\n", "3\n2 1\n"),
        ("4 4\n1 2 5\n2 3 1\n3 4 7\n1 3 20\n", "3 1\n3 1 19\n", "3 1\n4 1 2\n"),
        ("3 2\n0 1\n2 1\n", "2 1\n1 0\n", "2 1\n2 0\n"),
        ("2\n3\n1 2 3\n2\n-4 5\n", "3\n1\n7\n1\n0\n2\n1 1\n", "2\n1\n7\n"),
        ("3 4\n..#.\nS#..\n..#T\n", "1 3\nT#S\n", "1 3\nS#S\n"),
        ("2 3\n011\n110\n", "1 4\n0001\n", "1 4\n001\n"),
        ("bwbw\nwwww\nbbwb\nbwwb\n", "bbbb\n" * 4, "bbbb\n" * 3),
        ("3\n1 2 3\n4 5 6\n7 8 9\n", "2\n5 5\n1 9\n", "2\n5 5 5\n1 9 5\n"),
        ("5 4\n1 5 2 8 3\n2 1 3\n1 2 10\n2 2 5\n2 3 3\n", "2 2\n1 1\n1 1 9\n2 1 2\n", "2 1\n1 1\n2 2 1\n"),
        ("4\npush 3\npush 5\npop\ntop\n", "2\ntop\npush 9\n", "1\npop 3\n"),
        ("12\n40\n0\n7\n-999\n", "3\n-999\n", "3\n"),
        ("3\n1 2 3\n2\n5 6\n0\n", "1\n4\n0\n", "2\n4\n0\n"),
        ("4\n7.5 8.25 9 10\n", "1\n3.33\n", "1\n3.333\n"),
        ("3\n2 5 1\n0\n3 1 1 2\n", "1\n4 1 1 1 1\n", "1\n2 1\n"),
        ("3\n7\n3 8\n8 1 0\n", "2\n1\n2 3\n", "2\n1\n2\n"),
        ("4 3 2\n1 2 5\n1 3 9\n2 3 3\n1 2\n3 4\n", "2 1 1\n1 2 7\n2 1\n", "2 1 1\n7\n2 1\n"),
        ("5 3\n4 2 5 2 1\n1 2\n1 3\n3 4\n3 5\n2 3\n1 5 3\n2 3\n", "2 1\n1 1\n2 1\n2 2\n", "2 1\n1 1\n1 1\n2 2\n"),
        ("4 7\n1 0 1\n0 0 1\n0 2 3\n1 0 1\n1 1 2\n0 0 2\n1 1 3\n", "4 1\n0 1 3\n", "4 1\n2 1 3\n"),
        ("07:05:45PM\n", "11:00:00PM\n", "1100:00:PM\n"),
        ("the cat sat on the mat\n", "a cat\n", "a  cat\n"),
        ("2\r\n\r\n2 \r\n1\t2\r\n\r\n3\r\n4 5 1", "1\n\n1\n4\n", "1\n\n2\n4\n"),
    ],
)
def test_one_small_sample_gives_its_structure(sample, allowed, forbidden):
    draft = infer([sample])
    assert (accepts(draft, allowed), accepts(draft, forbidden)) == (True, False), draft.text


@pytest.mark.verify
@pytest.mark.parametrize("seed", seeds(2))
@pytest.mark.parametrize("name", ["trees", "graph", "queries", "permutation", "parents", "lists", "triangle"])
def test_what_a_draft_generates_is_legal_by_the_real_rules(name, seed):
    rng, shape = random.Random(seed), SHAPES[name]
    draft = infer(shape.make(rng, size) for size in [2] * 3 + [*range(3, 30, 2)])
    inputs = [random_input(draft, number, number / 20) for number in range(20)]
    assert [text for text in inputs if not shape.is_legal(text)] == [], draft.text


@pytest.mark.parametrize("seed", seeds(3))
def test_any_samples_get_a_draft_that_accepts_them_or_a_refusal(seed):
    rng = random.Random(seed)
    words = ["0", "1", "2", "2", "3", "-1", "-0", "007", "1.50", "a", "é", '"', "\\", "]^-", "/", "#", ";", "9" * 50]
    drafts = 0
    for _ in range(12):
        pool = rng.sample(words, rng.randint(1, 5))
        lines = (" ".join(rng.choices(pool, k=rng.randint(1, 3))) + "\n" for _ in range(99))
        texts = ["".join(next(lines) for _ in range(rng.randint(1, 5))) for _ in range(rng.randint(1, 3))]
        try:
            draft = infer(texts)
        except InputError:
            continue
        drafts += 1
        assert all(accepts(draft, text) for text in texts)
    assert drafts >= 11


def test_a_problem_without_a_description_gets_one(tmp_path):
    (tmp_path / "1.in").write_text("3\n5 1 7\n")
    (tmp_path / "1.ans").write_text("13\n")
    problem = with_inferred_description(load_problem(str(tmp_path)), ["1\n-40\n"])
    assert accepts(problem.rules.description, "2\n-33 8\n")
    assert Role.RANDOM_CASES in problem.rules.tools
    assert with_inferred_description(replace(problem, groups=())).rules is problem.rules


def test_describe_reads_inputs_and_not_answers(harness, tmp_path):
    for number, text in enumerate(["3\n5 1 7\n", "2\n9 9\n"]):
        (tmp_path / f"input{number}.txt").write_text(text)
        (tmp_path / f"output{number}.txt").write_text("YES\n")
    assert harness("describe", tmp_path).stdout == "n: 1..10\na[n]: 1..10\n"


@pytest.mark.parametrize(("content", "cause"), [(b"", "not empty"), (b"\x7fELF\x01\x02\0\0\x05\x06\x07", "not a text")])
def test_describe_refuses_what_is_no_input(harness, tmp_path, content, cause):
    (tmp_path / "1.in").write_bytes(content)
    assert cause in harness("describe", tmp_path / "1.in", status=2).stderr
