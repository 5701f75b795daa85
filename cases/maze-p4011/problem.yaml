format: 1
extends: maze
name: maze-p4011
title: Keys and doors (Luogu P4011)
origin: Luogu P4011
parameters: {no_way: "-1", repeated_edges: false, max_cases: 1, max_rows: 10, max_columns: 10, max_records: 149, max_keys: 14}
skip_solutions: [time_limit_exceeded/sets_and_tuples.py]
