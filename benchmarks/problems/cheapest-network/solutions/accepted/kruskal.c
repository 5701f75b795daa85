#include <stdio.h>
#include <stdlib.h>

struct cable { int u, v, cost; } cables[200000];
int parent[200001];

int by_cost(const void *a, const void *b) {
    return ((const struct cable *)a)->cost - ((const struct cable *)b)->cost;
}

int find(int v) {
    for (; parent[v] != v; v = parent[v]) parent[v] = parent[parent[v]];
    return v;
}

int main(void) {
    int n, m, used = 0;
    scanf("%d %d", &n, &m);
    for (int i = 0; i < m; i++) scanf("%d %d %d", &cables[i].u, &cables[i].v, &cables[i].cost);
    qsort(cables, m, sizeof *cables, by_cost);
    for (int v = 1; v <= n; v++) parent[v] = v;
    long long total = 0;
    for (int i = 0; i < m; i++) {
        int a = find(cables[i].u), b = find(cables[i].v);
        if (a == b) continue;
        parent[a] = b;
        total += cables[i].cost;
        used++;
    }
    if (used == n - 1) printf("%lld\n", total);
    else puts("IMPOSSIBLE");
    return 0;
}
