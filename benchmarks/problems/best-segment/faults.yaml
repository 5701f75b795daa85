format: 1
solution: solutions/accepted/segment.c
faults:
  - name: empty-segment
    hint: The segment may not be empty, so the answer can be negative.
    edits:
      - {find: "best = a[0]", replace: "best = 0"}
    witness: "1\n-1\n"
  - name: sum-in-32-bits
    hint: A sum can be far above 2^31.
    edits:
      - {find: "best = a[0], sum = 0;", replace: "best = a[0];\n    int sum = 0;"}
    witness: "3\n1000000000 1000000000 1000000000\n"
  - name: restart-at-any-negative
    hint: A negative element can be worth crossing.
    edits:
      - {find: "sum > 0 ?", replace: "sum > 0 && a[i] >= 0 ?"}
    witness: "3\n8 -1 6\n"
  - name: first-element-skipped
    hint: The first element can start a longer segment.
    edits:
      - {find: "int i = 0; i < n; i++) {", replace: "int i = 1; i < n; i++) {"}
    witness: "2\n1 9\n"
  - name: array-too-small
    hint: There can be 200,000 elements.
    edits:
      - {find: "a[200000]", replace: "a[100005]"}
  - name: every-start-tried
    hint: Trying every start is quadratic.
    edits:
      - find: "sum = (sum > 0 ? sum : 0) + a[i];\n        if (sum > best) best = sum;"
        replace: |-
          sum = 0;
                  for (int j = i; j < n; j++) if ((sum += a[j]) > best) best = sum;
