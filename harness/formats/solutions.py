"""A problem's labelled solutions, and the known faults that are edits of them."""

from collections.abc import Mapping
from pathlib import Path

from harness.errors import InputError
from harness.formats.folder import path_within
from harness.formats.schema import FaultSection, FaultsFile
from harness.formats.yaml_file import YamlFile, read_yaml
from harness.intake.read import read_program
from harness.model.problem import Expectation, Fault, Solution
from harness.model.verdict import Verdict
from harness.programs.program import Program
from harness.support.text import did_you_mean, excerpt, natural_order

LABELS = {
    "accepted": Verdict.AC,
    "wrong_answer": Verdict.WA,
    "time_limit_exceeded": Verdict.TLE,
    "memory_limit_exceeded": Verdict.MLE,
    "output_limit_exceeded": Verdict.OLE,
    "run_time_error": Verdict.RE,
    "compile_error": Verdict.CE,
}
_SPELLINGS = LABELS | {verdict.lower(): verdict for verdict in LABELS.values()} | {"runtime_error": Verdict.RE}


def read_solutions(folder: Path) -> tuple[list[Solution], list[str]]:
    """Accepted ones first, with a warning for each file that is left out."""
    solutions, warnings = [], []
    for label in _entries(folder) if folder.is_dir() else ():
        if not label.is_dir():
            warnings.append(f"{label} is left out: a solution lies in a folder such as solutions/accepted")
            continue
        verdict = _SPELLINGS.get(label.name.lower().replace("-", "_"))
        if verdict is None:
            raise InputError(f"{label} does not name a verdict; {did_you_mean(label.name, LABELS)}")
        expectation = Expectation(frozenset({Verdict.AC, verdict}), frozenset({verdict}))
        for path in _entries(label):
            try:
                if not path.resolve().is_relative_to(folder.parent.resolve()):
                    raise InputError(f"{path} is a link that leads out of the problem's folder")
                solutions.append(Solution(f"{label.name}/{path.name}", read_program(path)[0], expectation))
            except InputError as error:
                warnings.append(f"a solution is left out: {error}")
    return sorted(solutions, key=lambda solution: not solution.accepted), warnings


def read_faults(folder: Path, solutions: Mapping[str, Solution]) -> list[Fault]:
    if not (folder / "faults.yaml").exists():
        return []
    file = read_yaml(folder / "faults.yaml")
    catalogue = file.parse(FaultsFile)
    programs = {f"solutions/{name}": solution.program for name, solution in solutions.items()}
    default = catalogue.solution or next((f"solutions/{name}" for name in solutions if solutions[name].accepted), None)
    faults: dict[str, Fault] = {}
    for index, section in enumerate(catalogue.faults):
        if section.name in faults:
            raise file.error(("faults", index, "name"), f"{section.name} is the name of an earlier fault")
        base = section.solution or default
        if base is None:
            raise file.error(("faults", index), "needs a `solution` to edit")
        if base not in programs:
            location = ("faults", index, "solution") if section.solution else ("solution",)
            programs[base] = read_program(path_within(folder, file, location, base))[0]
        program = _edited(programs[base], section, file, index)
        faults[section.name] = Fault(
            section.name, section.hint, program, section.witness, section.sanitizer_only, section.likeness
        )
    return list(faults.values())


def _edited(program: Program, section: FaultSection, file: YamlFile, index: int) -> Program:
    source = program.source
    for number, edit in enumerate(section.edits):
        if (count := source.count(edit.find)) != 1:
            raise file.error(
                ("faults", index, "edits", number, "find"),
                f"{excerpt(edit.find, 60)!r} occurs {count} times in {program.entry}, and must occur once",
            )
        source = source.replace(edit.find, edit.replace)
    return program.with_source(source) if section.edits else program


def _entries(folder: Path) -> list[Path]:
    visible = (path for path in folder.iterdir() if not path.name.startswith((".", "__", "README")))
    return sorted(visible, key=lambda path: natural_order(path.name))
