/* The order of moves does not matter and none is worth making twice, so try every set of cells. */
#include <stdio.h>

enum { ROWS = 4, COLUMNS = 4, CELLS = ROWS * COLUMNS, ALL = (1 << CELLS) - 1, NONE = 999 };
static const char NO_WAY[] = "Impossible";

static int turned_by(int cell) {
    int pieces = 1 << cell;
    if (cell >= COLUMNS) pieces |= 1 << (cell - COLUMNS);
    if (cell + COLUMNS < CELLS) pieces |= 1 << (cell + COLUMNS);
    if (cell % COLUMNS > 0) pieces |= 1 << (cell - 1);
    if (cell % COLUMNS < COLUMNS - 1) pieces |= 1 << (cell + 1);
    return pieces;
}

int main(void) {
    int start = 0, turned[CELLS], best = NONE;
    for (int cell = 0; cell < CELLS; cell++) {
        char letter;
        if (scanf(" %c", &letter) != 1) return 1;
        if (letter == 'b') start |= 1 << cell;
        turned[cell] = turned_by(cell);
    }
    for (int chosen = 0; chosen <= ALL; chosen++) {
        int board = start, moves = 0;
        for (int cell = 0; cell < CELLS; cell++) {
            int taken = chosen >> cell & 1;
            board ^= taken * turned[cell];
            moves += taken;
        }
        if ((board == 0 || board == ALL) && moves < best) best = moves;
    }
    if (best == NONE) puts(NO_WAY);
    else printf("%d\n", best);
    return 0;
}
