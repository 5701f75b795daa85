format: 1
title: The next day
input: |
  y: 1583..9998, m: 1..12, d: 1..31
  where d <= 30 or m in (1, 3, 5, 7, 8, 10, 12)
  where m != 2 or d <= (29 if y % 4 == 0 and (y % 100 != 0 or y % 400 == 0) else 28)
