format: 1
solution: solutions/accepted/fenwick.c
faults:
  - name: old-value-kept
    hint: A position can be set more than once.
    edits:
      - {find: "            a[x] = y;\n", replace: ""}
    witness: "1 3\n0\n1 1 -1\n1 1 0\n2 1 1\n"
  - name: left-end-excluded
    hint: The range includes its left end.
    edits:
      - {find: "prefix(x - 1)", replace: "prefix(x)"}
    witness: "1 1\n7\n2 1 1\n"
  - name: last-node-not-updated
    hint: The tree has a node n.
    edits:
      - {find: "for (; i <= n;", replace: "for (; i < n;"}
    witness: "1 1\n7\n2 1 1\n"
  - name: sum-in-32-bits
    hint: A sum can be far above 2^31.
    edits:
      - {find: "long long sum = 0;", replace: "int sum = 0;"}
    witness: "3 1\n1000000000 1000000000 1000000000\n2 1 3\n"
  - name: update-adds
    hint: An update sets the value and does not add to it.
    edits:
      - {find: "(long long)y - a[x]", replace: "y"}
    witness: "1 2\n5\n1 1 2\n2 1 1\n"
  - name: range-scanned
    hint: Adding up each range takes n * q steps.
    edits:
      - find: "printf(\"%lld\\n\", prefix(y) - prefix(x - 1));"
        replace: |-
          long long sum = 0;
                      for (int i = x; i <= y; i++) sum += a[i];
                      printf("%lld\n", sum);
