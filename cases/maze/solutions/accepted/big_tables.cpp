// The search as contestants write it, with room to spare everywhere: 173 MB of arrays, 35 MB cleared for every case.
#include <cstdio>
#include <cstring>

const int MAX_ROWS = 50;
const int MAX_COLUMNS = 50;
const int MAX_COLOURS = 10;
const int ROWS = MAX_ROWS + 15, COLUMNS = MAX_COLUMNS + 15, MASKS = 2 << MAX_COLOURS;

struct State {
    int x, y, held, time;
};

const int dx[] = {-1, 1, 0, 0}, dy[] = {0, 0, -1, 1};
int n, m, p;
// Bit g stands for colour g. A wall is colour 0, whose key nobody has.
int needed[ROWS][COLUMNS][4];
int keys[ROWS][COLUMNS];
int seen[ROWS][COLUMNS][MASKS];
State queue[ROWS * COLUMNS * MASKS];

int search() {
    int head = 0, tail = 0;
    queue[tail++] = {1, 1, keys[1][1], 0};
    seen[1][1][keys[1][1]] = 1;
    while (head < tail) {
        State now = queue[head++];
        if (now.x == n && now.y == m) return now.time;
        for (int d = 0; d < 4; d++) {
            int x = now.x + dx[d], y = now.y + dy[d];
            if (x < 1 || x > n || y < 1 || y > m || (needed[now.x][now.y][d] & ~now.held)) continue;
            int held = now.held | keys[x][y];
            if (seen[x][y][held]) continue;
            seen[x][y][held] = 1;
            queue[tail++] = {x, y, held, now.time + 1};
        }
    }
    return -1;
}

int main() {
    while (scanf("%d %d %d", &n, &m, &p) == 3) {
        memset(needed, 0, sizeof needed);
        memset(keys, 0, sizeof keys);
        memset(seen, 0, sizeof seen);
        int count, x1, y1, x2, y2, colour;
        for (scanf("%d", &count); count > 0; count--) {
            scanf("%d %d %d %d %d", &x1, &y1, &x2, &y2, &colour);
            for (int d = 0; d < 4; d++)
                if (x1 + dx[d] == x2 && y1 + dy[d] == y2) {
                    needed[x1][y1][d] |= 1 << colour;
                    needed[x2][y2][d ^ 1] |= 1 << colour;
                }
        }
        for (scanf("%d", &count); count > 0; count--) {
            scanf("%d %d %d", &x1, &y1, &colour);
            keys[x1][y1] |= 1 << colour;
        }
        int answer = search();
        if (answer < 0) puts("zhuding gudu yisheng");
        else printf("%d\n", answer);
    }
}
