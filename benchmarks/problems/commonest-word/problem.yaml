format: 1
title: The commonest word
input: |
  n: 1..100000
  word[n]: /[A-Za-z]{1,10}/
