#include <stdio.h>

int parent[200001];

int find(int v) {
    while (parent[v] != v) v = parent[v];
    return v;
}

int main(void) {
    int n, q, kind, u, v;
    scanf("%d %d", &n, &q);
    for (int i = 1; i <= n; i++) parent[i] = i;
    while (q--) {
        scanf("%d %d", &kind, &u);
        u = find(u);
        if (kind == 1) {
            scanf("%d", &v);
            v = find(v);
            if (u < v) parent[v] = u;
            else parent[u] = v;
        } else {
            printf("%d\n", u);
        }
    }
    return 0;
}
