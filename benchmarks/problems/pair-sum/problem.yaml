format: 1
title: Pairs with a given sum
input: |
  n: 1..200000, k: -2e9..2e9
  a[n]: -1e9..1e9
