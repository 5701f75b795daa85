/* Breadth-first search over boards, each held as one bit a piece. */
#include <stdio.h>

enum { ROWS = 4, COLUMNS = 4, CELLS = ROWS * COLUMNS, BOARDS = 1 << CELLS };
static const char NO_WAY[] = "Impossible";

struct state {
    int board, moves;
};

static int turned[CELLS];
static char seen[BOARDS];
static struct state queue[BOARDS];

static int piece(int row, int column) {
    if (row < 0 || row >= ROWS || column < 0 || column >= COLUMNS) return 0;
    return 1 << (row * COLUMNS + column);
}

static int finished(int board) {
    return board == 0 || board == BOARDS - 1;
}

static int search(int start) {
    int head = 0, tail = 0;
    if (finished(start)) return 0;
    seen[start] = 1;
    queue[tail++] = (struct state){start, 0};
    while (head < tail) {
        struct state now = queue[head++];
        for (int cell = 0; cell < CELLS; cell++) {
            int next = now.board ^ turned[cell];
            if (seen[next]) continue;
            seen[next] = 1;
            if (finished(next)) return now.moves + 1;
            queue[tail++] = (struct state){next, now.moves + 1};
        }
    }
    return -1;
}

int main(void) {
    int board = 0;
    for (int r = 0; r < ROWS; r++) {
        char line[COLUMNS + 1];
        if (scanf("%s", line) != 1) return 1;
        for (int c = 0; c < COLUMNS; c++) {
            if (line[c] == 'b') board |= piece(r, c);
            int around = piece(r - 1, c) | piece(r + 1, c) | piece(r, c - 1) | piece(r, c + 1);
            turned[r * COLUMNS + c] = piece(r, c) | around;
        }
    }
    int answer = search(board);
    if (answer < 0) puts(NO_WAY);
    else printf("%d\n", answer);
    return 0;
}
