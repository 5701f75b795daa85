"""What every export says of a problem's credits, and of the judge's limits."""

import random
from dataclasses import replace

import pytest

from harness.export import sizes
from harness.export.checkers import comparing_checker
from harness.export.formats import FORMATS
from harness.formats.load import load_problem
from harness.judging.checker import check
from harness.judging.compare import compare
from harness.model.problem import Comparison, Credits
from harness.model.roles import Role
from tests.harness.export.helpers import CREDITS, contents, read_yaml


@pytest.mark.parametrize("format", FORMATS)
def test_credits_are_kept_or_handed_to_the_setter(twice, exported, format):
    path, notes = exported(twice(**CREDITS, source_url="https://example.org/1"), format)
    text = notes if format in ("luogu", "zip") else b"".join(contents(path).values()).decode(errors="replace")
    assert all(each in text for each in ("Ann One", "Tiny Cup", "cc by-sa", "Tiny Club", "https://example.org/1"))
    if format in ("kattis", "kattis-2025", "domjudge", "hydro", "kit"):
        back = load_problem(str(path))
        assert back.credits == Credits(("Ann One",), "cc by-sa", "Tiny Club", "https://example.org/1")
        assert back.origin == "Tiny Cup"


def test_credits_leave_the_suite_as_it_is(twice):
    assert twice(**CREDITS).suite.digest == twice().suite.digest


@pytest.mark.parametrize(
    ("given", "written", "owner", "note"),
    [
        ("CC-BY-SA 4.0", "cc by-sa", "Tiny Club", "CC-BY-SA 4.0 becomes cc by-sa"),
        ("MIT", None, "Tiny Club", "MIT becomes unknown"),
        ("public domain", "public domain", None, "Tiny Club is left out"),
    ],
)
def test_a_package_gets_only_a_licence_that_its_format_allows(twice, exported, given, written, owner, note):
    path, notes = exported(twice(**CREDITS | {"license": given}), "kattis-2025")
    settings = read_yaml(path / "problem.yaml")
    assert (settings.get("license"), settings.get("rights_owner")) == (written, owner) and note in notes


@pytest.mark.parametrize(
    ("format", "words"),
    [
        ("hydro", ["490 s, is over Hydro's limit of 60", "an admin can raise: memoryMax", "limit.codelength"]),
        ("dmoj", ["DMOJ_PROBLEM_MAX_TIME_LIMIT", "2,000 MiB, is over DMOJ's limit of 1,024"]),
        ("domjudge", ["sourcesize_limit"]),
        ("kattis-2025", ["limits.code"]),
    ],
)
@pytest.mark.verify
def test_a_limit_that_is_passed_is_named(twice, exported, format, words):
    assert "limit of" not in exported(twice(), format)[1].replace("time limit of", "")
    source = twice(limits={"time": 70, "memory": 2000}, files={"solutions/accepted/long.py": "#" * 300_000})
    notes = exported(source, format, scoring=False)[1]
    assert all(each in notes for each in words)


def test_a_zip_is_measured_packed(twice, exported, monkeypatch):
    monkeypatch.setattr(sizes, "MIB", 1000)
    unchecked = {"tools": {"validate": None, "solve": None}}
    plain = exported(twice(files={"each/a.in": "1" * 150_000}, **unchecked), "luogu")[1]
    noise = exported(twice(files={"each/a.in": random.Random(1).randbytes(45_000).hex()}, **unchecked), "luogu")[1]
    assert "limit of 100" in plain and "limit of 50" not in plain
    assert "limit of 50" in noise and "limit of 100" not in noise


@pytest.mark.parametrize("mode", ["line-tokens", "lines", "exact"])
@pytest.mark.verify
def test_the_exported_checker_compares_by_lines_as_we_do(twice, executor, mode):
    comparison, draw = Comparison(mode=mode), random.Random(mode)
    rules = replace(twice().rules, tools={Role.CHECK: comparing_checker(comparison)})
    verdicts = []
    for _ in range(60):
        gaps = [draw.choice(["", " ", "\n"]), draw.choice([" ", "\n", "\n\n", "\n "]), "\n"]
        other = [draw.choice([gap, gap, gap, "", " ", " \n", "\n", "\r\n", "\n\n"]) for gap in gaps]
        answer, output = ("{}1{}a{}".format(*each).encode() for each in (gaps, other))
        verdicts.append(compare(answer, output, comparison).verdict)
        assert check(executor.machine, rules, b"", answer, output).verdict == verdicts[-1], (answer, output)
    assert set(verdicts) == {"AC", "WA"}


@pytest.mark.verify
def test_hydro_is_told_the_standard_that_a_checker_needs(twice, exported):
    source = "template <auto N> int n = N;\nint main() { return n<0>; }"
    path, _ = exported(
        twice(tools={"check": {"program": "c.cpp", "convention": "testlib"}}, files={"c.cpp": source}), "hydro"
    )
    assert read_yaml(path / "testdata/config.yaml")["checker"] == "checker.cc.cc17o2"
    assert load_problem(str(path)).rules.tools[Role.CHECK].language == "cpp"
    assert b'"ok"' in (path / "testdata/checker.cc.cc17o2").read_bytes()  # Hydro ignores the exit status.
