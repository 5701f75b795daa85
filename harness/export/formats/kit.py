"""A students' kit: a problem in our own format with only the statement and the public cases."""

from dataclasses import asdict
from itertools import islice
from typing import Any

from harness.export.checkers import comparison_of, own_checker, refuse_checker_scores, with_shared_args
from harness.export.credits import credit_keys
from harness.export.package import Export, Package, UnfitError, named_cases, plain_name
from harness.formats.stored import DATA_FOLDER
from harness.inputs.generation import random_input
from harness.judging.calling import ProgramTool, UserFunction
from harness.judging.tools import Tools
from harness.model.problem import Comparison, Rules, Tool
from harness.model.roles import Role
from harness.model.suite import Case
from harness.programs.languages import LANGUAGES, SCRIPTS
from harness.support.blob import Blob
from harness.support.text import as_bytes

_EXAMPLES = 3
_README = """\
# {title}

To check your work, install judge-harness and run this in the folder that holds this file:

    harness grade . YOUR_FILE

These are only the public cases. Your mark may rest on others too.
"""


def build(export: Export) -> Package:
    public = [(group.rules.name, group.cases) for group in export.suite.groups if group.rules.public]
    refuse_checker_scores(export)
    package, rules = Package(), export.rules
    if not public:
        if not (examples := _examples(export)):
            raise UnfitError("none of its cases is public; put some in samples/, or give a group `visibility: public`")
        package.note(
            "No case is public, so the kit has new examples that are not in the suite. samples/ replaces them."
        )
        public = [("examples", examples)]
    groups: list[dict[str, str]] = []
    for number, (title, cases) in enumerate(public, 1):
        name = plain_name(title) or "cases"
        name += f"-{number}" * any(name == other["name"] for other in groups)
        groups.append({"name": name, "files": f"cases/{name}", "visibility": "public", "aggregate": "sum"})
        for stem, case in named_cases(cases):
            package.add_case(f"cases/{name}/{stem}", case, ".ans")
            for path, content in case.files:
                package.add(f"cases/{name}/{stem}{DATA_FOLDER}/{path}", content)
    package.case_count = sum(len(cases) for _, cases in public)
    if statement := export.statement:
        package.add(f"statement.{statement.format}", statement.content)
    else:
        package.note("The problem has no statement.md, so the kit has no statement.")
    limits = rules.limits
    files = {key: name for key, name in (("input", rules.input_file), ("output", rules.output_file)) if name}
    settings = {
        "format": 1,
        "title": export.problem.title,
        **credit_keys(export.problem),
        "statement": statement and f"statement.{statement.format}",
        "limits": {"time": limits.time_seconds, "memory": limits.memory_mib, "output": limits.output_mib},
        "files": files or None,
        "function": rules.function,
        **_language_settings(rules),
        **_checking(export, package),
        "groups": groups,
    }
    package.add_yaml("problem.yaml", settings)
    package.add("README.md", _README.format(title=export.problem.title))
    _add_includes(rules, package)
    return package


def _examples(export: Export) -> tuple[Case, ...]:
    """Returns a few small cases drawn from the input description, none of which is a case of the suite."""
    rules, tools = export.rules, Tools(export.rules, export.machine)
    has_own_files = any(case.files for case in export.suite.cases)
    if not rules.description or not tools.has(Role.SOLVE) or has_own_files:
        return ()
    secret = {case.input.digest for case in export.suite.cases}
    drawn = dict.fromkeys(random_input(rules.description, seed, 0.1 + seed / 200) for seed in range(40))
    unseen = (text for text in drawn if Blob.of(text.encode()).digest not in secret)
    texts = list(islice((text for text in unseen if not tools.rejection(text)), _EXAMPLES))
    return tuple(
        Case("examples/example", Blob.of(as_bytes(text)), Blob.of(as_bytes(answer)))
        for text, answer in zip(texts, tools.solve_each(texts), strict=True)
    )


def _language_settings(rules: Rules) -> dict[str, Any]:
    given: dict[str, Any] = {
        key: list(value) if isinstance(value, tuple) else value
        for key, value in asdict(rules.language_settings).items()
    }
    given["flags"] = {language: list(flags) for language, flags in rules.language_settings.flags.items()}
    return {key: value or None for key, value in given.items()}


def _checking(export: Export, package: Package) -> dict[str, Any]:
    """Returns the settings by which an output is judged, and adds the files of any checker or interactor."""
    found = own_checker(export.rules)
    comparison, usual = asdict(export.rules.comparison if found else comparison_of(export)), asdict(Comparison())
    settings: dict[str, Any] = {
        "comparison": {key: value for key, value in comparison.items() if value != usual[key]} or None
    }
    if found:
        role, tool = found[0].value, with_shared_args(export, *found)
        package.note(f"The kit holds {tool.name}, without which it cannot judge. See that it gives no solution away.")
        settings |= {"parameters": dict(export.rules.parameters) or None, "tools": {role: _tool(role, tool, package)}}
        settings["tool_files"] = [path for path, _ in tool.files] if isinstance(tool, UserFunction) else None
    return settings


def _tool(role: str, tool: Tool, package: Package) -> Any:
    if tool.language == SCRIPTS:
        raise UnfitError("its checker has build or run scripts, which only a Kattis package or gradescope can hold")
    if isinstance(tool, ProgramTool):
        files = dict(tool.program.files) | dict(tool.program.data)
        for path, content in files.items():
            package.add(f"{role}/{path}", content, executable=tool.program.language == "executable")
        place = role if len(files) > 1 else f"{role}/{tool.program.entry}"
        return {"program": place, "convention": tool.convention, "args": list(tool.args)}
    for path, content in tool.sources:
        if path in package.files or path in ("problem.yaml", "README.md") or path.startswith(("solutions/", "cases/")):
            raise UnfitError(f"the checker {tool.name} uses {path}, which students must not get")
        package.add(path, content)
    return tool.name


def _add_includes(rules: Rules, package: Package) -> None:
    by_language = [set(rules.includes.get(language, ())) for language in LANGUAGES]
    shared = set.intersection(*by_language)
    for folder, files in (("default", shared), *zip(LANGUAGES, (own - shared for own in by_language), strict=True)):
        for path, content in sorted(files):
            package.add(f"include/{folder}/{path}", content)
    if rules.includes:
        package.note("The kit holds the problem's include/ files, which students can therefore read.")
