"""A Gradescope autograder. It carries the harness itself, which therefore judges there as it does here."""

import importlib.metadata
import json
import shlex

from harness.export.autograder.frozen import freeze
from harness.export.autograder.results import judge_error
from harness.export.package import Export, Package, resource
from harness.judging.calling import ProgramTool
from harness.programs.language_file import language_file
from harness.programs.languages import LANGUAGES
from harness.programs.python_packages import requirements_for
from harness.support.builtin import BUILTIN_PACKAGES, INSTALL_ROOT
from harness.support.folders import files_below

_CONTAINER_MIB = 768
_HARNESS_MIB = 200
_TIMEOUT_SECONDS = 600


def build(export: Export) -> Package:
    package = Package()
    package.add("run_autograder", resource("run_autograder"), executable=True)
    _add_setup(export, package)
    requirements = importlib.metadata.requires("judge-harness") or []
    if packages := export.rules.language_settings.python_packages:
        requirements += requirements_for(packages)
    package.add("requirements.txt", "".join(f"{line}\n" for line in requirements if "extra ==" not in line))
    unfinished = judge_error("Grading did not finish.")
    package.add("unfinished.json", json.dumps(unfinished, indent=2) + "\n")
    for path, content in freeze(export.problem, export.suite).items():
        package.add(path, content)
    _add_harness(package)
    package.note("There is no room for the statement, a validator or solutions; students get no counterexamples.")
    package.note(
        "Where programs cannot be confined on Gradescope, every submission gets a judge error. "
        "Try one with Test Autograder first."
    )
    _note_settings(export, package)
    return package


def _add_setup(export: Export, package: Package) -> None:
    """Adds setup.sh, which installs the accepted languages and those of the problem's own tools."""
    accepted = export.rules.language_settings.languages
    if not accepted:
        accepted = tuple(LANGUAGES.keys() - {"kotlin"} | {each.program.language for each in export.problem.solutions})
    graders = [tool for tree in export.rules.score_trees.values() for tool in tree.tools()]
    tools = [tool.language for tool in (*export.rules.tools.values(), *graders) if isinstance(tool, ProgramTool)]
    rows = [row for name, row in LANGUAGES.items() if name in ("c", *accepted, *tools) and row.tools]
    needed = ["bsdtar:libarchive-tools", *(f"{row.tools[0]}:{each}" for row in rows for each in row.apt_packages)]
    package.add("setup.sh", resource("setup.sh").replace("@COMPILERS@", shlex.join(needed)), executable=True)
    if own := language_file():
        package.add("languages.toml", own.read_bytes())
    for row in rows:
        if not row.apt_packages:
            package.note(f"languages.toml gives no `apt` for {row.title}, so add its installation to setup.sh.")
    if LANGUAGES["kotlin"] in rows:
        package.note("setup.sh installs Ubuntu's Kotlin, which is 1.3; for a later one, put its kotlinc on PATH there.")


def _add_harness(package: Package) -> None:
    for name in ("harness", *BUILTIN_PACKAGES):
        for path in files_below(INSTALL_ROOT / name):
            package.add(f"lib/{path.relative_to(INSTALL_ROOT).as_posix()}", path.read_bytes())


def _note_settings(export: Export, package: Package) -> None:
    points = sum(group.rules.points for group in export.suite.groups)
    package.note(
        f"Scores are out of {points:g}: set Autograder Points to that, or AUTOGRADER_POINTS in run_autograder."
    )
    limits = export.rules.limits
    if (memory := limits.memory_mib + _HARNESS_MIB) > _CONTAINER_MIB:
        package.note(f"Give the container at least {memory:g} MB; the default is {_CONTAINER_MIB}.")
    if (seconds := limits.time_seconds * len(export.suite.cases)) > _TIMEOUT_SECONDS:
        package.note(f"A slow submission may need {seconds / 60:.0f} minutes or more; the default timeout is 10.")
    if export.suite.seed == 0:
        package.note("Anyone who has this problem can generate the cases of seed 0; choose a secret one with --seed.")
