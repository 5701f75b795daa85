import pytest

from harness.model.verdict import ACCEPTED, decide
from harness.programs.languages import LANGUAGES, language_of
from harness.programs.program import Program
from harness.running.facts import Limits
from harness.support.blob import Blob

LIMITS = Limits(time_seconds=10, memory_mib=128)


def program_of(files, **options):
    """The first file is the entry."""
    entry = next(iter(files))
    blobs = tuple(sorted((name, Blob.of(text.encode())) for name, text in files.items()))
    return Program(language_of(entry) or "executable", blobs, entry, **options)


def slow(names, *left_to_verify):
    """Parameters, some of them costly repeats of a point that the others make."""
    assert set(left_to_verify) <= set(names)
    return [pytest.param(name, marks=[pytest.mark.verify] * (name in left_to_verify)) for name in names]


def tools_of(language):
    return LANGUAGES[language].tools[:1]


def run(machine, program, stdin="", limits=LIMITS, **options):
    """The verdict that the limits alone give, and the run."""
    built = machine.build(program)
    assert built.executable, built.messages
    job = built.executable.job(limits, stdin.encode(), **options)
    facts = machine.runner.run(job)
    return decide(facts, job.limits, lambda: ACCEPTED).verdict, facts


def output(machine, program, stdin="", **options):
    verdict, facts = run(machine, program, stdin, **options)
    assert verdict == "AC", facts
    return facts.stdout.decode().strip()
