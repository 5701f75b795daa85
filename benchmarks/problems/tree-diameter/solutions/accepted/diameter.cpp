#include <cstdio>
#include <vector>

struct Edge { int to, length; };
std::vector<Edge> edges[200001];
long long depth[200001];

int farthest(int start) {
    std::vector<std::pair<int, int>> stack = {{start, 0}};
    depth[start] = 0;
    int best = start;
    while (!stack.empty()) {
        int v = stack.back().first, parent = stack.back().second;
        stack.pop_back();
        if (depth[v] > depth[best]) best = v;
        for (Edge e : edges[v])
            if (e.to != parent) depth[e.to] = depth[v] + e.length, stack.push_back({e.to, v});
    }
    return best;
}

int main() {
    int t, n;
    scanf("%d", &t);
    while (t--) {
        scanf("%d", &n);
        for (int v = 1; v <= n; v++) edges[v].clear();
        for (int i = 1, u, v, w; i < n; i++) {
            scanf("%d %d %d", &u, &v, &w);
            edges[u].push_back({v, w});
            edges[v].push_back({u, w});
        }
        int end = farthest(farthest(1));
        printf("%lld\n", depth[end]);
    }
}
