"""Infers a draft of the input description from sample inputs."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from harness.errors import InputError
from harness.inputs import description as language
from harness.inputs.derived import with_description
from harness.inputs.description import Description, DescriptionError, parse, reader
from harness.inputs.inference.draft import Draft
from harness.inputs.inference.layout import Layout, Reading, Sample, lay_out
from harness.inputs.inference.search import ranked_layouts
from harness.model.problem import Problem
from harness.support.text import as_bytes, as_text, tidy_case

__all__ = ["infer", "stored_inputs", "with_inferred_description"]

_SEARCHED, _MOST_SEARCHES, _MOST_DRAFTS = 8, 6, 4


def infer(texts: Iterable[str]) -> Description:
    """Returns a description that accepts every input, once its blanks are tidied. Its `text` is the draft to show.

    Raises InputError if there is none to be found.
    """
    samples = sorted(map(_sample, dict.fromkeys(texts)), key=lambda sample: sum(sample.widths))
    if not any(sample.lines for sample in samples):
        raise InputError("no input description can be inferred: there is no input that is not empty")
    for layout, reading, tidy in _readings(samples):
        for loose in (False, True):
            try:
                description = replace(parse(Draft(layout, reading, loose).text()), tidied=True)
                read = reader(description)
                for sample in tidy:
                    read("".join(line + "\n" for line in sample.lines))
            except (DescriptionError, language.InputError):
                continue
            return description
    raise InputError(
        "no input description that accepts all these inputs could be inferred. "
        "Check that they are text and belong to one problem, or write the description by hand"
    )


def stored_inputs(problem: Problem) -> list[str]:
    """Returns the inputs of a problem's stored cases."""
    return [as_text(case.input.read()) for group in problem.groups for case in group.stored]


def with_inferred_description(problem: Problem, more_inputs: Iterable[str] = ()) -> Problem:
    """Returns the problem with a description inferred from its stored cases and `more_inputs`, unless it has one.

    Its own validators and tools stay. Show the user `rules.description.text`, since a draft may allow what the
    statement forbids. Raises InputError if nothing can be inferred.
    """
    if problem.rules.description is not None:
        return problem
    if any(case.checker_args for group in problem.groups for case in group.stored):
        raise InputError("the cases differ in their checker's arguments, so nothing says how to judge a new input")
    if any(case.args for group in problem.groups for case in group.stored):
        raise InputError("the cases have command-line arguments, so nothing says how to run a new input")
    if any(case.files for group in problem.groups for case in group.stored):
        raise InputError("the cases have data files of their own, which a new input would lack")
    return replace(problem, rules=with_description(problem.rules, infer([*stored_inputs(problem), *more_inputs])))


def _sample(text: str) -> Sample:
    """Empty lines between others are kept, since a program that reads by lines may need them."""
    text = as_text(tidy_case(as_bytes(text), keep_spacing=True).data).strip()
    lines = text.split("\n") if text else []
    if any(odd in text for odd in ("  ", " \n", "\n ", "\t", "\xa0", "\u3000")):
        lines = [" ".join(line.split()) for line in lines]
    return Sample(lines)


def _readings(samples: list[Sample]) -> Iterator[tuple[Layout, Reading, list[Sample]]]:
    """Yields the most likely layouts that fit every sample, with or without its empty lines."""
    versions = [samples]
    if any("" in sample.lines for sample in samples):
        versions.append([Sample(list(filter(None, sample.lines))) for sample in samples])
    # A line of its own for each empty one costs more, but is preferred.
    found = [
        (cost + 4 * number, layout, version)
        for number, version in enumerate(versions)
        for cost, layout in _searched(version)
    ]
    drafts = 0
    for _, layout, version in sorted(found, key=lambda one: one[0]):
        if drafts < _MOST_DRAFTS and isinstance(reading := lay_out(layout, version), Reading):
            drafts += 1
            yield layout, reading, version


def _searched(samples: Sequence[Sample]) -> list[tuple[float, Layout]]:
    """Searches on a few small samples, adding any other that the best layout does not fit."""
    filled = [sample for sample in samples if sample.lines]
    small = [sample for sample in filled if len(sample.lines) <= 2000] or filled[:2]
    chosen = small[:: -max(1, len(small) // _SEARCHED)][:_SEARCHED]
    for _ in range(_MOST_SEARCHES):
        ranked = ranked_layouts(chosen)
        if not ranked or not isinstance(misfit := lay_out(ranked[0][1], samples), Sample) or misfit in chosen:
            break
        chosen.append(misfit)
    return ranked
