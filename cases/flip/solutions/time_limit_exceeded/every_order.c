/* Tries every sequence of moves, though their order does not matter and none is worth making twice. */
#include <stdio.h>

enum { ROWS = 4, COLUMNS = 4, CELLS = ROWS * COLUMNS, NONE = 2 * CELLS };

static int piece(int row, int column) {
    return row < 0 || row >= ROWS || column < 0 || column >= COLUMNS ? 0 : 1 << (row * COLUMNS + column);
}

static int fewest(int board, int made) {
    int best = NONE;
    if (made == NONE || board == 0 || board == (1 << CELLS) - 1) return made;
    for (int r = 0; r < ROWS; r++)
        for (int c = 0; c < COLUMNS; c++) {
            int turned = piece(r, c) | piece(r - 1, c) | piece(r + 1, c) | piece(r, c - 1) | piece(r, c + 1);
            int moves = fewest(board ^ turned, made + 1);
            if (moves < best) best = moves;
        }
    return best;
}

int main(void) {
    int board = 0;
    char letter;
    for (int cell = 0; scanf(" %c", &letter) == 1; cell++) board |= (letter == 'b') << cell;
    int answer = fewest(board, 0);
    if (answer == NONE) puts("Impossible");
    else printf("%d\n", answer);
    return 0;
}
