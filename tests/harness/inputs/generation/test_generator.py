"""Whatever is generated, mutated or enumerated from a description is legal, varied and repeatable."""

import hashlib
import itertools
import os
import subprocess
import sys
from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import find, settings

from harness.inputs.bounds import bounds_reached
from harness.inputs.constants import constants_of
from harness.inputs.description import DescriptionError, InputError, parse, read, restrict, write
from harness.inputs.generation import (
    enumerate_inputs,
    mutate,
    parts,
    random_cases,
    random_input,
    space,
    strategy,
    styled_input,
)
from harness.inputs.generation.catalogue import Catalogue
from harness.inputs.generation.enumeration import listing, whole_space
from harness.inputs.generation.generator import Generator, generator_for
from harness.programs.program import Program
from harness.support.blob import Blob
from tests.harness.inputs.generation.descriptions import DESCRIPTIONS
from tests.harness.inputs.generation.invented import invented
from tests.harness.inputs.generation.validators import VALIDATORS, validate

RARE = {"right-angle"}
"""Met by retries alone, so a style may find nothing."""


def everything(texts):
    return [True] * len(texts)


def small(text):
    """Returns the description with its large bounds cut down."""
    return parse(text.replace("2e5", "60").replace("1e5", "30").replace("1e4", "20").replace("10000", "9"))


class Unread(Generator):
    """Gives what was drawn, without the reading that would otherwise hide an illegal input."""

    def legal_text(self, values):
        return write(self.description, values)


@pytest.mark.parametrize("name", DESCRIPTIONS)
def test_drawn_and_mutated_inputs_are_legal(name):
    description = parse(DESCRIPTIONS[name])
    generator = Unread(description)
    texts = [generator.random(seed, size) for seed, size in enumerate((0, 0, 0.05, 0.1, 0.1, 0.2, 0.25))]
    for text in (*texts, mutate(description, texts[2], 0), mutate(description, texts[3], 1)):
        read(description, text)
    assert name in RARE or len(set(texts)) > 2


@pytest.mark.verify
@pytest.mark.parametrize("name", sorted(set(DESCRIPTIONS) - RARE))
def test_most_styles_are_met_at_scale(name):
    description = parse(DESCRIPTIONS[name])
    generator = Unread(description)
    styles = [replace(style, room=2500) for style in Catalogue(generator).large()[:6]]
    texts = [text for style in styles if (text := generator.styled(style, 0)) is not None]
    for text in texts:
        read(description, text)
    assert len(texts) >= 5
    assert max(map(len, texts)) > 100 or not any(cell.is_size for cell in generator.root.cells)


@pytest.mark.parametrize("name", VALIDATORS)
def test_an_independent_validator_accepts_everything(name):
    description = parse(DESCRIPTIONS[name])
    generator, catalogue = generator_for(description), Catalogue(generator_for(description))
    styles = catalogue.small("edges")[:25] + [replace(style, room=1500) for style in catalogue.large()[:6]]
    texts = [generator.styled(style, 1) for style in styles]
    texts += [mutate(description, text, seed) for seed, text in enumerate(texts[:10])]
    for text in (*texts, *listing(generator, 100).listed):
        validate(name, text)


@pytest.mark.verify
def test_any_description_gives_legal_inputs_or_a_refusal():
    outcomes = Counter()
    for seed in range(45):
        try:
            description = parse(invented(seed))
            texts = random_cases(description, seed, 0.1, 3)
        except DescriptionError:
            outcomes["refused"] += 1
            continue
        for text in (*texts, mutate(description, texts[0], seed), *listing(generator_for(description), 30).listed):
            read(description, text)
        outcomes["legal"] += 1
    assert outcomes["legal"] > 10 and outcomes["refused"] > 5


@pytest.mark.parametrize(
    "name", ["array", "queries", "connected", "dag", "permutation", "parents", "cells", "lists", "words", "maze"]
)
@pytest.mark.verify
def test_the_suite_reaches_every_bound(name):
    description = small(DESCRIPTIONS[name].replace("500", "20").replace("300", "5").replace("2e4", "9"))
    generator = generator_for(description)
    texts = [text for part in ("tiny", "edges") for _, text in parts.small_cases(generator, part, 0, everything)]
    texts += [generator.styled(style, 0) for style in Catalogue(generator).large()]
    reports = [bounds_reached(description, text) for text in texts if text]
    missed = {label for label in reports[0] if not any(report[label] for report in reports)}
    assert missed == {"cells": {"k = 30"}}.get(name, set())


def test_blocks_that_reuse_a_name_have_bounds_of_their_own():
    description = parse("repeat 1: l: 1..9, r: l..9\nrepeat 1: l: 1..9, r: l..9")
    reached = bounds_reached(description, "1 9\n5 5\n")
    assert len(reached) == 8 and [label for label in reached if reached[label]] == ["l = 1", "r = 9", "r = l on line 2"]


def test_a_case_is_what_its_name_says():
    def degrees(style):
        return Counter(styled_input(small(DESCRIPTIONS["tree"]), style, 0).split()[1:])

    assert len(degrees("tree-path-max")) == 60 and max(degrees("tree-path-max").values()) == 2
    assert max(degrees("tree-star-max").values()) == 59
    array = parse("n: 1..50\na[n]: -99..99")
    assert styled_input(array, "all-most-max", 0) == "50\n" + " ".join(["99"] * 50) + "\n"
    values = list(map(int, styled_input(array, "values-reversed-max", 0).split()[1:]))
    assert values == sorted(values, reverse=True) != sorted(values)
    assert styled_input(array, "least", 0) == "1\n-99\n"
    word = styled_input(parse("s: /[a-z]{30}/"), "text-palindrome", 0).strip()
    assert word == word[::-1] and len(set(word)) > 1
    with pytest.raises(DescriptionError, match=r"no style tree-path; it has least, .*all-most"):
        styled_input(array, "tree-path", 0)


def test_sums_over_tests_are_spent_on_one_test_or_on_very_many():
    description = parse("t: 1..1500\ntests t:\n  n: 1..5000\n  a[n]: 1..9\nwhere sum(n) <= 5000")

    def sizes(style):
        return read(description, styled_input(description, style, 0))["#1"].columns["n"]

    assert sizes("values-uniform-max") == [5000]
    assert len(sizes("many-tiny-tests-max")) == 1500
    first, *others = sizes("large-then-small-max")
    assert first > 4900 and others and max(others) < 10


def test_a_groups_where_is_met_at_full_size():
    paths = restrict(small(DESCRIPTIONS["queries"]), "v == u + 1, a >= 0")
    (test,) = read(paths, styled_input(paths, "tree-star-max", 0))["#1"]
    assert test["n"] == 60 and sorted(test["#2"].columns["u"]) == list(range(1, 60))


@pytest.mark.parametrize(
    "name",
    ["bipartite", "derangement", "both-sorted", "falling", "like-first", "one-kind", "short-ranges", "two-letters"],
)
def test_common_conditions_are_built_at_full_size_and_not_retried(name):
    description = parse(DESCRIPTIONS[name].replace("1e5", "2000").replace("1e4", "2000"))
    generator = generator_for(description)
    text, steps = generator.styled_with_steps(Catalogue(generator).large()[0], 0)
    assert "2000" in text.split()[:3] or len(text) == 2001
    assert steps < 10 * 2000


@pytest.mark.parametrize(("body", "tests"), [("n: 1..9\n  a[n]: 0..99", "1000"), ("a: 1..1e9, b: 1..1e9", "500")])
def test_without_a_sum_bound_a_large_case_has_many_tests(body, tests):
    description = parse(f"t: 1..{'1000' if 'n' in body else '1e5'}\ntests t:\n  {body}")
    assert styled_input(description, "values-uniform-max", 0).split()[0] == tests


def test_inputs_that_are_slow_to_draw_get_less_room():
    generator, first = generator_for(parse(DESCRIPTIONS["array"])), "1234567 " * 50_000
    quick, slow = (parts.other_large(generator, parts.LARGE_BYTES, first, steps) for steps in (0, 3_000_000))
    assert all(style.name.endswith("-max") for style in quick)
    assert sum(style.name.endswith("-max") for style in slow) == 1 < len(slow)


def test_only_the_whole_problem_overdraws_its_share_for_the_greatest_values():
    whole = parse(DESCRIPTIONS["array"])
    seconds = [
        parts.other_large(generator_for(description), 5_000_000, "1234567 " * 1_000_000, 0)[0].name
        for description in (whole, restrict(whole, "a >= 0"))
    ]
    assert seconds == ["all-most-max", "all-most-large"]


def test_a_bound_written_as_a_decimal_leaves_later_descriptions_alone():
    random_input(parse("x: 0.0..7919.0 decimals 1"), 0, 0)
    assert styled_input(parse("x: 0..7919"), "all-most-max", 0) == "7919\n"


def test_a_maze_of_one_cell_has_no_walls():
    one_cell = restrict(parse(DESCRIPTIONS["maze"]), "n == 1, m == 1")
    assert {text.split("\n")[1] for text in random_cases(one_cell, 0, 0.3, 10)} == {"0"}


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("n: 5..9\na[n]: 1..4\nwhere distinct(a)", "distinct(a)"),
        ("n: 1..3, m: 4..9\nrepeat m: u: 1..n, v: 1..n\nwhere simple(u, v)", "simple(u, v)"),
        ("x: 1..1e9, y: 1..1e9\nwhere x * x == 2 * y * y", "x * x == 2 * y * y"),
        ("n: 1e9..2e9\na[n]: 1..9", "n: 1e9..2e9"),
    ],
)
def test_what_cannot_be_made_is_refused_by_name(text, named):
    with pytest.raises(DescriptionError) as refusal:
        random_input(parse(text), 0, 0)
    assert named in str(refusal.value) and refusal.value.line


def test_a_count_that_no_suite_could_reach_is_refused_but_can_be_fuzzed():
    description = parse("n: 1..1e12\na[n]: 1..9")
    read(description, random_input(description, 0, 0.3))
    with pytest.raises(DescriptionError, match=r"`n: 1..1e12` is too large to generate"):
        Catalogue(generator_for(description))


@pytest.mark.parametrize(
    ("text", "alphabet", "longest"),
    [
        ("n: 0..3\na[n]: 1..3\nwhere distinct(a), sum(a) != 4", "0123 \n", 4),
        ("a: 0..5, b: a..5, c: 0..5\nwhere a * b + c == 6 or abs(a - c) // 2 == 2", "012345", 3),
        ("a: 0..5, b: 0..5, c: 0..5\nwhere (a + 2 * c) % 4 == b, min(a, b) ** 2 < c", "012345", 3),
    ],
)
def test_enumeration_misses_nothing_that_the_reader_accepts(text, alphabet, longest):
    description, legal = parse(text), set()
    digits = alphabet.strip(" \n")
    for words in (w for count in range(1, longest + 1) for w in itertools.product(digits, repeat=count)):
        candidate = f"{words[0]}\n{' '.join(words[1:])}\n" if "\n" in alphabet else " ".join(words) + "\n"
        try:
            read(description, candidate)
            legal.add(candidate)
        except InputError:
            pass
    assert space(description) == {"count": len(legal), "noun": "legal inputs", "whole": True}
    assert sorted(enumerate_inputs(description, 0, len(legal))) == sorted(legal)


def test_spaces_are_counted_and_say_whether_they_are_whole():
    flip = parse(DESCRIPTIONS["flip"])
    assert space(flip) == {"count": 65536, "noun": "legal inputs", "whole": True}
    assert enumerate_inputs(flip, 65535, 65540) == ["wwww\n" * 4]
    trees = whole_space(generator_for(parse(DESCRIPTIONS["tree"].replace("2e5", "3"))), 1000)
    assert len(trees) == 1 + 2 + 3 * 2 * 4  # Three trees on 3 vertices, in 2 orders, with each edge either way round.
    corner = listing(generator_for(parse("n: 1..1e5\na[n]: -1e9..1e9")), 300)
    assert not corner.whole and "sizes up to" in corner.noun and corner.listed[0] == "1\n0\n"


@pytest.mark.verify
def test_every_connected_graph_of_five_vertices_is_listed():
    description = parse("n: 2..60, m: 1..100\nrepeat m: u: 1..n, v: 1..n\nwhere simple(u, v), connected(n, u, v)")
    vertices = Counter(text.split()[0] for text in enumerate_inputs(description, 0, 10**6))
    assert (vertices["4"], vertices["5"]) == (38, 728)  # The numbers of connected labelled graphs.


def test_mutations_are_near_and_varied():
    description, text = parse("n: 1..9\na[n]: 1..99\nb[n]: 1..99"), "4\n11 12 13 14\n21 22 23 24\n"
    changed = [mutate(description, text, seed) for seed in range(60)]
    assert len(set(changed)) > 40 and text not in changed
    assert {one[0] for one in changed} == {"3", "4", "5"}
    assert all(len(set(one.split()) & set(text.split())) >= 5 for one in changed)


def test_the_strategy_shrinks_to_a_small_input():
    def falls(text):
        values = list(map(int, text.split()[1:]))
        return values != sorted(values)

    found = find(strategy(parse("n: 1..1e5\na[n]: 0..1e9")), falls, settings=settings(derandomize=True, database=None))
    assert found.startswith("2\n") and max(map(int, found.split())) <= 2


def test_the_solutions_constants_are_tried_with_their_neighbours():
    source = b'// 1999\nconst int M = 1e9 + 7, B = 1 << 10; if (x1 >= 9\'0 && s == "no 55") y = 0x10;'
    program = Program("cpp", (("a.cpp", Blob.of(source)),), "a.cpp")
    assert constants_of(program) == ((10**9 + 7, 1024, 90, 16), ("no 55",))
    generator = generator_for(parse("x: 0..1e6"), *constants_of(program))
    made = {int(text) for _, text in parts.small_cases(generator, "edges", 0, everything)}
    assert made >= {15, 16, 17, 89, 90, 91, 1023, 1024, 1025}


def fingerprint(
    names=("three", "queries", "dag", "labyrinth", "words", "decimals", "structured", "exact-sum"), every=1
):
    digest = hashlib.sha256()
    for name in names:
        generator = generator_for(parse(DESCRIPTIONS[name]), (100, 10**9 + 7), ("ab",))
        catalogue = Catalogue(generator)
        styles = catalogue.small("tiny")[:8] + catalogue.small("edges")[:45] + catalogue.small("random")[:7]
        for style in (styles + [replace(style, room=900) for style in catalogue.large()])[::every]:
            digest.update(f"{style.name}\n{generator.styled(style, 0)}".encode())
    return digest.hexdigest()[:16]


VERSION_1 = "657af532c6d233dc"
"""Stored problems rely on this. If it changes, the change belongs in a new version of the styles."""


def test_version_1_keeps_its_bytes():
    assert fingerprint() == VERSION_1


@pytest.mark.verify
def test_version_1_keeps_its_bytes_for_the_whole_language():
    assert fingerprint(sorted(set(DESCRIPTIONS) - RARE), every=9) == "d90e2ec99adc7ffb"


@pytest.mark.verify
@pytest.mark.parametrize("hash_seed", ["1", "4242"])
def test_the_bytes_do_not_depend_on_the_hash_seed(hash_seed, pytestconfig):
    code = "from tests.harness.inputs.generation.test_generator import fingerprint; print(fingerprint())"
    environment = os.environ | {"PYTHONHASHSEED": hash_seed}
    said = subprocess.check_output([sys.executable, "-c", code], env=environment, cwd=pytestconfig.rootpath, text=True)
    assert said.strip() == VERSION_1
