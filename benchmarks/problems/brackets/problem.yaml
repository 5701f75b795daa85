format: 1
title: Balanced brackets
input: |
  t: 1..10000
  tests t:
    s: /[()\[\]{}]{1,200000}/
  where sum(len(s)) <= 200000
