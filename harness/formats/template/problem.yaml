# This file and one program in solutions/accepted/ are a whole problem.
format: 1
title: Best stretch
limits: {time: 1, memory: 256} # seconds, MiB
parameters: {max_days: 200000, max_profit: 1000000000} # statement.md shows these as {{name}}

# One line for each line of the input. The validator, the test data, fuzzing and shrinking all come from it.
input: |
  n: 1..max_days
  profit[n]: -max_profit..max_profit
