format: 1
solution: solutions/accepted/mean.c
faults:
  - name: low-starts-at-zero
    hint: The lowest score can be above 0.
    edits:
      - {find: "low = 10", replace: "low = 0"}
    witness: "3\n10 10 7.5\n"
  - name: else-if
    hint: A score can be both the lowest and the highest so far.
    edits:
      - {find: "if (score[i] > high)", replace: "else if (score[i] > high)"}
    witness: "3\n7.5 0 0\n"
  - name: all-extremes-dropped
    hint: Only one highest and one lowest score are dropped.
    edits:
      - {find: "sum += score[i];", replace: "if (score[i] != low && score[i] != high) sum += score[i];"}
      - {find: "(sum - low - high)", replace: "sum"}
    witness: "3\n0 10 10\n"
  - name: integer-sum
    hint: Scores have fractions.
    edits:
      - {find: "double score[100], sum = 0,", replace: "int sum = 0;\n    double score[100],"}
    witness: "3\n0 0 7.5\n"
  - name: two-decimals
    hint: Two decimals are not precise enough.
    edits:
      - {find: "%.6f", replace: "%.2f"}
    witness: "4\n0 10 0 0.91\n"
