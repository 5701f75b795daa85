format: 1
title: Counting divisors
input: |
  t: 1..10
  tests t:
    n: 1..1e12
