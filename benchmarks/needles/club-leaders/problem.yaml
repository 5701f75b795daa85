format: 1
title: Club leaders
input: |
  n: 1..200000, q: 1..200000
  repeat q:
    one of:
      "1", u: 1..n, v: 1..n
      "2", x: 1..n
