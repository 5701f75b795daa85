format: 1
solution: solutions/accepted/rainfall.py
faults:
  - name: stops-at-any-negative
    hint: Only -999 ends the list.
    edits:
      - {find: "!= -999", replace: ">= 0"}
    witness: "-1\n0\n-999\n"
  - name: zeros-skipped
    hint: A reading of 0 is valid.
    edits:
      - {find: "reading >= 0", replace: "reading > 0"}
    witness: "0\n-999\n"
  - name: no-data-missed
    hint: There may be no valid reading.
    edits:
      - {find: "if readings:", replace: "if readings is not None:"}
    witness: "-999\n"
  - name: last-run-missed
    hint: The longest dry run may be at the very end.
    edits:
      - find: "    run = run + 1 if reading == 0 else 0\n    longest = max(longest, run)"
        replace: "    if reading == 0:\n        run += 1\n    else:\n        longest = max(longest, run)\n        run = 0"
    witness: "0\n-999\n"
  - name: run-never-reset
    hint: Rain ends a dry run.
    edits:
      - {find: "reading == 0 else 0", replace: "reading == 0 else run"}
    witness: "0\n9\n0\n-999\n"
  - name: mean-rounded
    hint: The mean is rounded down.
    edits:
      - {find: "sum(readings) // len(readings)", replace: "round(sum(readings) / len(readings))"}
    witness: "0\n3\n-999\n"
