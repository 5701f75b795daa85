"""The features of a program: hashes of small pieces of its statements, and of their order."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from zlib import crc32

from harness.analysis.similarity.liveness import live_statements
from harness.analysis.similarity.statements import NUMBER, OWN_NAME, STRING, Statement, statements_of
from harness.programs.program import Program

_MOST_REPEATS = 4
"""A feature that recurs counts again, up to so many times."""
_FEATURES_A_STRING = 6
"""People who work apart seldom word and space a message alike, so a string counts as several features."""
_STRING, _WORD, _SHAPE, _STATEMENT, _FOLLOWS = range(5)


def features_of(program: Program) -> set[int]:
    """Returns the program's features. Only numbers are hashed, so they are the same in every process."""
    return _counted(live_statements(statements_of(program)))


def starter_features(starter: Program) -> set[int]:
    """Returns the features of starter code, whose unused parts a student may bring to life."""
    statements = statements_of(starter)
    return _counted(statements) | _counted(live_statements(statements))


def _counted(statements: list[Statement]) -> set[int]:
    counts = Counter(_features(statements))
    return {hash((feature, repeat)) for feature, count in counts.items() for repeat in range(min(count, _MOST_REPEATS))}


def shape_of(statement: Statement) -> tuple[int, ...]:
    """Returns a statement's tokens as numbers, with all own names alike, all strings alike and all numbers alike."""
    return tuple(_number(token[0] if token[:1] in (OWN_NAME, STRING, NUMBER) else token) for token in statement.tokens)


def _features(statements: list[Statement]) -> Iterator[int]:
    previous = 0
    for statement in statements:
        tokens, shape = statement.tokens, shape_of(statement)
        exact = tuple(_number(OWN_NAME if token.startswith(OWN_NAME) else token) for token in tokens)
        yield from exact
        yield from map(hash, pairwise(exact))
        yield from map(hash, zip(shape, shape[1:], shape[2:], strict=False))
        yield hash((_STATEMENT, exact))
        yield (whole := hash((_SHAPE, shape)))
        if tokens[0] != "declare":
            yield hash((_FOLLOWS, previous, whole))
            previous = whole
        for token in tokens:
            if token.startswith(STRING):
                yield from (hash((_STRING, copy, _number(token))) for copy in range(_FEATURES_A_STRING))
                yield from (hash((_WORD, _number(word))) for word in token[1:].split()[:20])


@lru_cache(maxsize=1 << 16)
def _number(token: str) -> int:
    return crc32(token.encode(errors="replace"))
