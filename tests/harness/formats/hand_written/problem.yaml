# A complete problem to change into your own. Its name is that of its folder.
# Only a solution and some cases are required: delete whatever you do not need.
format: 1
title: Best stretch
limits: {time: 1, memory: 256} # seconds, MiB

# Every function below gets these as `params`, and statement.md shows them as {{name}}.
parameters:
  max_days: 200000
  max_profit: 1000000000

# Above this `effort`, `fast_solve` answers alone. Below it, both solvers must agree.
reference_effort_limit: 500000

# Each is FILE.py:FUNCTION. A validator, solver, checker or generator may also be a program in any supported language.
tools:
  validate: rules.py:validate
  solve: rules.py:solve
  fast_solve: rules.py:fast_solve
  effort: rules.py:effort
  bounds: rules.py:bounds
  random_cases: inputs.py:random_cases
  mutate: inputs.py:mutate
  reduce: inputs.py:reduce

# A group scores when all its cases pass; with `aggregate: sum`, each case earns its share.
# Keep each trap in a group of its own, so that one slip does not cost every mark.
groups:
  - {name: samples, sample: true, files: samples}
  - name: small
    points: 30
    families:
      - {name: mixed, generator: inputs.py:mixed, count: 5, args: {days: 12, top: 20}}
      - {name: best-first, generator: inputs.py:best_at_an_end, args: {first: true}}
      - {name: best-last, generator: inputs.py:best_at_an_end, args: {first: false}}
  - name: losses
    points: 30
    families:
      - {name: only-losses, generator: inputs.py:only_losses, count: 2, args: {days: 8}}
      - {name: worst-day, generator: inputs.py:worst_day}
  - name: large
    points: 40
    families:
      - {name: mixed, generator: inputs.py:mixed}
      - {name: all-gains, generator: inputs.py:all_gains}
