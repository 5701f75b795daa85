format: 1
title: The diameter of a tree
input: |
  t: 1..10000
  tests t:
    n: 1..200000
    repeat n - 1:
      u: 1..n, v: 1..n, w: 1..1e9
    where tree(n, u, v)
  where sum(n) <= 200000
