"""A DMOJ problem as a whole: its limits, and which of its keys can be honoured."""

from dataclasses import replace
from pathlib import Path

from harness.formats.archive import unpack
from harness.formats.dmoj.batches import Batch, plan_groups, read_batches
from harness.formats.dmoj.checkers import with_judging
from harness.formats.dmoj.schema import InitFile
from harness.formats.listed import Listing, settings_if_any
from harness.formats.native import DEFAULT_LIMITS
from harness.formats.tree import Tree
from harness.formats.yaml_file import MAX_BYTES
from harness.model.problem import Problem, Rules, Statement
from harness.running.facts import Limits
from harness.support.blob import Blob
from harness.support.files import MIB, read_limited
from harness.support.text import unwrap

INIT = "init.yml"
_CASE_KEYS = {"in", "out", "points", "batched", "generator_args", "generator_in"}
_HARMLESS = ("output_prefix_length", "wall_time_factor", "short_circuit", "hints")
_MOST_OUTPUT_MIB = 256


def recognises(folder: Path) -> bool:
    """Whether the folder has an init.yml that is DMOJ's, and not another tool's file of that name."""
    settings = settings_if_any(folder / INIT, r"^(test_cases|archive):")
    cases = settings.get("test_cases")
    if isinstance(cases, list):
        return bool(cases) and all(isinstance(case, dict) and (not case or _CASE_KEYS & case.keys()) for case in cases)
    return str(settings.get("archive")).lower().endswith(".zip") or bool(
        {"test_cases+", "test_cases++"} & set(settings)
    )


def read(folder: Path) -> Problem:
    tree, name = Tree(folder), folder.resolve().name
    listing = Listing(tree, tree.yaml(tree.find(INIT) or folder / INIT), [folder])
    settings = listing.file.parse(InitFile)
    if settings.signature_grader:
        raise listing.file.error(["signature_grader"], "grading by a function's signature is not supported")
    if settings.archive:
        listing.folders.append(unpack(listing.path(settings.archive, ["archive"])))
    batches = read_batches(listing, settings)
    listing.warn_of_unknown([settings, *(case.entry for batch in batches for case in batch.cases)], _HARMLESS)
    rules = Rules(name, _limits(listing, settings, batches))
    if settings.file_io:
        rules = replace(rules, input_file=settings.file_io.input, output_file=settings.file_io.output)
    rules, batches = with_judging(listing, settings, rules, batches)
    if settings.unbuffered and not rules.mode.runs_alone:
        listing.warn("`unbuffered` is not applied: a submission must flush its output")
    text = listing.find("statement.md")
    statement = Statement(Blob.of(unwrap(read_limited(text, 64 * MAX_BYTES)).data), "md") if text else None
    return Problem(
        name, name, rules, plan_groups(batches), statement=statement, warnings=tuple(dict.fromkeys(tree.warnings))
    )


def _limits(listing: Listing, settings: InitFile, batches: list[Batch]) -> Limits:
    outputs = {case.entry.output_limit_length for batch in batches for case in batch.cases}
    if len(outputs) > 1:
        listing.warn("the cases differ in `output_limit_length`; the largest applies to all")
    output = min(max(outputs) / MIB, _MOST_OUTPUT_MIB)
    if settings.site_limits:
        return Limits(settings.site_limits.time, settings.site_limits.memory, output)
    listing.warn(
        f"DMOJ keeps limits on its site, so {DEFAULT_LIMITS.time_seconds:g} s and {DEFAULT_LIMITS.memory_mib:g} MiB "
        "are assumed; give --time-limit and --memory-limit, or add `site_limits: {time: SECONDS, memory: MIB}`"
    )
    return replace(DEFAULT_LIMITS, output_mib=output)
