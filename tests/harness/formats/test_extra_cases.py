from pathlib import Path

import pytest

from harness.formats.adoption import how_to_adopt
from harness.formats.load import load_problem

DESCRIBED = "format: 1\ninput: |\n  n: 1..1000\n"
SETTINGS = {
    "default suite": DESCRIBED,
    "groups": DESCRIBED + "groups:\n  - {name: small, points: 30, where: n < 9}\n  - {name: all, points: 10}\n",
    "cases only": "format: 1\n",
    "variant": "format: 1\nextends: flip\n",
}


@pytest.fixture
def problem(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("p/solutions/accepted/a.py", "print(input())")
    write("p/cases/1.in", "1\n")
    return Path("p")


def advice_for(write, folder, spec="p"):
    write(f"{folder}/found.in", f"{len(folder)}\n")
    return how_to_adopt(spec, Path(folder), Path(folder, "found.in"))


@pytest.mark.parametrize("settings", SETTINGS.values(), ids=SETTINGS)
@pytest.mark.parametrize("name", ["more", "new: cases, #2", "007"])
def test_the_printed_line_adds_the_cases_and_keeps_the_rest(problem, write, settings, name):
    write("p/problem.yaml", settings)
    before = load_problem("p").groups
    write("p/problem.yaml", settings + advice_for(write, f"p/{name}").splitlines()[-1])
    *kept, extra = groups = load_problem("p").groups
    assert [(g.rules.name, g.stored, g.styled) for g in kept] == [(g.rules.name, g.stored, g.styled) for g in before]
    assert [case.name for case in extra.stored] == ["found"]
    assert extra.rules.points > 0
    assert sum(g.rules.points for g in groups) == pytest.approx(sum(g.rules.points for g in before))
    assert "already" in advice_for(write, f"p/{name}")


def test_a_second_folder_joins_the_first(problem, write):
    write("p/problem.yaml", DESCRIBED + "extra_cases: cases\n")
    assert advice_for(write, "p/more").endswith("problem.yaml to:\nextra_cases: [cases, more]")


def test_a_folder_outside_must_be_moved_in(problem, write):
    write("p/problem.yaml", DESCRIBED)
    assert "move more to p/more and add this line" in advice_for(write, "more")


def test_a_built_in_problem_gets_a_variant(problem, write):
    write("mine/problem.yaml", advice_for(write, "mine/more", "flip").partition("\n")[2])
    assert load_problem("./mine").groups[-1].rules.name == "extra"
