"""The folders under data/ that test a package's validators, such as invalid_input/. No submission runs on them."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from harness.errors import HarnessError
from harness.formats.kattis.data import inherit
from harness.formats.kattis.metadata import Metadata
from harness.formats.kattis.programs import Validators
from harness.formats.kattis.schema import CaseFile, GroupFile
from harness.formats.stored import MAX_CASE_BYTES
from harness.formats.tree import Tree
from harness.model.problem import Rules, ToolTest
from harness.support.blob import Blob
from harness.support.files import read_limited

# With the names that BAPCtools once used.
_INVALID_INPUTS = ("invalid_input", "invalid_inputs", "bad")
_OUTPUTS = {"invalid_output": False, "invalid_outputs": False, "valid_output": True, "valid_outputs": True}


def read_tool_tests(tree: Tree, metadata: Metadata, validators: Validators, rules: Rules) -> tuple[ToolTest, ...]:
    """Returns the tests. `rules` have none of the arguments that the package's cases share."""
    tests: list[ToolTest] = []
    for name in (*_INVALID_INPUTS, *(_OUTPUTS if rules.mode.has_output else ())):
        try:
            folder = tree.find(f"data/{name}")
            for input in tree.files_below(folder) if folder and folder.is_dir() else ():
                if input.suffix == ".in":
                    tests += _tests_at(tree, metadata, validators, rules, name, input)
        except HarnessError as error:  # No verdict depends on them.
            tree.warn(tree.root / "data" / name, f"not all of it is checked: {error}")
    return tuple(tests)


def _tests_at(
    tree: Tree, metadata: Metadata, validators: Validators, rules: Rules, kind: str, input: Path
) -> Iterator[ToolTest]:
    settings = _settings_of(tree, input)
    answer, output = (tree.find(tree.name_of(input.with_suffix(ending))) for ending in (".ans", ".out"))
    if kind in _INVALID_INPUTS:
        # With an answer beside it, the fault may lie in that.
        if not answer and validators.input:
            yield ToolTest(str(input), replace(rules, validators=validators.for_input(settings)), _exactly(input))
    elif answer and output:
        args = (*metadata.file.validator_flags, *validators.output_args(settings))
        yield ToolTest(str(output), rules, _exactly(input), (_exactly(answer), _exactly(output)), args, _OUTPUTS[kind])


def _settings_of(tree: Tree, input: Path) -> GroupFile:
    settings, path = GroupFile(), input.relative_to(tree.root)
    for folder in reversed(path.parents[:-1]):
        file = tree.find(f"{folder}/test_group.yaml", f"{folder}/testdata.yaml")
        settings = inherit(settings, tree.yaml(file) if file else None)
    own = tree.find(str(path.with_suffix(".yaml")))
    return inherit(settings, tree.yaml(own), CaseFile) if own else settings


def _exactly(path: Path) -> Blob:
    """Returns a file untidied, since a stray carriage return may be the very fault that it tests."""
    return Blob.of(read_limited(path, MAX_CASE_BYTES), path.absolute())
