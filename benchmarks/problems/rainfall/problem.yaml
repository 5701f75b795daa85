format: 1
title: Rainfall
input: |
  repeat 0..1000 until "-999":
    reading: -50..300
