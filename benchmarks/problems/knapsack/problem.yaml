format: 1
title: Knapsack
input: |
  n: 1..100, capacity: 1..100000
  repeat n:
    weight: 1..capacity, value: 1..1e9
