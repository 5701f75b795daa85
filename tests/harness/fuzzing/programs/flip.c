/* A correct Flip Game solver. A test plants a fault by defining its name before this text. */
#include <stdio.h>

#ifndef STATES
#define STATES 65536
#endif
#ifndef ROW
#define ROW 5
#endif
#ifndef BLACK
#define BLACK 65535
#endif

static char seen[STATES];
static unsigned short queue[1 << 16];

static int move(int at) {
    return (1 << at | (at % 4 ? 1 << (at - 1) : 0) | (at % 4 < 3 ? 1 << (at + 1) : 0) | 1 << at >> 4 | 1 << at << 4) & 65535;
}

static int search(int board) {
    unsigned head = 0, tail = 0;
    seen[board] = 1;
#ifndef NO_ZERO_MOVES
    if (board == 0 || board == BLACK) return 0;
#endif
    queue[tail++] = board;
    for (int moves = 1; head < tail; moves++)
        for (unsigned end = tail; head < end; head++)
            for (int at = 0; at < 16; at++) {
                int next = queue[head % 65536] ^ move(at);
                if (next == 0 || next == BLACK) return moves;
#ifdef NO_VISITED_SET
                queue[tail++ % 65536] = next;
                tail = tail ? tail : 1, head %= 1 << 20;
#else
                if (!seen[next]) seen[next] = 1, queue[tail++] = next;
#endif
            }
    return -1;
}

int main(void) {
    int board = 0;
    for (int line = 0; line < 4; line++) {
        char row[ROW];
        if (scanf("%s", row) != 1) return 1;
        for (int column = 0; column < 4; column++) board = board << 1 | (row[column] == 'b');
    }
    int moves = search(board);
    return (moves < 0 ? puts("Impossible") : printf("%d\n", moves)) < 0;
}
