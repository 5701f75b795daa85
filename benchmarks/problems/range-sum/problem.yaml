format: 1
title: Range sums with updates
input: |
  n: 1..200000, q: 1..200000
  a[n]: -1e9..1e9
  repeat q:
    one of:
      "1", i: 1..n, x: -1e9..1e9
      "2", l: 1..n, r: l..n
