format: 1
title: The shortest route
input: |
  n: 1..200000, m: 0..200000
  repeat m:
    u: 1..n, v: 1..n, w: 1..1e9
