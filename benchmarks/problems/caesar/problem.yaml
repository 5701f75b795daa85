format: 1
title: Caesar cipher
input: |
  k: -100..100
  line: /[!-~]([ -~]{0,198}[!-~])?/
