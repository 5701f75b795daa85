format: 1
title: Trimmed mean
comparison: {absolute_tolerance: 0.0001}
input: |
  n: 3..100
  score[n]: 0..10 decimals 2
