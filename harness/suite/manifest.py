"""manifest.json: what `generate` wrote, and how its groups are scored."""

import json
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from harness.errors import InputError
from harness.formats.schema import FormatVersion, Points
from harness.model.problem import Aggregate, CheckerScores, GroupRules
from harness.model.suite import Suite
from harness.support.files import MIB, read_limited
from harness.support.text import unwrap

MANIFEST = "manifest.json"
_MAX_BYTES = 64 * MIB


class ListedCase(BaseModel):
    name: str
    family: str | None = None
    seed: int | None = None
    answered_by: str = "file"
    input_sha256: str
    answer_sha256: str
    checker_args: tuple[str, ...] = ()


class ListedGroup(BaseModel):
    name: str
    points: Points
    aggregate: Aggregate
    visibility: Literal["public", "secret"]
    sample: bool = False
    requires: tuple[str, ...] = ()
    stop_at_failure: bool = False
    checker_scores: CheckerScores = "optional"
    cases: list[ListedCase]

    @property
    def rules(self) -> GroupRules:
        public = self.visibility == "public"
        scoring = (self.requires, self.stop_at_failure, self.checker_scores)
        return GroupRules(self.name, self.points, self.aggregate, public, self.sample, *scoring)


class Manifest(BaseModel):
    format: FormatVersion
    problem: str
    seed: int | None
    suite_hash: str
    groups: list[ListedGroup]

    @property
    def hashes(self) -> dict[str, str]:
        """By each file's path in the folder."""
        return {
            f"{case.name}.{extension}": digest
            for group in self.groups
            for case in group.cases
            for extension, digest in (("in", case.input_sha256), ("ans", case.answer_sha256))
        }


def manifest_of(problem: str, suite: Suite) -> Manifest:
    groups = [
        ListedGroup(
            name=group.rules.name,
            points=group.rules.points,
            aggregate=group.rules.aggregate,
            visibility="public" if group.rules.public else "secret",
            sample=group.rules.sample,
            requires=group.rules.requires,
            stop_at_failure=group.rules.stop_at_failure,
            checker_scores=group.rules.checker_scores,
            cases=[
                ListedCase(
                    name=case.name,
                    family=case.family,
                    seed=case.seed,
                    answered_by=case.answered_by,
                    input_sha256=case.input.digest,
                    answer_sha256=case.answer.digest,
                    checker_args=case.checker_args,
                )
                for case in group.cases
            ],
        )
        for group in suite.groups
    ]
    return Manifest(format=1, problem=problem, seed=suite.seed, suite_hash=suite.digest, groups=groups)


def read_manifest(folder: Path) -> Manifest | None:
    path = folder / MANIFEST
    if not path.exists():
        return None
    try:
        return Manifest.model_validate(json.loads(unwrap(read_limited(path, _MAX_BYTES)).data))
    except ValidationError as invalid:
        error = invalid.errors()[0]
        cause = ": ".join(filter(None, (".".join(map(str, error["loc"])), error["msg"].removeprefix("Value error, "))))
    except (ValueError, RecursionError) as malformed:
        cause = f"it is not JSON: {malformed}"
    raise InputError(f"{path} is not a manifest that `harness generate` wrote ({cause})")
