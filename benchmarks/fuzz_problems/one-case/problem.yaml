format: 1
title: The best segment
input: |
  n: 1..200000
  a[n]: -1e9..1e9
