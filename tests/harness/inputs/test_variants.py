import pytest

from harness.inputs.description import InputError, allows, parse, read
from harness.inputs.generation.generator import generator_for
from harness.inputs.generation.variants import variants

DESCRIPTIONS = {
    "array": "n: 1..1000\na[n]: -1e9..1e9",
    "weighted tree": "n: 2..100\nrepeat n - 1:\n  u: 1..n, v: 1..n, w: 1..1e9\nwhere tree(n, u, v)",
    "parents": "n: 3..100\np[i in 2..n]: 1..i - 1",
    "texts": "n: 2..50\ns: /[a-z%]{n}/\nkind: /ADD|DEL/",
    "queries": 'q: 1..50\nrepeat q:\n  one of:\n    "+", x: 1..100\n    "?", l: 1..100, r: l..100',
    "a condition": "a: 1..100, b: 1..100, c: 1..100\nwhere a + b > c",
    "tests": "t: 1..100\ntests t:\n  n: 1..100\n  a[n]: 0..9\nwhere sum(n) <= 100",
}


@pytest.mark.parametrize("text", DESCRIPTIONS.values(), ids=DESCRIPTIONS)
def test_variants_are_many_legal_and_repeatable(text):
    generator, found = generator_for(parse(text)), set()
    for seed in range(20):
        first = generator.random(seed, 0.3)
        made = variants(generator, first, seed, 30)
        assert made == variants(generator, first, seed, 30)
        for variant in made:
            read(generator.description, variant)
            assert len(variant.split()) == len(first.split())
        found.update(made)
    assert len(found) > 40


def test_allows_agrees_with_reading_and_does_not_spoil_its_messages():
    description = parse(DESCRIPTIONS["array"])
    assert [allows(description, text) for text in ("1\n5\n", "2\n5\n", "1\n5", "1\n5\n\n")] == [True, *[False] * 3]
    with pytest.raises(InputError, match=r"line 1: .*1001"):
        read(description, "1001\n5\n")
