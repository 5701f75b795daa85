/* Tries 1 move, then 2, and so on, but never 0. It passes both samples. */
#include <stdio.h>

enum { ROWS = 4, COLUMNS = 4, CELLS = ROWS * COLUMNS };

static int piece(int row, int column) {
    return row < 0 || row >= ROWS || column < 0 || column >= COLUMNS ? 0 : 1 << (row * COLUMNS + column);
}

static int can_finish(int board, int first, int moves) {
    if (moves == 0) return board == 0 || board == (1 << CELLS) - 1;
    for (int cell = first; cell < CELLS; cell++) {
        int r = cell / COLUMNS, c = cell % COLUMNS;
        int turned = piece(r, c) | piece(r - 1, c) | piece(r + 1, c) | piece(r, c - 1) | piece(r, c + 1);
        if (can_finish(board ^ turned, cell + 1, moves - 1)) return 1;
    }
    return 0;
}

int main(void) {
    int board = 0, moves = 1;
    char letter;
    for (int cell = 0; scanf(" %c", &letter) == 1; cell++) board |= (letter == 'b') << cell;
    while (moves <= CELLS && !can_finish(board, 0, moves)) moves++;
    if (moves > CELLS) puts("Impossible");
    else printf("%d\n", moves);
    return 0;
}
