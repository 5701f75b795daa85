format: 1
name: maze
title: Keys and doors
origin: SWUST OJ 2521
limits: {time: 2, memory: 512, output: 8}
free_spacing: true
reference_effort_limit: 100000

parameters:
  max_rows: 50
  max_columns: 50
  max_colours: 10
  max_records: 500
  max_keys: 50
  max_cases: 20
  repeated_edges: true
  no_way: zhuding gudu yisheng

input: |
  tests 1..max_cases until end:
    N: 1..max_rows, M: 1..max_columns, P: 0..max_colours
    K: 0..max_records
    repeat K:
      x1: 1..N, y1: 1..M, x2: 1..N, y2: 1..M, g: 0..P
      where abs(x1 - x2) + abs(y1 - y2) == 1
    where repeated_edges or distinct(x1 + x2, y1 + y2)  # An edge is known by its midpoint.
    S: 0..max_keys
    repeat S:
      x: 1..N, y: 1..M, q: 1..P

solution_parameters:
  - '"{no_way}"'
  - MAX_ROWS {max_rows}
  - MAX_COLUMNS {max_columns}
  - MAX_COLOURS {max_colours}
  - MAX_ROWS = {max_rows}
  - MAX_COLUMNS = {max_columns}
  - MAX_COLOURS = {max_colours}

# Each of these knows more of mazes than the tool that `input` would supply.
tools:
  validate: reference.maze.tools:validate
  solve: reference.maze.tools:solve
  fast_solve: reference.maze.tools:fast_solve
  effort: reference.maze.tools:effort
  replay: reference.maze.tools:replay
  check_parameters: reference.maze.tools:check_parameters
  split: reference.maze.tools:split
  join: reference.maze.tools:join
  bounds: reference.maze.tools:bounds
  explain: reference.maze.tools:explain
  draw: reference.maze.tools:draw
  phrases: generators.maze.tools:phrases
  random_cases: generators.maze.tools:random_cases
  mutate: generators.maze.tools:mutate
  reduce: generators.maze.tools:reduce
  space: generators.maze.tools:space
  enumerate: generators.maze.tools:enumerate_cases
  strategy: generators.maze.tools:strategy

# docs/reference/maze.md describes the groups. Each trap appears in its own group and in `large`, and nowhere else.
groups:
  - {name: samples, sample: true, files: samples}

  - name: basics
    points: 10
    families:
      - name: open-wide
        generator: generators.maze.families.basics:open_grid
        args: {rows: 3, columns: 8}
      - name: open-tall
        generator: generators.maze.families.basics:open_grid
        args: {rows: 7, columns: 2}
      - name: walls-only
        generator: generators.maze.families.basics:walls_only
        count: 2
      - name: one-door
        generator: generators.maze.families.basics:locked
        count: 2
        args: {exposes: [colours-up-to-s, doors-ignored, walls-ignored]}
      - name: few-doors
        generator: generators.maze.families.basics:locked
        count: 2
        args: {colours: 3, gaps: 0.1}
      - name: door-going-up
        generator: generators.maze.families.basics:door_on_the_way
        args: {heading: up}
      - name: door-going-left
        generator: generators.maze.families.basics:door_on_the_way
        args: {heading: left}
      - name: key-at-the-end
        generator: generators.maze.families.basics:key_at_the_end
      - name: no-keys
        generator: generators.maze.families.basics:doors_without_keys
        count: 2
      - name: single-row
        generator: generators.maze.families.basics:single_line
        args: {upright: false, length: 7}
      - name: single-column
        generator: generators.maze.families.basics:single_line
        args: {upright: true, length: 6}

  - name: one-cell
    points: 4
    families:
      - name: bare
        generator: generators.maze.families.basics:one_cell
        args: {colours: 0, keys: 0}
      - name: colours
        generator: generators.maze.families.basics:one_cell
        args: {colours: 3, keys: 0}
      - name: with-key
        generator: generators.maze.families.basics:one_cell
        args: {colours: 2, keys: 1}
      - name: two-in-a-row
        generator: generators.maze.families.basics:open_grid
        args: {rows: 1, columns: 2}
      - name: two-in-a-column
        generator: generators.maze.families.basics:open_grid
        args: {rows: 2, columns: 1}

  - name: start-keys
    points: 8
    families:
      - name: only-key
        generator: generators.maze.families.keys:start_key
        count: 2
        args: {colours: 1}
      - name: one-of-three
        generator: generators.maze.families.keys:start_key
        count: 2
        args: {colours: 3}
      - name: locked-in
        generator: generators.maze.families.keys:locked_in
        count: 2

  - name: stacked-keys
    points: 8
    families:
      - name: two-keys
        generator: generators.maze.families.keys:stack
        count: 2
        args: {height: 2}
      - name: four-keys
        generator: generators.maze.families.keys:stack
        args: {height: 4}
      - name: nine-keys
        generator: generators.maze.families.keys:every_key_stacked
      - name: key-twice
        generator: generators.maze.families.keys:same_key_again
        count: 2
        args: {times: 2}
      - name: known-key-on-top
        generator: generators.maze.families.keys:known_key_on_top
        count: 2
      - name: heap
        generator: generators.maze.families.keys:heap

  - name: repeated-edges
    points: 8
    families:
      - name: two-doors
        generator: generators.maze.families.records:several_doors
        count: 2
        args: {doors: 2}
      - name: four-doors
        generator: generators.maze.families.records:several_doors
        args: {doors: 4}
      - name: six-doors
        generator: generators.maze.families.records:several_doors
        args: {doors: 6}
      - name: wall-then-door
        generator: generators.maze.families.records:wall_and_door
        count: 2
        args: {order: wall door}
      - name: door-then-wall
        generator: generators.maze.families.records:wall_and_door
        count: 2
        args: {order: door wall}
      - name: wall-between-doors
        generator: generators.maze.families.records:wall_and_door
        args: {order: door wall door}
      - name: door-twice
        generator: generators.maze.families.records:same_record_again
        count: 2
        args: {kind: door, times: 2}
      - name: wall-twice
        generator: generators.maze.families.records:same_record_again
        count: 2
        args: {kind: wall, times: 2}
      - name: crowded-edge
        generator: generators.maze.families.records:crowded_edge

  - name: reversed-ends
    points: 6
    families:
      - name: all-reversed
        generator: generators.maze.families.records:reversed_ends
        count: 2
        args: {share: 1}
      - name: half-reversed
        generator: generators.maze.families.records:reversed_ends
        count: 2
        args: {share: 0.5}
      - name: reversed-going-up
        generator: generators.maze.families.basics:door_on_the_way
        args: {heading: up, reverse: true}
      - name: reversed-going-left
        generator: generators.maze.families.basics:door_on_the_way
        args: {heading: left, reverse: true}

  - name: colour-10
    points: 8
    families:
      - name: only-colour
        generator: generators.maze.families.keys:top_colour
        args: {colours: 1, turn: 1}
      - name: second-of-three
        generator: generators.maze.families.keys:top_colour
        args: {colours: 3, turn: 2}
      - name: first-of-ten
        generator: generators.maze.families.keys:top_colour
        args: {colours: 10, turn: 1}
      - name: last-of-ten
        generator: generators.maze.families.keys:top_colour
        args: {colours: 10, turn: 10, exposes: [key-10-ignored, door-10-ignored]}
      - name: door-stays-shut
        generator: generators.maze.families.keys:top_door_stays_shut
        count: 2
      - name: key-unused
        generator: generators.maze.families.keys:top_key_unused

  - name: no-way
    points: 8
    families:
      - name: start-walled-in
        generator: generators.maze.families.no_way:walled_off
        args: {place: start}
      - name: cut-in-two
        generator: generators.maze.families.no_way:walled_off
        args: {place: middle}
      - name: goal-walled-off
        generator: generators.maze.families.no_way:walled_off
        args: {place: goal}
      - name: key-walled-off
        generator: generators.maze.families.no_way:walled_off
        args: {place: key}
      - name: only-key-missing
        generator: generators.maze.families.no_way:key_missing
        args: {colours: 1}
      - name: one-key-missing
        generator: generators.maze.families.no_way:key_missing
        args: {colours: 4}
      - name: key-behind-its-door
        generator: generators.maze.families.no_way:key_behind_its_door
        count: 2
        args: {on_goal: false}
      - name: key-on-goal
        generator: generators.maze.families.no_way:key_behind_its_door
        args: {on_goal: true}
      - name: cycle-of-two
        generator: generators.maze.families.no_way:cycle_of_locks
        args: {length: 2}
      - name: cycle-of-three
        generator: generators.maze.families.no_way:cycle_of_locks
        args: {length: 3}
      - name: row-with-wall
        generator: generators.maze.families.no_way:blocked_line
        args: {upright: false, kind: wall}
      - name: row-with-door
        generator: generators.maze.families.no_way:blocked_line
        args: {upright: false, kind: door}
      - name: column-with-wall
        generator: generators.maze.families.no_way:blocked_line
        args: {upright: true, kind: wall}
      - name: column-with-door
        generator: generators.maze.families.no_way:blocked_line
        args: {upright: true, kind: door}
      - name: way-after-all
        generator: generators.maze.families.basics:locked
        args: {colours: 4}

  - name: detours
    points: 10
    families:
      - name: chain-across
        generator: generators.maze.families.detours:key_chain
        args: {colours: 9, upright: false}
      - name: chain-down
        generator: generators.maze.families.detours:key_chain
        args: {colours: 6, upright: true}
      - name: key-order
        generator: generators.maze.families.detours:key_order
        count: 2
        args: {colours: 4}
      - name: equal-sums
        generator: generators.maze.families.detours:key_order
        count: 2
        args: {colours: 6, exposes: [visited-by-colour-sum]}
      - name: door-wins
        generator: generators.maze.families.detours:rival_routes
        count: 2
        args: {winner: door, exposes: [doors-as-last-resort, doors-ignored]}
      - name: around-wins
        generator: generators.maze.families.detours:rival_routes
        count: 2
        args: {winner: around}
      - name: spare-keys
        generator: generators.maze.families.detours:spare_keys
        count: 2
      - name: one-key-many-doors
        generator: generators.maze.families.detours:one_key_many_doors
        count: 2
      - name: decoys
        generator: generators.maze.families.detours:decoys
        count: 2
      - name: pickups-win
        generator: generators.maze.families.pickups:two_lanes
        args: {colours: 4, shorter: spread, longer: bare}
      - name: many-pickups-win
        generator: generators.maze.families.pickups:two_lanes
        args: {colours: 9, shorter: spread, longer: bare}
      - name: pickups-lose
        generator: generators.maze.families.pickups:two_lanes
        args: {colours: 4, shorter: bare, longer: spread}
      - name: many-pickups-lose
        generator: generators.maze.families.pickups:two_lanes
        args: {colours: 9, shorter: bare, longer: spread}

  - name: many-cases
    points: 8
    families:
      - name: wall-in-last-row
        generator: generators.maze.families.many_cases:leftover
        args: {kind: wall, side: row}
      - name: wall-in-last-column
        generator: generators.maze.families.many_cases:leftover
        args: {kind: wall, side: column}
      - name: door-in-last-row
        generator: generators.maze.families.many_cases:leftover
        args: {kind: door, side: row}
      - name: door-in-last-column
        generator: generators.maze.families.many_cases:leftover
        args: {kind: door, side: column}
      - name: key-in-last-row
        generator: generators.maze.families.many_cases:leftover
        args: {kind: key, side: row}
      - name: key-in-last-column
        generator: generators.maze.families.many_cases:leftover
        args: {kind: key, side: column}
      - name: same-size
        generator: generators.maze.families.many_cases:full_file
        count: 2
        args: {sizes: same}
      - name: growing
        generator: generators.maze.families.many_cases:full_file
        args: {sizes: growing}
      - name: shrinking
        generator: generators.maze.families.many_cases:full_file
        args: {sizes: shrinking}
      - name: any-size
        generator: generators.maze.families.many_cases:full_file
        args: {sizes: any}

  - name: medium
    points: 12
    families:
      - name: open-floor
        generator: generators.maze.families.basics:open_grid
        args: {rows: 200, columns: 200}
      - name: longest-row
        generator: generators.maze.families.basics:single_line
        args: {upright: false, length: 200}
      - name: longest-column
        generator: generators.maze.families.basics:single_line
        args: {upright: true, length: 200}
      - name: wide
        generator: generators.maze.families.big:rooms
        args: {height: 0.2, width: 1}
      - name: tall
        generator: generators.maze.families.big:rooms
        args: {height: 1, width: 0.2}
      - name: far-corners
        generator: generators.maze.families.big:far_corners
        count: 2
      - name: last-wall
        generator: generators.maze.families.big:full_lists
        args: {last: wall}
      - name: last-door
        generator: generators.maze.families.big:full_lists
        args: {last: door}
      - name: all-doors
        generator: generators.maze.families.big:full_lists
        args: {last: wall, filler: door}
      - name: all-walls
        generator: generators.maze.families.big:full_of_walls
      - name: one-good-key
        generator: generators.maze.families.big:one_good_key
      - name: long-walk-across
        generator: generators.maze.families.big:longest_walk
        args: {upright: false}
      - name: long-walk-down
        generator: generators.maze.families.big:longest_walk
        args: {upright: true}

  - name: large
    points: 10
    families:
      - name: most-states
        generator: generators.maze.families.big:most_states
        args: {keys: [start, diagonal]}
      - name: longest-queue
        generator: generators.maze.families.big:most_states
        args: {keys: [diagonal, start]}
      - name: sealed
        generator: generators.maze.families.big:most_states
        args: {keys: [start], sealed: true}
      - name: longest-walk-across
        generator: generators.maze.families.big:longest_walk
        args: {upright: false, every_colour: true}
      - name: longest-walk-down
        generator: generators.maze.families.big:longest_walk
        args: {upright: true, every_colour: true}
      - name: every-bound
        generator: generators.maze.families.mixed:every_bound
        count: 2
      - name: largest-in-a-row
        generator: generators.maze.families.mixed:largest_in_a_row
      - name: leftovers-at-the-goal
        generator: generators.maze.families.mixed:leftovers_at_the_goal
      - name: stack-on-start
        generator: generators.maze.families.mixed:stack_on_start
        count: 2
      - name: doors-back-to-back
        generator: generators.maze.families.mixed:doors_back_to_back
        count: 2
      - name: ten-keys
        generator: generators.maze.families.keys:every_key_stacked
        args: {every_colour: true}
      - name: ten-doors
        generator: generators.maze.families.mixed:every_door_stacked
      - name: traps-together
        generator: generators.maze.families.mixed:traps_together
        count: 6
      - name: traps-alone
        generator: generators.maze.families.mixed:traps_together
        count: 40
        args: {only_alone: true}
      - name: spread-beats-stack
        generator: generators.maze.families.pickups:two_lanes
        count: 2
        args: {colours: 7, shorter: spread, longer: stacked}
      - name: stack-beats-spread
        generator: generators.maze.families.pickups:two_lanes
        count: 2
        args: {colours: 7, shorter: stacked, longer: spread}
      - name: stack-beats-bare
        generator: generators.maze.families.pickups:two_lanes
        count: 2
        args: {colours: 9, shorter: stacked, longer: bare}
