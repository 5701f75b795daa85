format: 1
title: Bulk discount
input: |
  n: 5..20
  repeat n:
    price: 100..100000, quantity: 1..100
