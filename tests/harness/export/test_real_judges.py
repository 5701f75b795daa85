"""The judges' own tools on the exports. docs/reference/export.md lists the Debian packages that they need."""

import re
import shutil
import subprocess
from dataclasses import replace

import pytest
import yaml

from benchmarks import peers
from harness.formats.new import template, write_draft
from tests.harness.export.helpers import CREDITS, with_checker, with_interactor

pytestmark = pytest.mark.verify

OWN_TOOLS = {kind: with_checker(kind) for kind in ("function", "plain-c", "testlib-cpp")} | {
    "interactive": with_interactor(),
    "tolerance": {"comparison": {"absolute_tolerance": 0.1}},
}


@pytest.fixture(params=["maze", "flip", "template", *OWN_TOOLS])
def source(request, load, twice, tmp_path):
    if request.param in OWN_TOOLS:
        return untimed(twice(**OWN_TOOLS[request.param], **CREDITS))
    if request.param == "template":
        draft = template()
        draft.files["problem.yaml"] = draft.files["problem.yaml"].replace(b"200000", b"200")  # For speed.
        write_draft(draft, tmp_path / "template")
        return untimed(load(tmp_path / "template"))
    export = untimed(load(request.param))
    if request.param == "maze":
        groups = tuple(replace(group, cases=group.cases[:3]) for group in export.suite.groups)  # For speed.
        export = replace(export, suite=replace(export.suite, groups=groups))
    return export


def untimed(export):
    """Takes time out of the verdicts, since these judges charge a program for a busy machine."""
    rules = replace(export.rules, limits=replace(export.rules.limits, time_seconds=30))
    solutions = tuple(each for each in export.problem.solutions if not each.name.startswith("time_limit_exceeded/"))
    return replace(export, problem=replace(export.problem, rules=rules, solutions=solutions))


def run(command, folder):
    done = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    assert done.returncode == 0, done.stdout
    return done.stdout


def test_verifyproblem(source, exported, needs, request):
    needs("pypy3", "lualatex", "dvisvgm", "tidy")
    path, _ = exported(source, "kattis", "package")
    # The small problems share one statement, and typesetting it takes most of the time.
    is_repeat = request.node.callspec.id in list(OWN_TOOLS)[1:]
    parts = ["-p", "config", "data", "graders", "submissions", "validators"] if is_repeat else []
    assert " 0 errors" in run([*peers.verifyproblem(), path, *parts], path)


def test_bapctools(source, exported, needs, monkeypatch, tmp_path):
    needs("pypy3")
    # It remembers where it has seen each uuid, and fails on a second copy of a problem.
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    path, notes = exported(source, "kattis-2025", "package", scoring=False)
    # Its generic checks expect a checker to forgive and forbid what the default validator does.
    parts = ["--input", "--answer"] if "check" in source.rules.tools else []
    if "interact" in source.rules.tools:
        assert "`bt validate` warns" in "".join(notes)
        parts = ["--input"]
    run([*peers.bapctools(), "validate", "--no-bar", *parts], path)
    assert "accepted/" in run([*peers.bapctools(), "run", "--no-bar"], path)


def dmoj_verdicts(source, path, language, text):
    tools = {"gcc11": "gcc", "g++17": "g++", "python3": "/usr/bin/python3"}
    runtime = {name: shutil.which(program) for name, program in tools.items()}
    settings = path.with_name("judge.yml")
    settings.write_text(yaml.safe_dump({"problem_storage_globs": [str(path)], "runtime": runtime}))
    path.with_name("submission").write_text(text)
    # DMOJ charges the time that a program waits for a core, so the real limit would fail on a busy machine.
    limits = ["-tl", "60", "-ml", str(int(source.rules.limits.memory_mib * 1024))]
    judge = [*peers.dmoj(), "-c", settings, "--no-ansi", "--skip-self-test", "-e", "C11,CPP17,PY3"]
    report = run([*judge, "--", "submit", path.name, language, path.with_name("submission"), *limits], path)
    verdicts = re.findall(r"Test case +\d+ (\S+)", report)
    assert len(verdicts) == len(source.suite.cases), report
    return set(verdicts)


def test_dmoj(source, exported):
    path, _ = exported(source, "dmoj", "package")
    judged = set()
    # Python only where there is nothing quicker.
    for solution in sorted(source.problem.solutions, key=lambda each: each.program.language == "python"):
        label = solution.name.partition("/")[0]
        language = {"c": "C11", "cpp": "CPP17", "python": "PY3"}.get(solution.program.language)
        if language and label in ("accepted", "wrong_answer") and label not in judged:
            verdicts = dmoj_verdicts(source, path, language, solution.program.source)
            assert verdicts - {"AC"} == (set() if solution.accepted else {"WA"} | (verdicts & {"--"})), solution.name
            judged.add(label)
    assert "accepted" in judged
    if "interact" not in source.rules.tools:
        assert dmoj_verdicts(source, path, "C11", "int main() { return 0; }") >= {"WA"}
