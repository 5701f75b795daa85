"""Each trap is decisive: a model of the faulty solver gets the family's board wrong."""

from collections import Counter
from itertools import combinations

import pytest

from generators.flip import families
from reference.flip import fast, plain, tools
from reference.flip.case import Board, Shape, format_board
from tests.generators.flip.suites import drawn
from tests.seeds import seeds

SHAPE = Shape()
PIECES = [1 << place for place in range(16)]


@pytest.fixture(params=seeds(30))
def suite(request):
    return drawn(seed=request.param)


def answer(board, colours=(0, -1), allowed=lambda moves: True):
    ways = [moves for colour in colours for moves in fast.ways_to_turn(board.black ^ colour, board.shape)]
    return min((moves.bit_count() for moves in ways if allowed(moves)), default=None)


def caught_by(suite, **fault):
    return Counter(group for group, _, board in suite if answer(board, **fault) != plain.fewest_moves(board))


def test_each_group_holds_its_own_answers(suite):
    answers = {}
    for group, _, board in suite:
        answers.setdefault(group, set()).add(plain.fewest_moves(board))
    for colour in "white", "black":
        assert {1, 4, 5} <= answers.pop(f"nearer-{colour}") <= {1, 2, 3, 4, 5}
    assert answers == {
        "finished": {0},
        "either-colour": {2, 3, 4, 5},
        "deepest": {6},
        "impossible": {None},
        "one-piece-off": {None},
    }
    assert len({board for _, _, board in suite}) == len(suite) < 120


@pytest.mark.parametrize(("aim", "lost"), [(0, "nearer-black"), (-1, "nearer-white")])
def test_aiming_at_one_colour_fails_all_of_one_group_and_spares_the_rest(suite, aim, lost):
    assert caught_by(suite, colours=[aim]) == {"finished": 1, lost: sum(group == lost for group, _, _ in suite)}


def test_every_move_is_pinned_down_for_both_colours(suite):
    """A solver whose move at some cell turns any other pieces cannot answer 1 on these."""
    moves = [plain.turned_by(cell, SHAPE) for cell in SHAPE.cells()]
    assert {board.black for _, _, board in suite} >= {move ^ colour for move in moves for colour in (0, 0xFFFF)}


@pytest.mark.parametrize(("side", "cases"), [("top", 2), ("bottom", 1)])
def test_every_choice_along_a_side_is_decisive(suite, side, cases):
    """Each is one element of the kernel away from the others, so a solver that skips an element is caught too."""
    cells = families.side_cells(side, SHAPE)
    for skipped in (sum(chosen) for count in range(5) for chosen in combinations(cells, count)):
        assert caught_by(suite, allowed=lambda moves, skipped=skipped: moves & sum(cells) != skipped).total() >= cases


@pytest.mark.parametrize("side", ["bottom", "left", "right"])
def test_choosing_none_or_all_of_a_side_is_decisive_twice(suite, side):
    whole = sum(families.side_cells(side, SHAPE))
    for skipped in 0, whole:
        assert caught_by(suite, allowed=lambda moves, skipped=skipped: moves & whole != skipped).total() >= 2


def test_a_depth_limit_of_five_costs_one_group(suite):
    assert caught_by(suite, allowed=lambda moves: moves.bit_count() <= 5) == {"deepest": 4}


def test_every_class_of_impossible_boards_is_there(suite):
    classes = []
    for _, _, board in suite:
        if plain.fewest_moves(board) is None and not any(fast.ways_to_turn(board.black ^ b, SHAPE) for b in classes):
            classes.append(board.black)
    assert len(classes) == 61_440 // 4096


def test_near_and_far_misses(suite):
    lone = set()
    for group, family, (_, black) in suite:
        near = {plain.fewest_moves(Board(SHAPE, black ^ piece)) for piece in PIECES} - {None}
        if group == "one-piece-off":
            assert near
            lone |= {black, black ^ 0xFFFF} & set(PIECES)
        elif family.startswith("far-miss"):
            assert not near
    assert lone == set(PIECES)


def test_a_seed_gives_the_same_boards_on_every_python():
    made = [family(7, {}) for family in (families.deepest, families.near_miss, families.impossible)]
    assert ["/".join(text.split()) for text in made] == [
        "bwbw/wbwb/bwbb/wwww",
        "wwbb/wbbw/bwbb/wbbw",
        "wbbb/bbwb/wwww/wbbb",
    ]
    assert drawn(seed=0) != drawn(seed=1)


@pytest.mark.parametrize(
    "shape",
    [
        *map(Shape._make, [(1, 1), (1, 2), (2, 2), (5, 1), (2, 3), (3, 3), (3, 4)]),
        *(pytest.param(Shape(*shape), marks=pytest.mark.verify) for shape in [(3, 5), (4, 5), (1, 20), (10, 2)]),
    ],
    ids=str,
)
@pytest.mark.verify
def test_other_shapes_reach_every_bound(write, shape):
    params = shape._asdict()
    variant = write("problem.yaml", f"format: 1\nextends: flip\nparameters: {params}\n").parent
    cases = drawn(variant)
    reports = [tools.bounds(format_board(board), params) for _, _, board in cases]
    assert all(any(report[name] for report in reports) for name in reports[0])
    for group, _, board in cases:
        assert (plain.fewest_moves(board) is None) == (group in ("impossible", "one-piece-off"))
