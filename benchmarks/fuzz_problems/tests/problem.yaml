format: 1
title: The best segment, with several tests in a file
input: |
  t: 1..10000
  tests t:
    n: 1..200000
    a[n]: -1e9..1e9
  where sum(n) <= 200000
