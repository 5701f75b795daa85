format: 1
title: Flight prices
input: |
  n: 1..100000, m: 0..200000
  repeat m:
    u: 1..n, v: 1..n, price: 1..1e9
