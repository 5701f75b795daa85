// The search as it is usually written: a table of times, a library queue, and every table cleared for every case.
#include <cstdio>
#include <cstring>
#include <queue>

const int MAX_ROWS = 50;
const int MAX_COLUMNS = 50;
const int MAX_COLOURS = 10;

struct State {
    int x, y, held;
};

const int dx[] = {-1, 1, 0, 0}, dy[] = {0, 0, -1, 1};
int n, m, p;
// Bit g stands for colour g. A wall is colour 0, whose key nobody has.
int needed[MAX_ROWS + 1][MAX_COLUMNS + 1][4];
int keys[MAX_ROWS + 1][MAX_COLUMNS + 1];
int steps[MAX_ROWS + 1][MAX_COLUMNS + 1][1 << MAX_COLOURS];

int search() {
    std::queue<State> queue;
    queue.push({1, 1, keys[1][1]});
    steps[1][1][keys[1][1] >> 1] = 0;
    for (; !queue.empty(); queue.pop()) {
        State now = queue.front();
        int time = steps[now.x][now.y][now.held >> 1];
        if (now.x == n && now.y == m) return time;
        for (int d = 0; d < 4; d++) {
            int x = now.x + dx[d], y = now.y + dy[d];
            if (x < 1 || x > n || y < 1 || y > m || (needed[now.x][now.y][d] & ~now.held)) continue;
            int held = now.held | keys[x][y];
            if (steps[x][y][held >> 1] >= 0) continue;
            steps[x][y][held >> 1] = time + 1;
            queue.push({x, y, held});
        }
    }
    return -1;
}

int main() {
    while (scanf("%d %d %d", &n, &m, &p) == 3) {
        memset(needed, 0, sizeof needed);
        memset(keys, 0, sizeof keys);
        memset(steps, -1, sizeof steps);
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
