// The textbook search over (row, column, keys held). After each answer it prints the CPU seconds of that search,
// which leave out starting the program and reading the case.
#include <cstdio>
#include <cstring>
#include <ctime>
#include <queue>

struct State {
    int x, y, held, time;
};

const int dx[4] = {-1, 1, 0, 0}, dy[4] = {0, 0, -1, 1};
const int WALL = 1 << 10;
int rows, columns, needed[51][51][4], keys[51][51];
bool seen[51][51][1024];

int search() {
    std::memset(seen, 0, sizeof seen);
    std::queue<State> queue;
    queue.push({1, 1, keys[1][1], 0});
    seen[1][1][keys[1][1]] = true;
    while (!queue.empty()) {
        State now = queue.front();
        queue.pop();
        if (now.x == rows && now.y == columns) return now.time;
        for (int d = 0; d < 4; d++) {
            int x = now.x + dx[d], y = now.y + dy[d];
            if (x < 1 || x > rows || y < 1 || y > columns || (needed[now.x][now.y][d] & ~now.held)) continue;
            int held = now.held | keys[x][y];
            if (seen[x][y][held]) continue;
            seen[x][y][held] = true;
            queue.push({x, y, held, now.time + 1});
        }
    }
    return -1;
}

int main() {
    int colours, count, x1, y1, x2, y2, colour;
    std::memset(seen, 1, sizeof seen);  // so that no search pays for the first touch of its pages
    while (std::scanf("%d %d %d %d", &rows, &columns, &colours, &count) == 4) {
        std::memset(needed, 0, sizeof needed);
        std::memset(keys, 0, sizeof keys);
        while (count-- && std::scanf("%d %d %d %d %d", &x1, &y1, &x2, &y2, &colour) == 5)
            for (int d = 0; d < 4; d++)
                if (x1 + dx[d] == x2 && y1 + dy[d] == y2) {
                    needed[x1][y1][d] |= colour ? 1 << (colour - 1) : WALL;
                    needed[x2][y2][d ^ 1] |= colour ? 1 << (colour - 1) : WALL;
                }
        if (std::scanf("%d", &count) != 1) return 1;
        while (count-- && std::scanf("%d %d %d", &x1, &y1, &colour) == 3) keys[x1][y1] |= 1 << (colour - 1);
        std::clock_t before = std::clock();
        int answer = search();
        std::printf("%d %.6f\n", answer, double(std::clock() - before) / CLOCKS_PER_SEC);
    }
}
