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

solution_parameters:
  - '"{no_way}"'
  - MAX_ROWS {max_rows}
  - MAX_COLUMNS {max_columns}
  - MAX_COLOURS {max_colours}
  - MAX_ROWS = {max_rows}
  - MAX_COLUMNS = {max_columns}
  - MAX_COLOURS = {max_colours}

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

groups:
  - {name: samples, sample: true, files: samples}
  - name: basics
    points: 40
    families:
      - {name: puzzle, generator: generators.maze.families.mixed:small, count: 8}
  - name: large
    points: 60
    families:
      - {name: mixed, generator: generators.maze.families.mixed:mixed, count: 8}
