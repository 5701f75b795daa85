/* Wrong: walks to the nearest new key, again and again, until the goal is nearer than any. */
#include <stdio.h>
#include <string.h>

#define MAX_ROWS 50
#define MAX_COLUMNS 50
#define CELLS (MAX_ROWS * MAX_COLUMNS)

static const int dx[4] = {-1, 1, 0, 0}, dy[4] = {0, 0, -1, 1};
static int n, m, needed[CELLS][4], keys[CELLS], steps[CELLS], queue[CELLS];

/* The nearest cell that is the goal or has a new key, or -1. */
static int nearest(int from, int held) {
    int head = 0, tail = 0;
    memset(steps, -1, sizeof steps);
    steps[queue[tail++] = from] = 0;
    while (head < tail) {
        int cell = queue[head++];
        if (cell == n * m - 1 || (keys[cell] & ~held)) return cell;
        for (int d = 0; d < 4; d++) {
            int x = cell / m + dx[d], y = cell % m + dy[d];
            if (x < 0 || x >= n || y < 0 || y >= m || (needed[cell][d] & ~held) || steps[x * m + y] >= 0) continue;
            steps[queue[tail++] = x * m + y] = steps[cell] + 1;
        }
    }
    return -1;
}

int main(void) {
    while (scanf("%d %d %*d", &n, &m) == 2) {
        memset(needed, 0, sizeof needed);
        memset(keys, 0, sizeof keys);
        int count, x1, y1, x2, y2, colour;
        for (scanf("%d", &count); count > 0; count--) {
            scanf("%d %d %d %d %d", &x1, &y1, &x2, &y2, &colour);
            for (int d = 0; d < 4; d++)
                if (x1 + dx[d] == x2 && y1 + dy[d] == y2) {
                    needed[(x1 - 1) * m + y1 - 1][d] |= 1 << colour;
                    needed[(x2 - 1) * m + y2 - 1][d ^ 1] |= 1 << colour;
                }
        }
        for (scanf("%d", &count); count > 0; count--) {
            scanf("%d %d %d", &x1, &y1, &colour);
            keys[(x1 - 1) * m + y1 - 1] |= 1 << colour;
        }
        int cell = 0, held = 0, time = 0;
        while (cell != n * m - 1 && (cell = nearest(cell, held)) >= 0) {
            time += steps[cell];
            held |= keys[cell];
        }
        if (cell < 0) puts("zhuding gudu yisheng");
        else printf("%d\n", time);
    }
    return 0;
}
