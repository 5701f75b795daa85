# Known faults: each is a small edit to one accepted solution, with a hint for a student and an input that exposes it.
# A fault has a `likeness` where its outputs depend on the order of the steps, or on when the goal is tested.
format: 1
solution: solutions/accepted/search.c
faults:
  # Reading
  - name: first-case-only
    hint: The input holds several cases. Keep reading until the end of the file.
    edits:
      - {find: 'while (scanf', replace: 'if (scanf'}
    witness: "1 2 0\n0\n0\n1 3 0\n0\n0\n"
  - name: stops-at-no-colours
    hint: P may be 0, and that does not end the input.
    edits:
      - {find: '== 3)', replace: '== 3 && p)'}
    witness: "1 2 0\n0\n0\n"
  - name: rows-and-columns-swapped
    hint: N, the first number, counts the rows, and M the columns.
    edits:
      - {find: '&n, &m', replace: '&m, &n'}
    witness: "2 3 0\n2\n1 3 2 3 0\n2 2 2 3 0\n0\n"
  - name: x-read-as-column
    hint: In a cell (x, y), x is the row and y is the column.
    edits:
      - {find: '&x1, &y1, &x2, &y2', replace: '&y1, &x1, &y2, &x2'}
      - {find: '&x, &y, &q', replace: '&y, &x, &q'}
    witness: "2 3 0\n2\n1 3 2 3 0\n2 2 2 3 0\n0\n"
  - name: key-cell-swapped
    hint: A key is given as row, column, colour, in that order.
    edits:
      - {find: '&x, &y, &q', replace: '&y, &x, &q'}
    witness: "2 2 1\n2\n1 1 1 2 1\n2 1 2 2 0\n1\n2 1 1\n"
  - name: records-cut-at-150
    hint: The list of walls and doors can be longer than your array. Check the bound on K.
    edits:
      - {find: 'block(x1, y1, x2, y2, g);', replace: "if (i >= 150) continue;\nblock(x1, y1, x2, y2, g);"}
    witness: "1 3 1\n151\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 1 1 2 0\n1\n1 2 1\n"
  - name: last-record-slot-missing
    hint: When K is at its bound, the last record is lost. Is its array one too short?
    edits:
      - {find: 'block(x1, y1, x2, y2, g);', replace: "if (i >= 499) continue;\nblock(x1, y1, x2, y2, g);"}
    witness: "1 3 1\n500\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n\
      1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 2 1 3 1\n1 1 1 2 0\n1\n1 2 1\n"
  - name: keys-cut-at-10
    hint: There can be more keys than colours. Check the bound on S.
    edits:
      - {find: 'keys[x][y] |= bit(q);', replace: 'if (i < 10) keys[x][y] |= bit(q);'}
    witness: "2 11 2\n2\n1 11 2 11 0\n2 10 2 11 1\n11\n1 2 2\n1 3 2\n1 4 2\n1 5 2\n1 6 2\n1 7 2\n1 8 2\n1 9 2\n\
      1 10 2\n1 11 2\n2 1 1\n"
  - name: last-key-slot-missing
    hint: When S is at its bound, the last key is lost. Is its array one too short?
    edits:
      - {find: 'keys[x][y] |= bit(q);', replace: 'if (i < 49) keys[x][y] |= bit(q);'}
    witness: "2 50 2\n2\n1 50 2 50 0\n2 49 2 50 1\n50\n1 2 2\n1 3 2\n1 4 2\n1 5 2\n1 6 2\n1 7 2\n1 8 2\n1 9 2\n\
      1 10 2\n1 11 2\n1 12 2\n1 13 2\n1 14 2\n1 15 2\n1 16 2\n1 17 2\n1 18 2\n1 19 2\n1 20 2\n1 21 2\n\
      1 22 2\n1 23 2\n1 24 2\n1 25 2\n1 26 2\n1 27 2\n1 28 2\n1 29 2\n1 30 2\n1 31 2\n1 32 2\n1 33 2\n\
      1 34 2\n1 35 2\n1 36 2\n1 37 2\n1 38 2\n1 39 2\n1 40 2\n1 41 2\n1 42 2\n1 43 2\n1 44 2\n1 45 2\n\
      1 46 2\n1 47 2\n1 48 2\n1 49 2\n1 50 2\n2 1 1\n"

  # Storing walls and doors
  - name: reversed-ends-misplaced
    hint: An edge's two cells come in either order, so the first is not always the upper or left one.
    edits:
      - find: 'block(x1, y1, x2, y2, g);'
        replace: "x2 = x1 + (x1 != x2), y2 = y1 + (y1 != y2);\nblock(x1, y1, x2, y2, g);"
    witness: "1 2 1\n1\n1 2 1 1 0\n0\n"
  - name: reversed-ends-dropped
    hint: A record may name the lower or right cell first, and counts all the same.
    edits:
      - {find: 'block(x1, y1, x2, y2, g);', replace: "if (x1 > x2 || y1 > y2) continue;\nblock(x1, y1, x2, y2, g);"}
    witness: "2 1 0\n1\n2 1 1 1 0\n0\n"
  - name: one-way-barriers
    hint: Walls and doors hold in both directions. Store each record for both of its cells.
    edits:
      - {find: 'block(x2, y2, x1, y1, g);', replace: ""}
    witness: "2 3 0\n3\n1 1 1 2 0\n2 2 2 3 0\n1 2 2 2 0\n0\n"
  - name: one-way-doors
    hint: A door is shut from both sides, just as a wall is.
    edits:
      - {find: 'block(x2, y2, x1, y1, g);', replace: 'if (g == 0) block(x2, y2, x1, y1, g);'}
    witness: "2 3 1\n3\n1 1 1 2 0\n1 2 2 2 1\n2 2 2 3 0\n0\n"
  - name: one-way-walls
    hint: A wall blocks from both sides, just as a door does.
    edits:
      - {find: 'block(x2, y2, x1, y1, g);', replace: 'if (g != 0) block(x2, y2, x1, y1, g);'}
    witness: "2 3 0\n3\n1 1 1 2 0\n2 2 2 3 0\n1 2 2 2 0\n0\n"
  - name: last-record-wins
    hint: An edge may be listed several times. A later record adds to the earlier ones and does not replace them.
    edits:
      - {find: 'else doors[x1][y1][d] |= bit(g);', replace: 'else wall[x1][y1][d] = 0, doors[x1][y1][d] = bit(g);'}
    witness: "2 1 2\n2\n2 1 1 1 1\n1 1 2 1 2\n1\n1 1 2\n"
  - name: first-record-wins
    hint: An edge may be listed several times, and the records after the first count too.
    edits:
      - {find: 'if (g == 0) wall', replace: "if (wall[x1][y1][d] || doors[x1][y1][d]) continue;\nif (g == 0) wall"}
    witness: "2 1 1\n2\n1 1 2 1 1\n2 1 1 1 0\n1\n1 1 1\n"
  - name: last-door-wins
    hint: An edge may have several doors. Keep the set of their colours, not just the last one.
    edits:
      - {find: 'doors[x1][y1][d] |= bit(g);', replace: 'doors[x1][y1][d] = bit(g);'}
    witness: "1 3 2\n2\n1 2 1 3 1\n1 2 1 3 2\n1\n1 2 2\n"
  - name: first-door-wins
    hint: An edge may have several doors. Keep the set of their colours, not just the first one.
    edits:
      - {find: 'else doors[x1][y1][d] |= bit(g);', replace: 'else if (!doors[x1][y1][d]) doors[x1][y1][d] |= bit(g);'}
    witness: "1 3 2\n2\n1 2 1 3 2\n1 2 1 3 1\n1\n1 2 2\n"
  - name: door-replaces-wall
    hint: An edge with a wall stays shut, even when a door is listed on it afterwards.
    edits:
      - {find: 'else doors[x1][y1][d] |= bit(g);', replace: 'else wall[x1][y1][d] = 0, doors[x1][y1][d] |= bit(g);'}
    witness: "1 3 1\n2\n1 2 1 3 0\n1 2 1 3 1\n1\n1 2 1\n"
  - name: door-hides-wall
    hint: An edge with both a wall and a door is shut, whatever keys are held.
    edits:
      - {find: 'if (wall[now.x][now.y][d])', replace: 'if (wall[now.x][now.y][d] && !doors[now.x][now.y][d])'}
    witness: "1 3 1\n2\n1 2 1 3 1\n1 2 1 3 0\n1\n1 2 1\n"
  - name: doors-added
    hint: The same door may be listed twice. Combine colours with OR, since adding carries into another colour.
    edits:
      - {find: 'doors[x1][y1][d] |= bit(g);', replace: 'doors[x1][y1][d] += bit(g);'}
    witness: "1 3 2\n2\n1 2 1 3 1\n1 2 1 3 1\n1\n1 2 1\n"
  - name: doors-toggled
    hint: The same door may be listed twice. Combine colours with OR, since XOR takes the door away again.
    edits:
      - {find: 'doors[x1][y1][d] |= bit(g);', replace: 'doors[x1][y1][d] ^= bit(g);'}
    witness: "1 2 1\n2\n1 1 1 2 1\n1 1 1 2 1\n0\n"

  # Storing keys
  - name: last-key-a-cell
    hint: A cell may hold several keys. Keep the set of their colours, not just the last one.
    edits:
      - {find: 'keys[x][y] |= bit(q);', replace: 'keys[x][y] = bit(q);'}
    witness: "1 2 2\n1\n1 1 1 2 1\n2\n1 1 1\n1 1 2\n"
  - name: first-key-a-cell
    hint: A cell may hold several keys. Pick up all of them, not just the first one.
    edits:
      - {find: 'keys[x][y] |= bit(q);', replace: 'if (!keys[x][y]) keys[x][y] |= bit(q);'}
    witness: "1 3 2\n1\n1 2 1 3 2\n2\n1 2 1\n1 2 2\n"
  - name: keys-added
    hint: The same key may be listed twice. Combine colours with OR, since adding carries into another colour.
    edits:
      - {find: 'keys[x][y] |= bit(q);', replace: 'keys[x][y] = (keys[x][y] + bit(q)) % MASKS;'}
    witness: "1 3 2\n1\n1 2 1 3 1\n2\n1 2 1\n1 2 1\n"
  - name: keys-toggled
    hint: The same key may be listed twice. Combine colours with OR, since XOR takes the key away again.
    edits:
      - {find: 'keys[x][y] |= bit(q);', replace: 'keys[x][y] ^= bit(q);'}
    witness: "1 3 1\n1\n1 2 1 3 1\n2\n1 2 1\n1 2 1\n"
  - name: one-place-a-colour
    hint: Keys of one colour may lie in several cells, and any of them will do.
    edits:
      - find: 'keys[x][y] |= bit(q);'
        replace: |-
          for (int a = 1; a <= n; a++) for (int b = 1; b <= m; b++) keys[a][b] &= ~bit(q);
          keys[x][y] |= bit(q);
    witness: "1 4 1\n1\n1 2 1 3 1\n2\n1 2 1\n1 3 1\n"

  # Colours
  - name: colour-used-as-mask
    hint: 'A colour''s number is not a bit mask: key 3 is not keys 1 and 2. Shift 1 by the colour.'
    edits:
      - {find: 'return 1 << (colour - 1);', replace: 'return colour;'}
    witness: "1 4 3\n1\n1 3 1 4 3\n2\n1 2 1\n1 3 2\n"
  - name: colour-10-overflows
    hint: With bit g for colour g, colour 10 needs a table of 2^11 key sets. Enlarge it, or use bit g - 1.
    likeness: 0.8
    edits:
      - {find: '1 << (colour - 1)', replace: '1 << colour'}
      - {find: 'seen[x][y][held]', replace: 'seen[x][y + held / 1024][held % 1024]'}
      - {find: 'm * MASKS', replace: '(m + 1) * MASKS'}
    witness: "2 2 10\n1\n2 1 2 2 0\n1\n2 1 10\n"
  - name: key-10-lost
    hint: A key of colour 10 is never picked up. Colours run from 1 to P, both included.
    edits:
      - {find: 'keys[x][y] |= bit(q);', replace: 'if (q < 10) keys[x][y] |= bit(q);'}
    witness: "1 3 10\n1\n1 2 1 3 10\n1\n1 2 10\n"
  - name: door-10-open
    hint: A door of colour 10 is never checked. Colours run from 1 to P, both included.
    edits:
      - {find: 'else doors[x1][y1][d] |= bit(g);', replace: 'else if (g < 10) doors[x1][y1][d] |= bit(g);'}
    witness: "1 2 10\n1\n1 1 1 2 10\n0\n"
  - name: masks-in-a-byte
    hint: A set of colours does not fit in 8 bits. Use a wider type for keys and doors.
    edits:
      - {find: 'static int doors', replace: 'static unsigned char doors'}
      - {find: 'static int keys', replace: 'static unsigned char keys'}
    witness: "1 2 9\n1\n1 1 1 2 9\n0\n"
  - name: colours-up-to-s
    hint: Colours run up to P. S is the number of keys, and may be smaller than a colour.
    edits:
      - {find: 'keys[x][y] |= bit(q);', replace: 'if (q <= s) keys[x][y] |= bit(q);'}
    witness: "3 3 2\n2\n3 2 3 3 0\n2 3 3 3 2\n1\n1 2 2\n"
  - name: key-p-lost
    hint: A key of the highest colour, P, is never picked up. Does a loop over the colours stop one short?
    edits:
      - {find: 'keys[x][y] |= bit(q);', replace: 'if (q < p) keys[x][y] |= bit(q);'}
    witness: "1 3 2\n1\n1 2 1 3 2\n2\n1 2 2\n1 3 1\n"
  - name: door-p-open
    hint: A door of the highest colour, P, is never checked. Does a loop over the colours stop one short?
    edits:
      - {find: 'else doors[x1][y1][d] |= bit(g);', replace: 'else if (g < p) doors[x1][y1][d] |= bit(g);'}
    witness: "1 2 2\n1\n1 1 1 2 2\n0\n"
  - name: stale-key-flags
    hint: A key also opens the doors of lower colours. Is a "has this key" flag left set from one colour to the next?
    edits:
      - find: 'if ((now.held & needed) != needed) continue;'
        replace: |-
          int has = 0, shut = 0;
          for (int g = p; g >= 1; g--) has |= now.held & bit(g), shut |= !has && (needed & bit(g));
          if (shut) continue;
    witness: "1 2 3\n1\n1 1 1 2 2\n1\n1 1 3\n"

  # Between cases
  - name: stale-barriers
    hint: Walls and doors of one case are still there in the next. Clear them for every case.
    edits:
      - {find: 'memset(wall, 0, sizeof wall);', replace: ""}
      - {find: 'memset(doors, 0, sizeof doors);', replace: ""}
    witness: "1 2 0\n1\n1 1 1 2 0\n0\n1 2 0\n0\n0\n"
  - name: stale-walls
    hint: Walls of one case are still there in the next. Clear them for every case.
    edits:
      - {find: 'memset(wall, 0, sizeof wall);', replace: ""}
    witness: "1 2 0\n1\n1 1 1 2 0\n0\n1 2 0\n0\n0\n"
  - name: stale-doors
    hint: Doors of one case are still there in the next. Clear them for every case.
    edits:
      - {find: 'memset(doors, 0, sizeof doors);', replace: ""}
    witness: "2 1 1\n1\n1 1 2 1 1\n0\n2 1 0\n0\n0\n"
  - name: stale-keys
    hint: Keys of one case are still there in the next. Clear them for every case.
    edits:
      - {find: 'memset(keys, 0, sizeof keys);', replace: ""}
    witness: "1 3 1\n0\n1\n1 2 1\n1 3 1\n1\n1 2 1 3 1\n0\n"
  - name: stale-visited
    hint: States visited in one case still count as visited in the next. Clear the table for every case.
    likeness: 0.7
    edits:
      - {find: 'for (int x = 1; x <= n; x++) memset(&seen[x][1], 0, m * MASKS);', replace: ""}
    witness: "1 3 0\n0\n0\n1 4 0\n0\n0\n"
  - name: stale-queue
    hint: The search stops early and leaves states in the queue. Empty it before every case.
    edits:
      - find: 'int head = 0, tail = 0;'
        replace: |-
          static int head = 0, tail = 0;
          tail -= head, memmove(queue, queue + head, tail * sizeof *queue), head = 0;
      - find: 'for (int x = 1; x <= n; x++) memset(&seen[x][1], 0, m * MASKS);'
        replace: 'memset(seen, 0, sizeof seen);'
    witness: "2 2 1\n0\n1\n1 2 1\n1 3 0\n1\n1 1 1 2 0\n0\n4 4 1\n0\n1\n1 2 1\n3 3 0\n2\n1 1 1 2 0\n1 1 2 1 0\n0\n"
  - name: stale-answer
    hint: A case with no way prints the answer of the case before. Reset the answer for every case.
    edits:
      - find: 'int answer = search();'
        replace: "static int answer = -1;\nint found = search();\nif (found >= 0) answer = found;"
    witness: "1 2 0\n0\n0\n1 2 0\n1\n1 1 1 2 0\n0\n"
  - name: best-answer-kept
    hint: The least time is kept from one case to the next. Reset it for every case.
    edits:
      - find: 'int answer = search();'
        replace: |-
          static int answer = -1;
          int found = search();
          if (found >= 0 && (answer < 0 || found < answer)) answer = found;
    witness: "1 2 0\n0\n0\n1 3 0\n0\n0\n"
  - name: border-keys-stale
    hint: Cells run from 1 to N and 1 to M, so a loop that clears from 0 and stops before N or M leaves keys behind.
    edits:
      - find: 'memset(keys, 0, sizeof keys);'
        replace: 'for (int x = 0; x < n; x++) for (int y = 0; y < m; y++) keys[x][y] = 0;'
    witness: "1 2 1\n0\n1\n1 2 1\n2 2 1\n2\n1 2 2 2 1\n2 1 2 2 0\n0\n"

  # The edge of the grid
  - name: walks-in-row-or-column-0
    hint: Rows and columns count from 1. The search slips around walls through row 0 or column 0.
    edits:
      - {find: 'x < 1 || x > n || y < 1', replace: 'x < 0 || x > n || y < 0'}
      - find: 'for (int x = 1; x <= n; x++) memset(&seen[x][1], 0, m * MASKS);'
        replace: 'memset(seen, 0, sizeof seen);'
    witness: "1 2 0\n1\n1 1 1 2 0\n0\n"
  - name: walks-past-the-far-sides
    hint: The search slips around walls through row N + 1 or column M + 1.
    edits:
      - {find: 'x > n || y < 1 || y > m', replace: 'x > n + 1 || y < 1 || y > m + 1'}
      - find: 'for (int x = 1; x <= n; x++) memset(&seen[x][1], 0, m * MASKS);'
        replace: 'memset(seen, 0, sizeof seen);'
    witness: "1 2 0\n1\n1 1 1 2 0\n0\n"
  - name: columns-checked-against-n
    hint: The grid need not be square. A column is checked against M, not N.
    edits:
      - {find: 'y > m)', replace: 'y > n)'}
      - find: 'for (int x = 1; x <= n; x++) memset(&seen[x][1], 0, m * MASKS);'
        replace: 'memset(seen, 0, sizeof seen);'
    witness: "1 2 0\n0\n0\n"
  - name: rows-wrap-around
    hint: A step off the end of a row lands in the next row. Check the column, not only the cell number.
    edits:
      - {find: 'if (x < 1 ||', replace: "if (y > m) x++, y = 1;\nelse if (y < 1) x--, y = m;\nif (x < 1 ||"}
    witness: "2 1 0\n1\n1 1 2 1 0\n0\n"
  - name: table-for-a-small-grid
    hint: Your arrays are too small for the largest grid, so cells share places. Check the bounds on N and M.
    edits:
      - {find: 'seen[x][y][held]', replace: 'seen[x % 12][y % 12][held]'}
      - find: 'for (int x = 1; x <= n; x++) memset(&seen[x][1], 0, m * MASKS);'
        replace: 'memset(seen, 0, sizeof seen);'
    witness: "13 22 1\n0\n0\n"
  - name: last-row-or-column-missing
    hint: Only the largest grids fail. With cells counted from 1, an array needs one place more than the bound.
    edits:
      - {find: 'if (x < 1 ||', replace: "if (x >= MAX_ROWS || y >= MAX_COLUMNS) continue;\nif (x < 1 ||"}
    witness: "1 50 0\n0\n0\n"
  - name: array-one-too-short
    hint: With cells counted from 1, an array needs one place more than the bound.
    edits:
      - {find: 'keys[ROWS][COLUMNS]', replace: 'keys[ROWS][MAX_COLUMNS]'}
    witness: "1 50 0\n0\n0\n"
    sanitizer_only: true

  # What counts as visited
  - name: visited-by-cell
    hint: A cell may have to be entered again with more keys. Mark the cell together with the keys held.
    likeness: 0.9
    edits:
      - {find: 'seen[x][y][held]', replace: 'seen[x][y][0]'}
    witness: "2 2 1\n2\n1 1 1 2 1\n2 1 2 2 0\n1\n2 1 1\n"
  - name: visited-by-key-count
    hint: Two walkers with equally many keys may hold different ones. Mark the set of keys, not its size.
    likeness: 0.7
    edits:
      - {find: 'seen[x][y][held]', replace: 'seen[x][y][__builtin_popcount(held)]'}
    witness: "3 2 2\n2\n2 1 3 1 1\n2 2 3 2 0\n2\n1 2 1\n2 1 2\n"
  - name: visited-by-8-colours
    hint: Key sets that differ only in a high colour count as the same. Is the table or its index too narrow?
    edits:
      - {find: 'seen[x][y][held]', replace: 'seen[x][y][held % 256]'}
    witness: "2 2 9\n2\n1 1 1 2 9\n2 1 2 2 0\n1\n2 1 9\n"
  - name: cell-number-uses-n
    hint: Two cells get the same number. Number them as row * M + column, not row * N + column.
    edits:
      - {find: 'seen[x][y][held]', replace: 'seen[(x * n + y) / COLUMNS][(x * n + y) % COLUMNS][held]'}
      - find: 'for (int x = 1; x <= n; x++) memset(&seen[x][1], 0, m * MASKS);'
        replace: 'memset(seen, 0, sizeof seen);'
    witness: "2 3 0\n1\n2 2 2 3 0\n0\n"
  - name: cell-number-uses-10
    hint: Two cells get the same number. Row * 10 + column is too tight for a grid this wide.
    edits:
      - {find: 'seen[x][y][held]', replace: 'seen[(x * 10 + y) / COLUMNS][(x * 10 + y) % COLUMNS][held]'}
      - find: 'for (int x = 1; x <= n; x++) memset(&seen[x][1], 0, m * MASKS);'
        replace: 'memset(seen, 0, sizeof seen);'
    witness: "2 11 0\n1\n2 10 2 11 0\n0\n"
  - name: marked-before-door-check
    hint: A cell is marked as visited although a wall or a door stopped the step. Mark it only on entering.
    likeness: 0.95
    edits:
      - find: 'if (wall[now.x][now.y][d]) continue;'
        replace: |-
          int held = now.held | keys[x][y], before = *mark(x, y, held);
          *mark(x, y, held) = 1;
          if (before || wall[now.x][now.y][d]) continue;
      - {find: 'int held = now.held | keys[x][y];', replace: ""}
      - {find: 'if (*mark(x, y, held)) continue;', replace: ""}
    witness: "2 2 0\n1\n2 1 2 2 0\n0\n"
  - name: larger-mask-taken-as-better
    hint: A key set is not better because its mask is a larger number. Mark each set by itself.
    edits:
      - find: 'if (*mark(x, y, held)) continue;'
        replace: |-
          int better = 0;
          for (int other = held; other < 1 << p && !better; other++) better = *mark(x, y, other);
          if (better) continue;
    witness: "3 2 2\n2\n2 1 3 1 1\n2 2 3 2 0\n2\n1 2 1\n2 1 2\n"

  # The rules
  - name: start-keys-ignored
    hint: Keys that lie on the start cell are picked up before the first step.
    edits:
      - {find: 'keys[x][y] |= bit(q);', replace: 'if (x > 1 || y > 1) keys[x][y] |= bit(q);'}
    witness: "2 1 1\n1\n1 1 2 1 1\n1\n1 1 1\n"
  - name: start-keys-only-on-return
    hint: Keys that lie on the start cell are held from the beginning, without stepping off and back.
    edits:
      - {find: '{1, 1, keys[1][1], 0}', replace: '{1, 1, 0, 0}'}
    witness: "1 3 1\n1\n1 2 1 3 1\n1\n1 1 1\n"
  - name: start-is-goal-missed
    hint: In a 1 x 1 maze the start is the goal, and the answer is 0.
    edits:
      - find: 'if (now.x == n && now.y == m) return now.time;'
        replace: 'if (now.x == n && now.y == m && now.time > 0) return now.time;'
    witness: "1 1 1\n0\n0\n"
  - name: key-taken-through-door
    hint: A door is opened with the keys held before the step. The next cell's keys come afterwards.
    edits:
      - {find: '(now.held & needed) != needed', replace: '((now.held | keys[x][y]) & needed) != needed'}
    witness: "1 2 1\n1\n1 1 1 2 1\n1\n1 2 1\n"
  - name: any-one-door-is-enough
    hint: An edge with several doors needs the keys of all of them.
    edits:
      - {find: '(now.held & needed) != needed', replace: 'needed && !(now.held & needed)'}
    witness: "2 1 2\n2\n2 1 1 1 1\n1 1 2 1 2\n1\n1 1 2\n"
  - name: one-door-opens-the-edge
    hint: One open door does not open an edge. Every other door on it must open too, and a wall on it never does.
    edits:
      - {find: 'if (wall[now.x][now.y][d]) continue;', replace: ""}
      - {find: '(now.held & needed) != needed', replace: '(needed || wall[now.x][now.y][d]) && !(now.held & needed)'}
    witness: "1 3 1\n2\n1 2 1 3 0\n1 2 1 3 1\n1\n1 2 1\n"
  - name: any-key-opens-any-door
    hint: A door opens only to a key of its own colour.
    edits:
      - {find: '(now.held & needed) != needed', replace: 'needed && !now.held'}
    witness: "1 3 2\n1\n1 2 1 3 2\n1\n1 2 1\n"
  - name: exact-keys-needed
    hint: Holding more keys than a door needs does no harm. Test for a subset, not for equality.
    edits:
      - {find: '(now.held & needed) != needed', replace: 'needed && now.held != needed'}
    witness: "1 4 2\n1\n1 3 1 4 1\n2\n1 2 1\n1 3 2\n"
  - name: doors-ignored
    hint: A door is shut until its key is held.
    edits:
      - {find: '(now.held & needed) != needed', replace: '0'}
    witness: "1 2 1\n1\n1 1 1 2 1\n0\n"
  - name: doors-never-open
    hint: A door can be passed once its key is held. Are keys picked up, and in the same bits as the doors?
    edits:
      - {find: '(now.held & needed) != needed', replace: 'needed'}
    witness: "1 3 1\n1\n1 2 1 3 1\n1\n1 2 1\n"
  - name: walls-ignored
    hint: A record with g = 0 is a wall. Is 0 also your value for "nothing here"?
    edits:
      - {find: 'if (wall[now.x][now.y][d]) continue;', replace: ""}
    witness: "1 2 0\n1\n1 1 1 2 0\n0\n"
  - name: keys-used-up
    hint: 'A key is never used up: it opens every door of its colour, any number of times.'
    edits:
      - {find: 'int held = now.held | keys[x][y];', replace: 'int held = (now.held & ~needed) | keys[x][y];'}
    witness: "1 4 1\n2\n1 2 1 3 1\n1 3 1 4 1\n1\n1 2 1\n"
  - name: only-latest-keys-held
    hint: New keys are added to those already held, and do not replace them.
    edits:
      - {find: 'int held = now.held | keys[x][y];', replace: 'int held = keys[x][y] ? keys[x][y] : now.held;'}
    witness: "1 4 2\n1\n1 3 1 4 1\n2\n1 2 1\n1 3 2\n"
  - name: key-toggled-on-pickup
    hint: Meeting a key that is already held changes nothing. Pick up with OR, not XOR.
    edits:
      - {find: 'int held = now.held | keys[x][y];', replace: 'int held = now.held ^ keys[x][y];'}
    witness: "1 5 1\n1\n1 4 1 5 1\n2\n1 2 1\n1 3 1\n"
  - name: stack-skipped-if-partly-held
    hint: One of a cell's keys may be held already while its others are new.
    edits:
      - find: 'int held = now.held | keys[x][y];'
        replace: 'int held = now.held & keys[x][y] ? now.held : now.held | keys[x][y];'
    witness: "1 4 2\n1\n1 3 1 4 2\n3\n1 2 1\n1 3 1\n1 3 2\n"
  - name: key-removed-from-grid
    hint: The search tries many walks at once, so one of them taking a key must not remove it for the others.
    edits:
      - {find: '*mark(x, y, held) = 1;', replace: "*mark(x, y, held) = 1;\nkeys[x][y] = 0;"}
    witness: "2 3 2\n3\n1 3 2 3 2\n1 2 1 3 1\n2 2 2 3 0\n2\n2 1 1\n1 2 2\n"
  - name: keys-shared-by-all-walks
    hint: Each state has its own keys. A key found on one walk does not open doors on another.
    edits:
      - {find: 'int head = 0, tail = 0;', replace: "int head = 0, tail = 0;\nint found = 0;"}
      - {find: '(now.held & needed) != needed', replace: '((found |= now.held) & needed) != needed'}
    witness: "2 2 1\n2\n1 2 2 2 1\n2 1 2 2 0\n1\n2 1 1\n"
  - name: every-key-required
    hint: The goal counts with any keys. Some may be useless or out of reach.
    edits:
      - find: 'int head = 0, tail = 0;'
        replace: |-
          int head = 0, tail = 0;
          int all = 0;
          for (int x = 1; x <= n; x++) for (int y = 1; y <= m; y++) all |= keys[x][y];
      - {find: 'now.y == m)', replace: 'now.y == m && now.held == all)'}
    witness: "2 3 1\n3\n1 1 2 1 0\n2 1 2 2 0\n1 2 2 2 0\n1\n2 1 1\n"
  - name: goal-is-last-row-or-column
    hint: 'The goal is the one cell (N, M): both the row and the column must match.'
    edits:
      - {find: 'now.x == n && now.y == m', replace: 'now.x == n || now.y == m'}
    witness: "1 2 0\n0\n0\n"
  - name: only-down-and-right
    hint: Steps go in all four directions. The way may lead up or left.
    edits:
      - {find: 'if (x < 1 ||', replace: "if (x < now.x || y < now.y) continue;\nif (x < 1 ||"}
    witness: "2 2 1\n2\n1 1 1 2 1\n2 1 2 2 0\n1\n2 1 1\n"
  - name: depth-first
    hint: The first walk found is the shortest only if states leave the queue in the order in which they came.
    edits:
      - {find: 'queue[head++]', replace: 'queue[--tail]'}
    witness: "5 5 0\n0\n0\n"

  # Picking up keys
  - name: each-pickup-queued
    hint: Picking up a key takes no time, so it must not wait at the back of the queue. Take a cell's keys on entering.
    edits:
      - {find: 'int held = now.held | keys[x][y];', replace: 'int held = now.held;'}
      - find: 'if (now.x == n && now.y == m) return now.time;'
        replace: |-
          if (now.x == n && now.y == m) return now.time;
          int fresh = keys[now.x][now.y] & ~now.held;
          if (fresh) {
              now.held |= fresh & -fresh;
              if (!*mark(now.x, now.y, now.held)) *mark(now.x, now.y, now.held) = 1, queue[tail++] = now;
              continue;
          }
    witness: "6 5 3\n19\n1 3 2 3 0\n5 1 5 2 0\n5 4 6 4 0\n4 4 4 5 0\n3 4 4 4 0\n3 3 3 4 0\n5 3 6 3 0\n6 3 6 4 2\n\
      5 4 5 5 0\n6 4 6 5 3\n2 1 2 2 0\n3 1 3 2 0\n5 2 6 2 0\n1 4 2 4 0\n4 1 4 2 0\n6 1 6 2 1\n2 5 3 5 0\n\
      2 3 2 4 0\n1 2 2 2 0\n3\n6 1 1\n6 3 2\n6 4 3\n"
  - name: pickup-queued-best-kept
    hint: A state that is queued again with new keys falls behind, and a longer walk may then mark its cells first.
    edits:
      - {find: 'int head = 0, tail = 0;', replace: 'int head = 0, tail = 0, best = -1;'}
      - {find: 'int held = now.held | keys[x][y];', replace: 'int held = now.held;'}
      - {find: '    return -1;', replace: '    return best;'}
      - find: 'if (now.x == n && now.y == m) return now.time;'
        replace: |-
          if (now.x == n && now.y == m && (best < 0 || now.time < best)) best = now.time;
          if (keys[now.x][now.y] & ~now.held) {
              now.held |= keys[now.x][now.y];
              if (!*mark(now.x, now.y, now.held)) *mark(now.x, now.y, now.held) = 1, queue[tail++] = now;
              continue;
          }
    witness: "7 6 5\n28\n5 1 5 2 0\n6 4 6 5 0\n7 3 7 4 5\n4 6 5 6 5\n6 2 7 2 0\n4 5 5 5 0\n2 5 2 6 0\n1 2 2 2 0\n\
      4 1 4 2 0\n3 1 4 1 1\n5 1 6 1 3\n6 3 7 3 0\n3 6 4 6 2\n2 1 2 2 0\n7 1 7 2 2\n6 4 7 4 0\n1 3 2 3 0\n\
      3 5 3 6 0\n3 1 3 2 0\n6 5 7 5 0\n5 6 6 6 0\n1 4 2 4 0\n5 5 5 6 3\n5 4 5 5 0\n1 5 2 5 0\n6 1 6 2 0\n\
      5 5 6 5 1\n4 5 4 6 0\n8\n3 6 3\n3 6 5\n3 1 1\n7 3 5\n7 1 2\n5 1 3\n3 6 2\n3 6 1\n"
  - name: pickup-jumps-the-queue
    hint: A step onto a key takes as long as any other step, so it must not go to the front of the queue.
    edits:
      - find: 'queue[tail++] = (struct state)'
        replace: 'queue[held != now.held && head > 0 ? --head : tail++] = (struct state)'
    witness: "7 6 5\n24\n2 5 2 6 0\n6 4 6 5 0\n6 3 7 3 0\n1 4 2 4 0\n3 6 4 6 2\n4 5 5 5 0\n3 5 3 6 0\n1 5 1 6 3\n\
      5 4 5 5 0\n4 1 4 2 0\n6 2 7 2 0\n2 1 2 2 0\n1 5 2 5 0\n6 5 7 5 0\n4 5 4 6 0\n1 3 2 3 0\n5 1 5 2 0\n\
      6 4 7 4 0\n6 1 6 2 0\n3 1 3 2 0\n1 2 2 2 0\n5 5 5 6 5\n5 6 6 6 0\n1 3 1 4 1\n4\n1 5 3\n3 6 2\n\
      1 3 1\n5 6 5\n"
  - name: pickup-takes-time
    hint: Picking up keys takes no time. Only steps count.
    edits:
      - {find: 'now.time + 1}', replace: 'now.time + 1 + (held != now.held)}'}
    witness: "1 3 1\n1\n1 2 1 3 1\n1\n1 2 1\n"

  # Widths, sentinels and queues
  - name: time-in-a-byte
    hint: The time can be far above 255. Keep it in a wider type.
    edits:
      - {find: 'int x, y, held, time;', replace: "int x, y, held;\nunsigned char time;"}
    witness: "2 18 8\n25\n2 16 2 17 3\n1 16 2 16 0\n2 14 2 15 7\n1 13 2 13 0\n1 7 2 7 0\n1 15 2 15 0\n1 6 2 6 0\n\
      1 10 2 10 0\n1 5 2 5 0\n1 17 2 17 0\n1 16 1 17 4\n1 17 1 18 2\n1 14 1 15 8\n1 12 2 12 0\n1 8 2 8 0\n\
      2 17 2 18 1\n1 2 2 2 0\n2 15 2 16 5\n1 14 2 14 0\n1 11 2 11 0\n1 3 2 3 0\n1 18 2 18 0\n1 4 2 4 0\n\
      1 9 2 9 0\n1 15 1 16 6\n8\n2 15 6\n1 16 5\n2 17 2\n1 15 7\n2 14 8\n1 18 1\n2 16 4\n1 17 3\n"
  - name: time-capped-at-cell-count
    hint: A walk can be longer than N * M, since cells are entered again with new keys.
    edits:
      - find: 'if (now.x == n && now.y == m) return now.time;'
        replace: "if (now.time > n * m) break;\nif (now.x == n && now.y == m) return now.time;"
    witness: "2 5 1\n5\n1 2 2 2 0\n1 3 2 3 0\n1 4 2 4 0\n1 5 2 5 1\n2 4 2 5 0\n1\n2 4 1\n"
  - name: infinity-too-small
    hint: A real answer can be larger than your value for "infinity". A walk may cross the grid once a colour.
    edits:
      - find: 'if (now.x == n && now.y == m) return now.time;'
        replace: "if (now.time >= 1000) break;\nif (now.x == n && now.y == m) return now.time;"
    witness: "4 29 9\n93\n2 3 3 3 0\n3 25 4 25 0\n1 16 2 16 0\n3 11 4 11 0\n3 7 4 7 0\n2 11 3 11 0\n1 23 2 23 0\n\
      2 10 3 10 0\n1 26 1 27 6\n4 28 4 29 1\n3 15 4 15 0\n1 25 2 25 0\n2 17 3 17 0\n4 24 4 25 9\n\
      4 27 4 28 3\n1 4 2 4 0\n3 10 4 10 0\n1 29 2 29 0\n2 21 3 21 0\n3 6 4 6 0\n1 10 2 10 0\n1 2 2 2 0\n\
      1 9 2 9 0\n3 14 4 14 0\n2 22 3 22 0\n3 28 4 28 0\n1 17 2 17 0\n1 7 2 7 0\n2 1 3 1 0\n3 21 4 21 0\n\
      1 6 2 6 0\n2 5 3 5 0\n2 28 3 28 0\n3 8 4 8 0\n3 17 4 17 0\n1 28 1 29 2\n3 19 4 19 0\n3 27 4 27 0\n\
      3 9 4 9 0\n1 27 1 28 4\n2 19 3 19 0\n1 26 2 26 0\n1 11 2 11 0\n2 9 3 9 0\n1 8 2 8 0\n2 13 3 13 0\n\
      3 5 4 5 0\n2 23 3 23 0\n4 25 4 26 7\n2 26 3 26 0\n2 4 3 4 0\n3 2 4 2 0\n1 27 2 27 0\n1 24 2 24 0\n\
      2 8 3 8 0\n2 20 3 20 0\n2 2 3 2 0\n1 25 1 26 8\n2 15 3 15 0\n1 20 2 20 0\n2 25 3 25 0\n3 20 4 20 0\n\
      1 13 2 13 0\n3 23 4 23 0\n3 22 4 22 0\n1 22 2 22 0\n1 21 2 21 0\n2 12 3 12 0\n3 3 4 3 0\n\
      2 16 3 16 0\n4 26 4 27 5\n3 16 4 16 0\n1 3 2 3 0\n1 28 2 28 0\n1 15 2 15 0\n1 5 2 5 0\n1 12 2 12 0\n\
      2 18 3 18 0\n3 12 4 12 0\n3 29 4 29 0\n2 24 3 24 0\n2 27 3 27 0\n2 14 3 14 0\n3 26 4 26 0\n\
      2 6 3 6 0\n2 7 3 7 0\n3 4 4 4 0\n1 14 2 14 0\n3 24 4 24 0\n3 13 4 13 0\n1 18 2 18 0\n3 18 4 18 0\n\
      1 19 2 19 0\n9\n1 29 1\n4 27 4\n4 28 2\n4 26 6\n4 25 8\n1 28 3\n1 26 7\n1 25 9\n1 27 5\n"
  - name: queue-for-cells-only
    hint: 'The queue holds states, not cells: up to N * M * 2^P of them.'
    edits:
      - {find: '#include <string.h>', replace: "#include <stdlib.h>\n#include <string.h>"}
      - find: 'queue[tail++] = (struct state)'
        replace: "if (tail == MAX_ROWS * MAX_COLUMNS + 100) abort();\nqueue[tail++] = (struct state)"
    witness: "20 20 3\n6\n20 17 20 18 3\n20 19 20 20 1\n19 20 20 20 0\n20 18 20 19 2\n19 19 20 19 0\n\
      19 18 20 18 0\n3\n1 3 1\n2 1 3\n3 2 2\n"
  - name: queue-too-small
    hint: The queue overflows on the largest cases. It can get N * M * 2^P states.
    edits:
      - {find: '#include <string.h>', replace: "#include <stdlib.h>\n#include <string.h>"}
      - find: 'queue[tail++] = (struct state)'
        replace: "if (tail == 100000) abort();\nqueue[tail++] = (struct state)"
    witness: "40 40 6\n12\n39 37 40 37 0\n40 39 40 40 1\n39 38 40 38 0\n39 40 40 40 0\n40 38 40 39 2\n\
      40 37 40 38 3\n39 39 40 39 0\n39 35 40 35 0\n40 34 40 35 6\n40 35 40 36 5\n39 36 40 36 0\n\
      40 36 40 37 4\n6\n1 6 5\n2 1 3\n3 2 1\n1 3 2\n5 1 6\n2 4 4\n"
  - name: ring-queue-too-small
    hint: A circular queue overwrites states that are still waiting. One layer of the search can be very wide.
    edits:
      - {find: 'queue[head++]', replace: 'queue[head++ % 4096]'}
      - {find: 'queue[tail++] = (struct state)', replace: 'queue[tail++ % 4096] = (struct state)'}
    witness: "10 10 9\n18\n9 2 10 2 9\n10 1 10 2 0\n10 9 10 10 1\n10 7 10 8 3\n10 4 10 5 6\n9 3 10 3 0\n\
      10 6 10 7 4\n10 2 10 3 8\n9 6 10 6 0\n9 4 10 4 0\n9 10 10 10 0\n10 3 10 4 7\n10 5 10 6 5\n\
      10 8 10 9 2\n9 7 10 7 0\n9 5 10 5 0\n9 8 10 8 0\n9 9 10 9 0\n9\n1 3 7\n3 2 8\n6 2 4\n3 5 2\n1 6 9\n\
      4 3 1\n2 1 5\n5 1 6\n2 4 3\n"

  # Output
  - name: cells-counted
    hint: 'The answer counts steps, not cells: standing on the start takes no time.'
    edits:
      - {find: 'keys[1][1], 0}', replace: 'keys[1][1], 1}'}
    witness: "1 2 0\n0\n0\n"
  - name: no-way-prints-minus-1
    hint: When there is no way, print the statement's text exactly.
    edits:
      - {find: 'puts("zhuding gudu yisheng");', replace: 'printf("%d\n", answer);'}
    witness: "1 2 0\n1\n1 1 1 2 0\n0\n"
  - name: no-way-prints-0
    hint: When there is no way, print the statement's text, not 0.
    edits:
      - {find: 'puts("zhuding gudu yisheng");', replace: 'puts("0");'}
    witness: "1 2 0\n1\n1 1 1 2 0\n0\n"
  - name: no-way-prints-nothing
    hint: A case with no way needs a line of output too.
    edits:
      - {find: 'puts("zhuding gudu yisheng");', replace: 'continue;'}
    witness: "1 2 0\n1\n1 1 1 2 0\n0\n"
  - name: answers-run-together
    hint: End each answer with a line break.
    edits:
      - {find: 'printf("%d\n", answer)', replace: 'printf("%d", answer)'}
      - {find: 'puts("zhuding gudu yisheng");', replace: 'printf("%s", "zhuding gudu yisheng");'}
    witness: "1 2 0\n0\n0\n1 3 0\n0\n0\n"
