import hashlib
import re
from collections import Counter
from dataclasses import replace

import pytest

from generators.maze.families import detours
from generators.maze.families.craft import without
from generators.maze.grid import straight_time
from generators.maze.slips import SLIPS
from generators.maze.walkers import Walker
from reference.maze import tools
from reference.maze.case import START, WALL, Key
from reference.maze.fast import least_time
from tests.generators.maze.helpers import ODD_BOUNDS, PROBLEMS, made, parameters, problem, traps_in
from tests.seeds import MORE

SUITES = [("maze", 0), ("maze", 1), ("maze-p4011", 0), ("maze-p4011", 2)]
MORE_SUITES = [pytest.param(name, seed, marks=MORE) for name in PROBLEMS for seed in range(5, 15)]
each_suite = pytest.mark.parametrize(("name", "seed"), SUITES + MORE_SUITES)

START_KEYS = "start-keys-ignored start-keys-on-return"
STACKS = "first-key-a-cell last-key-a-cell"
DOORS = "first-record-wins last-record-wins"
REVERSED = "reversed-wall-in-row reversed-wall-in-column reversed-door-in-row reversed-door-in-column"
COLOUR_10 = "key-10-ignored door-10-ignored"
EXPOSED = {
    "walls-only": "never-up never-left barriers-open-upwards barriers-open-leftwards",
    "one-door": "colours-up-to-s doors-ignored walls-ignored",
    "few-doors": "keys-ignored doors-ignored walls-ignored",
    "door-going-up": "barriers-open-upwards doors-ignored",
    "door-going-left": "barriers-open-leftwards doors-ignored",
    "key-at-the-end": "doors-ignored",
    "no-keys": "doors-ignored",
    "single-row": "keys-ignored",
    "single-column": "keys-ignored",
    "only-key": START_KEYS,
    "one-of-three": START_KEYS,
    "locked-in": START_KEYS,
    "two-keys": STACKS,
    "four-keys": STACKS,
    "nine-keys": STACKS,
    "key-twice": "keys-toggled",
    "known-key-on-top": "partly-held-stack-skipped",
    "heap": "first-key-a-cell",
    "two-doors": DOORS,
    "four-doors": DOORS,
    "six-doors": DOORS,
    "wall-then-door": "last-record-wins doors-hide-walls",
    "door-then-wall": "first-record-wins doors-hide-walls",
    "wall-between-doors": DOORS,
    "door-twice": "records-toggled",
    "wall-twice": "records-toggled",
    "crowded-edge": "first-record-wins",
    "all-reversed": REVERSED,
    "half-reversed": REVERSED,
    "reversed-going-up": "reversed-door-in-column barriers-open-upwards",
    "reversed-going-left": "reversed-door-in-row barriers-open-leftwards",
    "only-colour": f"{COLOUR_10} key-10-spills",
    "second-of-three": f"{COLOUR_10} key-10-spills",
    "first-of-ten": COLOUR_10,
    "last-of-ten": COLOUR_10,
    "door-stays-shut": "door-10-ignored",
    "key-unused": "key-10-spills",
    "key-behind-its-door": "key-through-door",
    "key-on-goal": "key-through-door",
    "chain-across": "doors-ignored keys-spent",
    "chain-down": "doors-ignored keys-spent",
    "key-order": "nearest-key-first visited-by-key-count visited-by-any-key",
    "equal-sums": "visited-by-colour-sum",
    "door-wins": "doors-as-last-resort",
    "around-wins": "doors-ignored",
    "spare-keys": "first-key-a-colour last-key-a-colour nearest-key-first",
    "one-key-many-doors": "keys-spent",
    "decoys": "nearest-key-first",
    "pickups-win": "keys-ignored",
    "many-pickups-win": "keys-ignored",
    "pickups-lose": "",
    "many-pickups-lose": "",
    "stack-on-start": f"{START_KEYS} {STACKS} key-10-ignored",
    "ten-keys": f"{STACKS} key-10-ignored",
    "ten-doors": "first-record-wins",
    "doors-back-to-back": f"{DOORS} {COLOUR_10}",
}
TRAP_GROUPS = ("start-keys", "stacked-keys", "repeated-edges", "reversed-ends", "colour-10", "detours")


def mazes_of(name, seed, *families):
    found = [maze for file in made(name, seed) if file.family in families for maze in file.mazes]
    assert len(found) >= len(families)
    return found


def matters(maze, line):
    return least_time(without(maze, line)) != least_time(maze)


def test_points_add_up_to_100():
    assert sum(group.rules.points for group in problem("maze").groups) == 100


def test_each_family_of_a_trap_names_the_slips_that_it_must_expose():
    groups = [group for group in problem("maze").groups if group.rules.name in TRAP_GROUPS]
    assert len(groups) == len(TRAP_GROUPS)
    assert {family.name for group in groups for family in group.families} <= set(EXPOSED)


@each_suite
def test_every_file_is_legal_and_every_bound_is_reached(name, seed):
    params = parameters(name)
    reached = Counter()
    for file in made(name, seed):
        tools.validate(file.text, params)
        reached.update(tools.bounds(file.text, params))
    assert [bound for bound, times in reached.items() if not times] == []


@pytest.mark.parametrize("seed", range(2))
def test_every_family_gives_all_its_files(seed):
    wanted = {family.name: family.count for group in problem("maze").groups for family in group.families}
    del wanted["traps-alone"]
    assert Counter(file.family for file in made("maze", seed)) == wanted


@each_suite
def test_no_file_repeats_another_and_no_case_repeats_in_a_file(name, seed):
    files = [file for file in made(name, seed) if file.family != "traps-alone"]
    assert len({file.text for file in files}) == len(files)
    assert all(len(set(file.mazes)) == len(file.mazes) for file in files)


@each_suite
def test_a_trap_appears_only_in_its_group_and_in_large(name, seed):
    for file in made(name, seed):
        assert file.group == "large" or traps_in(file.mazes) <= {file.group}, file.family


@each_suite
def test_each_trap_changes_the_answer(name, seed):
    for file in made(name, seed):
        for slip in EXPOSED.get(file.family, "").split():
            (maze,) = file.mazes
            assert SLIPS[slip](maze) != least_time(maze), (file.family, slip)


@each_suite
def test_each_unreachable_goal_has_a_single_cause(name, seed):
    *blocked, control = (file for file in made(name, seed) if file.group == "no-way")
    assert least_time(control.mazes[0]) is not None
    for file in blocked:
        (maze,) = file.mazes
        assert least_time(maze) is None
        if "wall" in file.family or file.family == "cut-in-two":
            cures = [without(maze, record) for record in maze.barriers if record.colour == WALL]
        else:
            cures = [replace(maze, keys=(*maze.keys, Key(START, colour))) for colour in range(1, maze.colours + 1)]
        assert any(least_time(cure) is not None for cure in cures), file.family


@each_suite
def test_only_groups_about_it_have_unreachable_goals(name, seed):
    for file in made(name, seed):
        if file.group not in ("no-way", "many-cases", "large"):
            assert least_time(file.mazes[0]) is not None, file.family


@each_suite
def test_the_rival_routes_differ_by_two_steps(name, seed):
    for maze in mazes_of(name, seed, "door-wins"):
        assert least_time(replace(maze, keys=())) - least_time(maze) == 2
    for maze in mazes_of(name, seed, "around-wins"):
        assert least_time(replace(maze, keys=())) == least_time(maze)


@each_suite
def test_the_lane_with_the_pickups_wins_or_loses_by_two_steps(name, seed):
    for maze in mazes_of(name, seed, "pickups-win", "many-pickups-win", "stack-beats-bare"):
        assert len(maze.keys) >= 4
        assert least_time(maze) == straight_time(maze) == least_time(replace(maze, keys=())) - 2
    for maze in mazes_of(name, seed, "pickups-lose", "many-pickups-lose"):
        assert len(maze.keys) >= 4
        assert least_time(replace(maze, keys=())) == straight_time(maze)


@pytest.mark.parametrize("seed", range(2))
def test_what_the_first_of_two_cases_leaves_behind_changes_the_second(seed):
    pairs = [file.mazes for file in made("maze", seed) if "-in-last-" in file.family]
    assert len(pairs) == 6
    for first, second in pairs:
        stale = replace(second, barriers=first.barriers + second.barriers, keys=first.keys + second.keys)
        assert least_time(stale) != least_time(second)


@each_suite
def test_the_answer_depends_on_the_last_line_of_each_full_list(name, seed):
    params = parameters(name)
    for maze in mazes_of(name, seed, "last-wall", "last-door", "all-doors", "all-walls", "every-bound"):
        assert len(maze.barriers) == params["max_records"]
        assert matters(maze, maze.barriers[-1])
    for maze in mazes_of(name, seed, "last-wall", "last-door", "one-good-key", "heap", "every-bound"):
        assert len(maze.keys) == params["max_keys"]
        assert matters(maze, maze.keys[-1])


@each_suite
def test_the_answer_depends_on_the_far_corners(name, seed):
    params = parameters(name)
    for maze in mazes_of(name, seed, "far-corners"):
        corners = [key for key in maze.keys if key.cell in ((1, params["max_columns"]), (params["max_rows"], 1))]
        assert len(corners) == 2
        assert all(matters(maze, key) for key in corners)


@pytest.mark.parametrize(("name", "time"), [("maze", 5830), ("maze-p4011", 1030)])
def test_the_longest_walk_is_several_times_the_number_of_cells(name, time):
    assert [least_time(maze) for maze in mazes_of(name, 0, "longest-walk-across", "longest-walk-down")] == [time] * 2


def test_most_states_are_visited_before_the_goal():
    states = set()

    class Counting(Walker):
        def mark(self, cell, held):
            states.add((cell, held))
            return cell, held

    (maze,) = mazes_of("maze-p4011", 0, "most-states")
    assert Counting.least_time(maze) > straight_time(maze)
    assert len(states) > 0.8 * 10 * 10 * 1024


def test_a_variant_with_one_case_a_file_gets_more_files():
    assert sum(file.family == "traps-alone" for file in made("maze-p4011", 0)) == 40


@pytest.mark.parametrize("bounds", ODD_BOUNDS)
@pytest.mark.verify
def test_families_keep_to_any_bounds(bounds):
    files = made(bounds, 0, 1)
    assert files
    for file in files:
        tools.validate(file.text, parameters(bounds))


def test_an_unknown_slip_is_refused_with_the_known_ones():
    with pytest.raises(ValueError, match=r"`exposes` names 'keys-lost', but must be .*keys-spent"):
        detours.decoys(0, parameters("maze"), exposes=["keys-lost"])


def test_a_seed_gives_the_same_bytes_on_every_python():
    def digest(about_pickups):
        files = [file for file in made("maze", 0) if bool(re.search("pickups|-beats-", file.family)) == about_pickups]
        return hashlib.sha256("".join(file.text for file in files).encode()).hexdigest()[:16]

    assert (digest(False), digest(True)) == ("ae11240dbb9b5015", "235e6f5965106519")
