/* Try every set of moves in the first row. After that, only the move below a wrong piece can put it right. */
#include <stdio.h>
#include <string.h>

enum { ROWS = 4, COLUMNS = 4, NONE = 999 };
static const char NO_WAY[] = "Impossible";

static char start[ROWS][COLUMNS + 1], board[ROWS][COLUMNS + 1];

static void turn(int r, int c) {
    if (r >= 0 && r < ROWS && c >= 0 && c < COLUMNS) board[r][c] = board[r][c] == 'b' ? 'w' : 'b';
}

static void move(int r, int c) {
    turn(r, c);
    turn(r - 1, c);
    turn(r + 1, c);
    turn(r, c - 1);
    turn(r, c + 1);
}

static int play(int first_row, char colour) {
    int moves = 0;
    memcpy(board, start, sizeof board);
    for (int c = 0; c < COLUMNS; c++)
        if (first_row >> c & 1) move(0, c), moves++;
    for (int r = 1; r < ROWS; r++)
        for (int c = 0; c < COLUMNS; c++)
            if (board[r - 1][c] != colour) move(r, c), moves++;
    for (int last = 0; last < COLUMNS; last++)
        if (board[ROWS - 1][last] != colour) return NONE;
    return moves;
}

int main(void) {
    int best = NONE;
    for (int r = 0; r < ROWS; r++)
        if (scanf("%s", start[r]) != 1) return 1;
    for (int first_row = 0; first_row < 1 << COLUMNS; first_row++) {
        int white = play(first_row, 'w'), black = play(first_row, 'b');
        if (white < best) best = white;
        if (black < best) best = black;
    }
    if (best == NONE) puts(NO_WAY);
    else printf("%d\n", best);
    return 0;
}
