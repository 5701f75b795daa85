format: 1
title: A route through a grid
input: |
  n: 2..500, m: 2..500
  repeat n:
    row: /[.#ST]{m}/
  where count(row, "S") == 1, count(row, "T") == 1
