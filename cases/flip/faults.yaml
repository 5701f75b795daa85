format: 1
solution: solutions/accepted/search.c
faults:
  # When the game ends

  - name: white-only
    hint: All black ends the game as well as all white, and may be nearer. Check that your test for it can be true.
    edits:
      - {find: "board == 0 || board == BOARDS - 1", replace: "board == 0"}
    witness: "bbbb\nbbbb\nbbbb\nbbbb\n"

  - name: black-only
    hint: All white ends the game as well as all black, and may be nearer. Take the better of the two.
    edits:
      - {find: "board == 0 || board == BOARDS - 1", replace: "board == BOARDS - 1"}
    witness: "wwww\nwwww\nwwww\nwwww\n"

  - name: wrong-all-black-constant
    hint: Your test for all black is true for another board instead. Check that constant.
    edits:
      - {find: "board == 0 || board == BOARDS - 1", replace: "board == 0 || board == BOARDS / 2 - 1"}
    witness: "bbbb\nbbbb\nbbbb\nbbbb\n"

  - name: last-piece-overlooked
    hint: Your test for one colour leaves out the last piece. Check the bounds of that loop.
    edits:
      - {find: "return board == 0 ||", replace: "board &= BOARDS / 2 - 1;\n    return board == 0 ||"}
      - {find: "board == BOARDS - 1;", replace: "board == BOARDS / 2 - 1;"}
    witness: "wwww\nwwww\nwwww\nwwwb\n"

  - name: zero-moves-missed
    hint: A board that already shows one colour needs 0 moves. Test it before the first move.
    edits:
      - {find: "if (finished(start)) return 0;", replace: ""}
    witness: "wwww\nwwww\nwwww\nwwww\n"

  - name: zero-moves-take-two
    hint: A board that already shows one colour needs 0 moves, not a move and the same move again.
    edits:
      - {find: "if (finished(start)) return 0;", replace: ""}
      - {find: "seen[start] = 1;", replace: ""}
    witness: "wwww\nwwww\nwwww\nwwww\n"

  - name: zero-means-no-way
    hint: 0 is a real answer, for a board that already shows one colour. Mark "no way" with another value.
    edits:
      - {find: "if (answer < 0)", replace: "if (answer <= 0)"}
    witness: "wwww\nwwww\nwwww\nwwww\n"

  # What a move does

  - name: chosen-piece-stays
    hint: The chosen piece turns over too, not only its neighbours.
    edits:
      - {find: "= piece(r, c) | around;", replace: "= around;"}
    witness: "bbww\nbwww\nwwww\nwwww\n"

  - name: diagonals-turn
    hint: Only the four pieces that share an edge with the chosen one turn with it, not the diagonal ones.
    edits:
      - find: "int around = "
        replace: "int around = piece(r - 1, c - 1) | piece(r - 1, c + 1) | piece(r + 1, c - 1) | piece(r + 1, c + 1) | "
    witness: "bbww\nbwww\nwwww\nwwww\n"

  - name: rows-run-together
    hint: The last piece of a row and the first of the next are not neighbours, though their numbers differ by 1.
    edits:
      - find: "row < 0 || row >= ROWS || column < 0 || column >= COLUMNS"
        replace: "row * COLUMNS + column < 0 || row * COLUMNS + column >= CELLS"
    witness: "wwbb\nwwwb\nwwww\nwwww\n"

  - name: edges-wrap-around
    hint: A piece at the edge has no neighbour on the opposite edge. An index of -1 must not wrap around.
    edits:
      - find: "if (row < 0 ||"
        replace: "if (row < 0) row += ROWS;\n    if (column < 0) column += COLUMNS;\n    if (row < 0 ||"
    witness: "bbww\nbwww\nwwww\nwwww\n"

  - name: corner-missed-from-below
    hint: The move below the top left piece must turn it. Check for `> 0` where `>= 0` is meant.
    solution: &subsets solutions/accepted/subsets.c
    edits:
      - {find: "if (cell >= COLUMNS)", replace: "if (cell > COLUMNS)"}
    witness: "bwww\nbbww\nbwww\nwwww\n"

  - name: first-line-never-turns
    hint: Pieces in the first row and column turn over as neighbours too. Check for `> 0` where `>= 0` is meant.
    edits:
      - find: "int around = piece(r - 1, c) | piece(r + 1, c) | piece(r, c - 1) |"
        replace: "int around = (r > 1) * piece(r - 1, c) | piece(r + 1, c) | (c > 1) * piece(r, c - 1) |"
    witness: "bbbw\nwbww\nwwww\nwwww\n"

  - name: last-line-never-turns
    hint: Pieces in the last row and column turn over as neighbours too. Check the upper bounds.
    solution: *subsets
    edits:
      - {find: "cell + COLUMNS < CELLS", replace: "cell + COLUMNS < CELLS - COLUMNS"}
      - {find: "< COLUMNS - 1)", replace: "< COLUMNS - 2)"}
    witness: "wbbb\nwwbw\nwwww\nwwww\n"

  - name: sets-instead-of-turns
    hint: A move turns pieces over, so black ones become white too. That takes XOR, not OR.
    edits:
      - {find: "now.board ^ turned[cell]", replace: "now.board | turned[cell]"}
    witness: "bbww\nbwww\nwwww\nwwww\n"

  # Which moves are tried

  - name: first-cell-never-chosen
    hint: Your search never chooses the top left piece. Check where its loop starts.
    edits:
      - {find: "for (int cell = 0;", replace: "for (int cell = 1;"}
    witness: "bbww\nbwww\nwwww\nwwww\n"

  - name: last-cell-never-chosen
    hint: Your search never chooses the bottom right piece. Check where its loop or recursion ends.
    edits:
      - {find: "cell < CELLS;", replace: "cell < CELLS - 1;"}
    witness: "bbbb\nbbbb\nbbbw\nbbww\n"

  - name: gives-up-too-soon
    hint: Some boards need more moves than your search allows before it gives up.
    edits:
      - {find: "for (int cell = 0;", replace: "if (now.moves == 5) break;\n        for (int cell = 0;"}
    witness: "bwwb\nwbww\nwwww\nbwww\n"

  - name: full-first-row-skipped
    hint: Try every set of moves in the first row, including the one that chooses all its pieces.
    solution: &first-row solutions/accepted/first_row.c
    edits:
      - {find: "first_row < 1 << COLUMNS", replace: "first_row < (1 << COLUMNS) - 1"}
    witness: "wbbw\nbbbb\nwwww\nwwww\n"

  - name: empty-first-row-skipped
    hint: Try every set of moves in the first row, including the one with no move at all.
    solution: *first-row
    edits:
      - {find: "int first_row = 0;", replace: "int first_row = 1;"}
    witness: "wwww\nwwww\nwwww\nwwww\n"

  - name: first-row-never-chosen
    hint: Fixing each row from the one below is not enough. The first row needs moves too, so try every set of them.
    solution: *first-row
    edits:
      - {find: "first_row < 1 << COLUMNS", replace: "first_row < 1"}
    witness: "bbww\nbwww\nwwww\nwwww\n"

  - name: last-row-not-checked
    hint: After fixing each row from the one below, check that the last row has the right colour too.
    solution: *first-row
    edits:
      - {find: "last < COLUMNS;", replace: "last < 0;"}
    witness: "bwww\nwwww\nwwww\nwwww\n"

  - name: board-not-restored
    hint: Each try must begin from the board as it was read, not from what the try before left.
    solution: *first-row
    edits:
      - {find: "    memcpy(board, start, sizeof board);\n", replace: ""}
      - {find: "    for (int first_row", replace: "    memcpy(board, start, sizeof board);\n    for (int first_row"}
    witness: "bbbb\nbbbb\nbbbb\nbbbb\n"

  # Finding the least

  - name: first-solution-found
    hint: A board has several solutions, and the first that you find need not be the shortest. Compare them all.
    solution: *subsets
    edits:
      - {find: "moves < best)", replace: "best == NONE)"}
    witness: "wwww\nwwww\nbwww\nbbww\n"

  - name: last-solution-found
    hint: A later solution overwrites a shorter one. Keep the least.
    solution: *subsets
    edits:
      - {find: " && moves < best)", replace: ")"}
    witness: "wwww\nwwww\nwwww\nwwww\n"

  - name: depth-first-search
    hint: A depth-first search that skips boards it has seen does not find the fewest moves. Search breadth-first.
    edits:
      - {find: "queue[head++]", replace: "queue[--tail]"}
    witness: "wwbw\nbbww\nwwww\nwwww\n"

  - name: first-row-not-counted
    hint: The moves in the first row count towards the answer too.
    solution: *first-row
    edits:
      - {find: "move(0, c), moves++;", replace: "move(0, c);"}
    witness: "bbww\nbwww\nwwww\nwwww\n"

  - name: last-move-not-counted
    hint: Your count is one too low. The move that ends the game counts too.
    edits:
      - {find: "return now.moves + 1;", replace: "return now.moves;"}
    witness: "bbww\nbwww\nwwww\nwwww\n"

  - name: start-counted-as-a-move
    hint: Your count is one too high. The board as given has had 0 moves.
    solution: *subsets
    edits:
      - {find: "board = start, moves = 0;", replace: "board = start, moves = 1;"}
    witness: "wwww\nwwww\nwwww\nwwww\n"

  # Storage

  - name: no-visited-set
    hint: Your search meets the same boards again and again, and on an impossible one never ends. Skip those it has seen.
    edits:
      - {find: "if (seen[next]) continue;", replace: ""}
    witness: "bwww\nwwww\nwwww\nwwww\n"

  - name: queue-too-small
    hint: Thousands of boards can wait in the queue at once, and yours loses some. Make room for every board.
    edits:
      - {find: "queue[head++]", replace: "queue[head++ % 1000]"}
      - {find: "queue[tail++] = (struct state){next", replace: "queue[tail++ % 1000] = (struct state){next"}
    witness: "bwww\nwwww\nwwwb\nwbww\n"

  - name: table-one-short
    hint: The all-black board has the highest number, so a table of boards needs one entry more than that number.
    edits:
      - {find: "seen[BOARDS];", replace: "seen[BOARDS - 1];"}
    witness: "wwbb\nwbbb\nbbbb\nbbbb\n"
    sanitizer_only: true

  - name: row-buffer-one-short
    hint: A string needs room for its letters and a closing zero byte.
    edits:
      - {find: "char line[COLUMNS + 1];", replace: "char line[COLUMNS];"}
    witness: "wwww\nwwww\nwwww\nwwww\n"
    sanitizer_only: true

  # Reading and printing

  - name: line-breaks-read-as-pieces
    hint: Reading one character at a time also reads the line breaks. Skip them.
    solution: *subsets
    edits:
      - {find: 'scanf(" %c"', replace: 'scanf("%c"'}
    witness: "bbbb\nbbbb\nbbbb\nbbbb\n"

  - name: sentinel-printed
    hint: When there is no way, print the text that the statement gives, not the number that your search began with.
    solution: *subsets
    edits:
      - {find: "puts(NO_WAY);", replace: 'printf("%d\n", best);'}
    witness: "bwww\nwwww\nwwww\nwwww\n"

  - name: minus-one-printed
    hint: When there is no way, print the text that the statement gives, not -1.
    edits:
      - {find: "puts(NO_WAY);", replace: 'printf("%d\n", answer);'}
    witness: "bwww\nwwww\nwwww\nwwww\n"

  - name: no-way-in-lower-case
    hint: The text for "no way" must be spelled exactly as in the statement, capital letters included.
    edits:
      - {find: "puts(NO_WAY);", replace: 'printf("%c%s\n", tolower(NO_WAY[0]), NO_WAY + 1);'}
      - {find: "#include <stdio.h>", replace: "#include <ctype.h>\n#include <stdio.h>"}
    witness: "bwww\nwwww\nwwww\nwwww\n"
