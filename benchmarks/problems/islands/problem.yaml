format: 1
title: Islands
input: |
  n: 1..300, m: 1..300
  repeat n:
    row: /[.#]{m}/
