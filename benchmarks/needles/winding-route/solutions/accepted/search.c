#include <stdio.h>

char grid[502][502];
int steps[502][502];
struct cell { int r, c; } queue[250000];

int main(void) {
    int n, m, head = 0, tail = 0, dr[] = {1, 0, -1, 0}, dc[] = {0, 1, 0, -1};
    scanf("%d %d", &n, &m);
    for (int r = 1; r <= n; r++) {
        scanf("%s", grid[r] + 1);
        for (int c = 1; c <= m; c++)
            if (grid[r][c] == 'S') queue[tail++] = (struct cell){r, c};
    }
    while (head < tail) {
        struct cell now = queue[head++];
        for (int d = 0; d < 4; d++) {
            int r = now.r + dr[d], c = now.c + dc[d];
            if (grid[r][c] != '.' && grid[r][c] != 'T') continue;
            steps[r][c] = steps[now.r][now.c] + 1;
            if (grid[r][c] == 'T') {
                printf("%d\n", steps[r][c]);
                return 0;
            }
            grid[r][c] = '#';
            queue[tail++] = (struct cell){r, c};
        }
    }
    puts("-1");
    return 0;
}
