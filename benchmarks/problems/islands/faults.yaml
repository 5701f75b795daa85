format: 1
solution: solutions/accepted/islands.py
faults:
  - name: no-island
    hint: The map may be all water.
    edits:
      - {find: ", default=0", replace: ""}
    witness: "1 1\n.\n"
  - name: negative-index-wraps
    hint: In Python, index -1 is the last row or column.
    edits:
      - {find: "0 <= r < n and 0 <= c < m", replace: "-n <= r < n and -m <= c < m"}
    witness: "1 3\n#.#\n"
  - name: diagonals-join
    hint: Cells that touch only at a corner are not joined.
    edits:
      - {find: "(0, -1)]", replace: "(0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1)]"}
    witness: "2 2\n#.\n.#\n"
  - name: never-up
    hint: An island can bend back upwards.
    edits:
      - {find: " (-1, 0),", replace: ""}
    witness: "2 3\n#.#\n###\n"
  - name: square-assumed
    hint: The map need not be square.
    edits:
      - {find: "for c in range(m)", replace: "for c in range(n)"}
    witness: "1 2\n.#\n"
  - name: deep-recursion
    hint: A large island is deeper than the recursion limit.
    edits:
      - find: "    cells = [(row, column)]\n"
        replace: "    return 1 + sum(sink(row + dr, column + dc) for dr, dc in STEPS if is_land(row + dr, column + dc))\n"
