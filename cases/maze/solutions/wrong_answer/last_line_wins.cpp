// Wrong: an edge keeps only its last record, and a cell only its last key.
#include <cstdio>
#include <cstring>

const int MAX_ROWS = 50;
const int MAX_COLUMNS = 50;
const int MAX_COLOURS = 10;
const int CELLS = MAX_ROWS * MAX_COLUMNS;

const int dx[] = {-1, 1, 0, 0}, dy[] = {0, 0, -1, 1};
int n, m, p, barrier[CELLS][4], key[CELLS];
int steps[CELLS << MAX_COLOURS], queue[CELLS << MAX_COLOURS];

int search() {
    int head = 0, tail = 0;
    memset(steps, -1, sizeof(int) * (n * m << p));
    steps[queue[tail++] = key[0]] = 0;
    while (head < tail) {
        int state = queue[head++], cell = state >> p, held = state & ((1 << p) - 1);
        if (cell == n * m - 1) return steps[state];
        for (int d = 0; d < 4; d++) {
            int x = cell / m + dx[d], y = cell % m + dy[d], g = barrier[cell][d];
            if (x < 0 || x >= n || y < 0 || y >= m || g == 0 || (g > 0 && !(held >> (g - 1) & 1))) continue;
            int next = (x * m + y) << p | held | key[x * m + y];
            if (steps[next] < 0) steps[queue[tail++] = next] = steps[state] + 1;
        }
    }
    return -1;
}

int main() {
    while (scanf("%d %d %d", &n, &m, &p) == 3) {
        memset(barrier, -1, sizeof barrier);
        memset(key, 0, sizeof key);
        int count, x1, y1, x2, y2, colour;
        for (scanf("%d", &count); count > 0; count--) {
            scanf("%d %d %d %d %d", &x1, &y1, &x2, &y2, &colour);
            for (int d = 0; d < 4; d++)
                if (x1 + dx[d] == x2 && y1 + dy[d] == y2)
                    barrier[(x1 - 1) * m + y1 - 1][d] = barrier[(x2 - 1) * m + y2 - 1][d ^ 1] = colour;
        }
        for (scanf("%d", &count); count > 0; count--) {
            scanf("%d %d %d", &x1, &y1, &colour);
            key[(x1 - 1) * m + y1 - 1] = 1 << (colour - 1);
        }
        int answer = search();
        if (answer < 0) puts("zhuding gudu yisheng");
        else printf("%d\n", answer);
    }
}
