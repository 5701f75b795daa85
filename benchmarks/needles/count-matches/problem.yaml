format: 1
title: Counting matches
input: |
  text: /[a-z]{1,200000}/
  pattern: /[a-z]{1,len(text)}/
