format: 1
title: Course grade
input: |
  homework: 0..100, midterm: 0..100, exam: 0..100
