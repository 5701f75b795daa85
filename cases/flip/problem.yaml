format: 1
name: flip
title: Flip Game
origin: POJ 1753, Timus 1060
limits: {time: 2, memory: 256, output: 1}

# A variant may have any shape of up to 20 cells. Families for which it has no board are left out.
parameters:
  rows: 4
  columns: 4
  no_way: Impossible
solution_parameters: ['"{no_way}"', "ROWS = {rows}", "COLUMNS = {columns}"]

input: |
  repeat rows:
    row: /[bw]{columns}/

free_spacing: true
reference_effort_limit: 200000

tools:
  validate: reference.flip.validator:validate
  check_parameters: reference.flip.tools:check_parameters
  solve: reference.flip.tools:solve
  fast_solve: reference.flip.tools:fast_solve
  effort: reference.flip.tools:effort
  replay: reference.flip.tools:replay
  phrases: reference.flip.tools:phrases
  bounds: reference.flip.tools:bounds
  explain: reference.flip.tools:explain
  draw: reference.flip.tools:draw
  random_cases: generators.flip.fuzzing:random_cases
  mutate: generators.flip.fuzzing:mutate
  reduce: generators.flip.fuzzing:reduce
  space: generators.flip.fuzzing:space
  enumerate: generators.flip.fuzzing:enumerate_boards
  strategy: generators.flip.strategies:strategy

groups:
  - {name: samples, sample: true, files: samples}

  # No move is needed.
  - name: finished
    points: 10
    families:
      - {name: all-white, generator: &finished "generators.flip.families:finished", args: {colour: white}}
      - {name: all-black, generator: *finished, args: {colour: black}}

  # Only all white gives the answer. Each cell's move, and each choice of cells along a side, decides a board.
  - name: nearer-white
    points: 15
    families:
      - {name: white-move-1, generator: &one-move "generators.flip.families:one_move", args: {colour: white, cell: 1}}
      - {name: white-move-2, generator: *one-move, args: {colour: white, cell: 2}}
      - {name: white-move-3, generator: *one-move, args: {colour: white, cell: 3}}
      - {name: white-move-4, generator: *one-move, args: {colour: white, cell: 4}}
      - {name: white-move-5, generator: *one-move, args: {colour: white, cell: 5}}
      - {name: white-move-6, generator: *one-move, args: {colour: white, cell: 6}}
      - {name: white-move-7, generator: *one-move, args: {colour: white, cell: 7}}
      - {name: white-move-8, generator: *one-move, args: {colour: white, cell: 8}}
      - {name: white-move-9, generator: *one-move, args: {colour: white, cell: 9}}
      - {name: white-move-10, generator: *one-move, args: {colour: white, cell: 10}}
      - {name: white-move-11, generator: *one-move, args: {colour: white, cell: 11}}
      - {name: white-move-12, generator: *one-move, args: {colour: white, cell: 12}}
      - {name: white-move-13, generator: *one-move, args: {colour: white, cell: 13}}
      - {name: white-move-14, generator: *one-move, args: {colour: white, cell: 14}}
      - {name: white-move-15, generator: *one-move, args: {colour: white, cell: 15}}
      - {name: white-move-16, generator: *one-move, args: {colour: white, cell: 16}}
      - {name: white-move-17, generator: *one-move, args: {colour: white, cell: 17}}
      - {name: white-move-18, generator: *one-move, args: {colour: white, cell: 18}}
      - {name: white-move-19, generator: *one-move, args: {colour: white, cell: 19}}
      - {name: white-move-20, generator: *one-move, args: {colour: white, cell: 20}}
      - {name: white-top-3, generator: &side-pattern "generators.flip.families:side_pattern", args: {colour: white, side: top, pattern: 3}}
      - {name: white-top-5, generator: *side-pattern, args: {colour: white, side: top, pattern: 5}}
      - {name: white-top-6, generator: *side-pattern, args: {colour: white, side: top, pattern: 6}}
      - {name: white-top-7, generator: *side-pattern, args: {colour: white, side: top, pattern: 7}}
      - {name: white-top-9, generator: *side-pattern, args: {colour: white, side: top, pattern: 9}}
      - {name: white-top-10, generator: *side-pattern, args: {colour: white, side: top, pattern: 10}}
      - {name: white-top-11, generator: *side-pattern, args: {colour: white, side: top, pattern: 11}}
      - {name: white-top-12, generator: *side-pattern, args: {colour: white, side: top, pattern: 12}}
      - {name: white-top-13, generator: *side-pattern, args: {colour: white, side: top, pattern: 13}}
      - {name: white-top-14, generator: *side-pattern, args: {colour: white, side: top, pattern: 14}}
      - {name: white-bottom-3, generator: *side-pattern, args: {colour: white, side: bottom, pattern: 3}}
      - {name: white-bottom-6, generator: *side-pattern, args: {colour: white, side: bottom, pattern: 6}}
      - {name: white-bottom-9, generator: *side-pattern, args: {colour: white, side: bottom, pattern: 9}}
      - {name: white-bottom-11, generator: *side-pattern, args: {colour: white, side: bottom, pattern: 11}}
      - {name: white-bottom-13, generator: *side-pattern, args: {colour: white, side: bottom, pattern: 13}}
      - {name: white-top-all, generator: *side-pattern, args: {colour: white, side: top, pattern: -1}}
      - {name: white-bottom-all, generator: *side-pattern, args: {colour: white, side: bottom, pattern: -1}}
      - {name: white-left-all, generator: *side-pattern, args: {colour: white, side: left, pattern: -1}}
      - {name: white-right-all, generator: *side-pattern, args: {colour: white, side: right, pattern: -1}}
      - {name: white-farthest, generator: &farthest "generators.flip.families:farthest", args: {colour: white}}

  # The same for all black.
  - name: nearer-black
    points: 15
    families:
      - {name: black-move-1, generator: *one-move, args: {colour: black, cell: 1}}
      - {name: black-move-2, generator: *one-move, args: {colour: black, cell: 2}}
      - {name: black-move-3, generator: *one-move, args: {colour: black, cell: 3}}
      - {name: black-move-4, generator: *one-move, args: {colour: black, cell: 4}}
      - {name: black-move-5, generator: *one-move, args: {colour: black, cell: 5}}
      - {name: black-move-6, generator: *one-move, args: {colour: black, cell: 6}}
      - {name: black-move-7, generator: *one-move, args: {colour: black, cell: 7}}
      - {name: black-move-8, generator: *one-move, args: {colour: black, cell: 8}}
      - {name: black-move-9, generator: *one-move, args: {colour: black, cell: 9}}
      - {name: black-move-10, generator: *one-move, args: {colour: black, cell: 10}}
      - {name: black-move-11, generator: *one-move, args: {colour: black, cell: 11}}
      - {name: black-move-12, generator: *one-move, args: {colour: black, cell: 12}}
      - {name: black-move-13, generator: *one-move, args: {colour: black, cell: 13}}
      - {name: black-move-14, generator: *one-move, args: {colour: black, cell: 14}}
      - {name: black-move-15, generator: *one-move, args: {colour: black, cell: 15}}
      - {name: black-move-16, generator: *one-move, args: {colour: black, cell: 16}}
      - {name: black-move-17, generator: *one-move, args: {colour: black, cell: 17}}
      - {name: black-move-18, generator: *one-move, args: {colour: black, cell: 18}}
      - {name: black-move-19, generator: *one-move, args: {colour: black, cell: 19}}
      - {name: black-move-20, generator: *one-move, args: {colour: black, cell: 20}}
      - {name: black-top-3, generator: *side-pattern, args: {colour: black, side: top, pattern: 3}}
      - {name: black-top-5, generator: *side-pattern, args: {colour: black, side: top, pattern: 5}}
      - {name: black-top-6, generator: *side-pattern, args: {colour: black, side: top, pattern: 6}}
      - {name: black-top-7, generator: *side-pattern, args: {colour: black, side: top, pattern: 7}}
      - {name: black-top-9, generator: *side-pattern, args: {colour: black, side: top, pattern: 9}}
      - {name: black-top-10, generator: *side-pattern, args: {colour: black, side: top, pattern: 10}}
      - {name: black-top-11, generator: *side-pattern, args: {colour: black, side: top, pattern: 11}}
      - {name: black-top-12, generator: *side-pattern, args: {colour: black, side: top, pattern: 12}}
      - {name: black-top-13, generator: *side-pattern, args: {colour: black, side: top, pattern: 13}}
      - {name: black-top-14, generator: *side-pattern, args: {colour: black, side: top, pattern: 14}}
      - {name: black-bottom-5, generator: *side-pattern, args: {colour: black, side: bottom, pattern: 5}}
      - {name: black-bottom-7, generator: *side-pattern, args: {colour: black, side: bottom, pattern: 7}}
      - {name: black-bottom-10, generator: *side-pattern, args: {colour: black, side: bottom, pattern: 10}}
      - {name: black-bottom-12, generator: *side-pattern, args: {colour: black, side: bottom, pattern: 12}}
      - {name: black-bottom-14, generator: *side-pattern, args: {colour: black, side: bottom, pattern: 14}}
      - {name: black-top-all, generator: *side-pattern, args: {colour: black, side: top, pattern: -1}}
      - {name: black-bottom-all, generator: *side-pattern, args: {colour: black, side: bottom, pattern: -1}}
      - {name: black-left-all, generator: *side-pattern, args: {colour: black, side: left, pattern: -1}}
      - {name: black-right-all, generator: *side-pattern, args: {colour: black, side: right, pattern: -1}}
      - {name: black-farthest, generator: *farthest, args: {colour: black}}

  # Ordinary boards, as near to white as to black.
  - name: either-colour
    points: 20
    families:
      - {name: answer-2, generator: &either-colour "generators.flip.families:either_colour", count: 2, args: {answer: 2}}
      - {name: answer-3, generator: *either-colour, count: 2, args: {answer: 3}}
      - {name: answer-4, generator: *either-colour, count: 2, args: {answer: 4}}
      - {name: answer-5, generator: *either-colour, count: 2, args: {answer: 5}}
      - {name: any-answer, generator: *either-colour, count: 2}

  # As many moves as a board can need.
  - name: deepest
    points: 10
    families:
      - {name: deepest, generator: "generators.flip.families:deepest", count: 4}

  # No way, so a search runs to its end.
  - name: impossible
    points: 15
    families:
      - {name: impossible, generator: "generators.flip.families:impossible", count: 2}
      - {name: far-miss-1, generator: &far-miss "generators.flip.families:far_miss", args: {kind: 1}}
      - {name: far-miss-2, generator: *far-miss, args: {kind: 2}}
      - {name: far-miss-3, generator: *far-miss, args: {kind: 3}}

  # No way, but only one piece is to blame.
  - name: one-piece-off
    points: 15
    families:
      - {name: lone-piece-1, generator: &lone-piece "generators.flip.families:lone_piece", args: {cell: 1}}
      - {name: lone-piece-2, generator: *lone-piece, args: {cell: 2}}
      - {name: lone-piece-3, generator: *lone-piece, args: {cell: 3}}
      - {name: lone-piece-4, generator: *lone-piece, args: {cell: 4}}
      - {name: lone-piece-5, generator: *lone-piece, args: {cell: 5}}
      - {name: lone-piece-6, generator: *lone-piece, args: {cell: 6}}
      - {name: lone-piece-7, generator: *lone-piece, args: {cell: 7}}
      - {name: lone-piece-8, generator: *lone-piece, args: {cell: 8}}
      - {name: lone-piece-9, generator: *lone-piece, args: {cell: 9}}
      - {name: lone-piece-10, generator: *lone-piece, args: {cell: 10}}
      - {name: lone-piece-11, generator: *lone-piece, args: {cell: 11}}
      - {name: lone-piece-12, generator: *lone-piece, args: {cell: 12}}
      - {name: lone-piece-13, generator: *lone-piece, args: {cell: 13}}
      - {name: lone-piece-14, generator: *lone-piece, args: {cell: 14}}
      - {name: lone-piece-15, generator: *lone-piece, args: {cell: 15}}
      - {name: lone-piece-16, generator: *lone-piece, args: {cell: 16}}
      - {name: lone-piece-17, generator: *lone-piece, args: {cell: 17}}
      - {name: lone-piece-18, generator: *lone-piece, args: {cell: 18}}
      - {name: lone-piece-19, generator: *lone-piece, args: {cell: 19}}
      - {name: lone-piece-20, generator: *lone-piece, args: {cell: 20}}
      - {name: near-miss, generator: "generators.flip.families:near_miss", count: 3}
