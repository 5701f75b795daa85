format: 1
title: Distinct values
input: |
  t: 1..50000
  tests t:
    n: 1..200000
    a[n]: 1..1e6
  where sum(n) <= 200000
