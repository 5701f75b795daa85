/* Breadth-first search over (row, column, keys held). faults.yaml makes its known faults by editing this file. */
#include <stdio.h>
#include <string.h>

#define MAX_ROWS 50
#define MAX_COLUMNS 50
#define MAX_COLOURS 10
#define ROWS (MAX_ROWS + 2)
#define COLUMNS (MAX_COLUMNS + 2)
#define MASKS (1 << MAX_COLOURS)

struct state {
    int x, y, held, time;
};

static const int dx[4] = {-1, 1, 0, 0};
static const int dy[4] = {0, 0, -1, 1};

static int n, m, p, k, s;
static char wall[ROWS][COLUMNS][4];
static int doors[ROWS][COLUMNS][4];
static int keys[ROWS][COLUMNS];
static char seen[ROWS][COLUMNS][MASKS];
static struct state queue[ROWS * COLUMNS * MASKS];

static int bit(int colour) { return 1 << (colour - 1); }

static char *mark(int x, int y, int held) { return &seen[x][y][held]; }

static void block(int x1, int y1, int x2, int y2, int g) {
    for (int d = 0; d < 4; d++) {
        if (x1 + dx[d] != x2 || y1 + dy[d] != y2) continue;
        if (g == 0) wall[x1][y1][d] = 1;
        else doors[x1][y1][d] |= bit(g);
    }
}

static void clear(void) {
    memset(wall, 0, sizeof wall);
    memset(doors, 0, sizeof doors);
    memset(keys, 0, sizeof keys);
    for (int x = 1; x <= n; x++) memset(&seen[x][1], 0, m * MASKS);
}

static void read_maze(void) {
    scanf("%d", &k);
    for (int i = 0; i < k; i++) {
        int x1, y1, x2, y2, g;
        scanf("%d %d %d %d %d", &x1, &y1, &x2, &y2, &g);
        block(x1, y1, x2, y2, g);
        block(x2, y2, x1, y1, g);
    }
    scanf("%d", &s);
    for (int i = 0; i < s; i++) {
        int x, y, q;
        scanf("%d %d %d", &x, &y, &q);
        keys[x][y] |= bit(q);
    }
}

static int search(void) {
    int head = 0, tail = 0;
    struct state first = {1, 1, keys[1][1], 0};
    queue[tail++] = first;
    *mark(1, 1, first.held) = 1;
    while (head < tail) {
        struct state now = queue[head++];
        if (now.x == n && now.y == m) return now.time;
        for (int d = 0; d < 4; d++) {
            int x = now.x + dx[d], y = now.y + dy[d];
            if (x < 1 || x > n || y < 1 || y > m) continue;
            if (wall[now.x][now.y][d]) continue;
            int needed = doors[now.x][now.y][d];
            if ((now.held & needed) != needed) continue;
            int held = now.held | keys[x][y];
            if (*mark(x, y, held)) continue;
            *mark(x, y, held) = 1;
            queue[tail++] = (struct state){x, y, held, now.time + 1};
        }
    }
    return -1;
}

int main(void) {
    while (scanf("%d %d %d", &n, &m, &p) == 3) {
        clear();
        read_maze();
        int answer = search();
        if (answer < 0) puts("zhuding gudu yisheng");
        else printf("%d\n", answer);
    }
    return 0;
}
