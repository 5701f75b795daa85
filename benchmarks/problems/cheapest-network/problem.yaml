format: 1
title: The cheapest network
input: |
  n: 1..200000, m: 0..200000
  repeat m:
    u: 1..n, v: 1..n, cost: 1..1e9
  where simple(u, v)
