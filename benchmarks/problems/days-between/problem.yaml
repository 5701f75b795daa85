format: 1
title: Days between two dates
input: |
  repeat 2:
    y: 1900..2400, m: 1..12, d: 1..31
    where d <= 30 or m in (1, 3, 5, 7, 8, 10, 12)
    where m != 2 or d <= (29 if y % 4 == 0 and (y % 100 != 0 or y % 400 == 0) else 28)
