"""Each pruning rule against the plain solver. Every test also counts how often its rule came into play."""

from collections import Counter

import pytest

from benchmarks.solver_mazes import Builder
from generators.dice import Dice
from reference.maze import fast, plain, rules
from reference.maze.fast import families, solver
from reference.maze.fast.bound import Bounds
from reference.maze.fast.grid import grid_of, places
from reference.maze.fast.reach import reachable_part
from reference.maze.fast.search import Swamped, search, trace
from tests.reference.maze.mazes import KINDS, maze, random_maze, small_maze, walk


@pytest.fixture(scope="module")
def answered():
    mazes = [random_maze(seed) for seed in range(900)] + [
        small_maze(kind, seed) for kind in KINDS for seed in range(20)
    ]
    return [(case, plain.least_time(case)) for case in mazes]


@pytest.fixture(scope="module")
def solvable(answered):
    return [(case, reachable_part(grid_of(case)), answer) for case, answer in answered if answer is not None]


def time_of(case, found):
    return walk(case, [found.grid.cell(place) for place in trace(found)]) if found.arrived else None


def fronts(found):
    return sum(map(len, found.layers))


def test_least_time_and_route(answered):
    for case, answer in answered:
        route = fast.shortest_route(case)
        assert fast.least_time(case) == (route and walk(case, route)) == answer


def test_keys_that_open_no_door_are_dropped(answered):
    dropped = 0
    for case, answer in answered:
        grid = grid_of(case)
        if len(grid.key_cells) < len({key.colour for key in case.keys}):
            dropped += 1
            assert time_of(case, search(grid)) == answer
    assert dropped > 200


def test_reachability_settles_no_way_and_cuts_nothing_useful(answered):
    seen = Counter()
    for case, answer in answered:
        grid = grid_of(case)
        part = reachable_part(grid)
        assert (part is None) == (answer is None)
        seen["no way"] += part is None
        if part:
            assert time_of(case, search(part)) == answer
            seen["keys cut"] += part.keys != grid.keys
            seen["doors made walls"] += part.doors != grid.doors
    assert min(seen.values()) > 20, seen


def test_a_bound_of_exactly_the_answer_keeps_a_best_route(solvable):
    seen = Counter()
    for case, grid, answer in solvable:
        bounds = Bounds(grid)
        assert bounds.first_from(0).steps <= answer
        bound = bounds.first_from(answer)
        found = search(grid, bound)
        assert bound.steps == time_of(case, found) == answer

        sets = range(1 << case.colours)
        enough = [held for held in sets if bound.tours.enough >> held & 1]
        roomy = bounds.first_from(answer + 20).tours.enough
        seen["fronts cut"] += fronts(found) < fronts(search(grid))
        seen["a tour beyond the straight way"] += bounds.first_from(0).steps > bound.distances.to_goal[0]
        seen["a colour needed only to be this quick"] += bound.tours.enough != roomy
        seen["rival sets of keys"] += any(held & enough[0] != enough[0] for held in enough)
    assert min(seen.values()) > 8, seen


def test_a_bound_below_the_answer_finds_nothing(solvable):
    too_tight = 0
    for _, grid, answer in solvable:
        bound = Bounds(grid).first_from(0)
        if bound.steps < answer:
            too_tight += 1
            assert not search(grid, bound).arrived
    assert too_tight > 50


@pytest.mark.parametrize("weak_bound", [solver.WEAK_BOUND, 0])
def test_every_way_through_the_bounded_searches(solvable, monkeypatch, weak_bound):
    made = []

    def recorded(grid, bound=None):
        made.append((grid, bound))
        return search(grid, bound)

    monkeypatch.setattr(solver, "search", recorded)
    monkeypatch.setattr(solver, "WEAK_BOUND", weak_bound)
    seen = Counter()
    for case, grid, answer in solvable:
        made.clear()
        assert time_of(case, solver.search_within_bounds(grid)) == answer
        (first_grid, _), (last_grid, last_bound) = made[0], made[-1]
        seen["deciding colours sufficed"] += last_grid is not grid
        seen["deciding colours fell short"] += first_grid is not grid and last_grid is grid
        if weak_bound:
            seen["bound loosened past the answer"] += last_bound.steps > answer
        else:
            seen["bound dropped"] += last_bound is None
    assert min(seen.values()) > 5, seen


@pytest.mark.parametrize(
    "kind", [kind for kind in KINDS if "keys" in kind or "scattered" in kind or "shortcut" in kind]
)
def test_many_key_sets_hand_over_to_the_bounds(kind):
    case = KINDS[kind](Builder(Dice(2), side=12, colours=9, records=70, keys=27))
    with pytest.raises(Swamped):
        search(grid_of(case), most_sets=solver.FEW_SETS)
    route = fast.shortest_route(case)
    assert (route and walk(case, route)) == plain.least_time(case)


def test_many_key_sets_and_no_way():
    builder = Builder(Dice(2), side=12, colours=9, records=70, keys=27)
    case = builder.finish(builder.gate([0], [0]), doors=0.8)
    with pytest.raises(Swamped):
        search(grid_of(case), most_sets=solver.FEW_SETS)
    assert fast.least_time(case) is fast.shortest_route(case) is plain.least_time(case) is None


def test_families_match_plain_sets():
    dice = Dice(0)
    for size in range(6):
        sets = range(1 << size)
        for _ in range(20):
            members, colours = {s for s in sets if dice.chance(0.4)}, dice.pick(sets)
            family = sum(1 << s for s in members)
            assert set(places(families.holding(colours, size))) == {s for s in sets if s | colours == s}
            before = families.before_picking_up(colours, family, size)
            assert set(places(before)) == {s for s in sets if s | colours in members}
            assert set(places(families.after_picking_up(colours, family, size))) == {s | colours for s in members}
            assert families.deciding_colours(families.holding(colours, size), size) == colours


def every_state(case):
    keys, barriers = rules.keys_by_cell(case), rules.colours_by_edge(case)
    states = [((1, 1), frozenset(keys.get((1, 1), ())))]
    seen = set(states)
    for here, held in states:
        for there in rules.neighbours(case, here):
            state = there, held.union(keys.get(there, ()))
            if held.issuperset(barriers.get((min(here, there), max(here, there)), ())) and state not in seen:
                seen.add(state)
                states.append(state)
    return len(states)


def test_count_states_is_a_close_upper_bound(answered):
    counts = [(every_state(case), fast.count_states(case)) for case, _ in answered[::5]]
    assert all(true <= estimate for true, estimate in counts)
    assert sum(estimate for _, estimate in counts) < 2 * sum(true for true, _ in counts)


def test_count_states_sees_that_keys_come_in_a_fixed_order():
    chain = maze("1 4 3 / 3 / 1 1 1 2 1 / 1 2 1 3 2 / 1 3 1 4 3 / 3 / 1 1 1 / 1 2 2 / 1 3 3")
    assert fast.count_states(chain) == 2 + 3 + 4


@pytest.mark.verify
@pytest.mark.parametrize("few_sets", [0, solver.FEW_SETS])
def test_long_cross_check(monkeypatch, few_sets):
    monkeypatch.setattr(solver, "FEW_SETS", few_sets)
    cases = [random_maze(f"small {seed}") for seed in range(20_000)]
    cases += [random_maze(f"larger {seed}", side=14, colours=9) for seed in range(1500)]
    cases += [small_maze(kind, f"long {seed}") for kind in KINDS for seed in range(200)]
    for case in cases:
        route = fast.shortest_route(case)
        assert (route and walk(case, route)) == plain.least_time(case), case


@pytest.mark.verify
@pytest.mark.parametrize("kind", KINDS)
def test_at_every_bound_against_the_unpruned_search(kind):
    for seed in range(5):
        case = KINDS[kind](Builder(Dice(seed)))
        route = fast.shortest_route(case)
        assert (route and walk(case, route)) == time_of(case, search(grid_of(case)))
