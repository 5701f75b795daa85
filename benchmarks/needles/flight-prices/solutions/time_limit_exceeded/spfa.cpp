#include <cstdio>
#include <queue>
#include <vector>

const long long INF = 1e18;
struct Edge { int to, length; };
std::vector<Edge> edges[100001];

int main() {
    int n, m;
    scanf("%d %d", &n, &m);
    for (int i = 0, u, v, w; i < m; i++) {
        scanf("%d %d %d", &u, &v, &w);
        edges[u].push_back({v, w});
    }
    std::vector<long long> dist(n + 1, INF);
    dist[1] = 0;
    std::vector<bool> waiting(n + 1);
    std::queue<int> queue;
    queue.push(1);
    while (!queue.empty()) {
        int v = queue.front();
        queue.pop();
        waiting[v] = false;
        for (Edge e : edges[v])
            if (dist[v] + e.length < dist[e.to]) {
                dist[e.to] = dist[v] + e.length;
                if (!waiting[e.to]) waiting[e.to] = true, queue.push(e.to);
            }
    }
    for (int v = 1; v <= n; v++) printf("%lld\n", dist[v] == INF ? -1 : dist[v]);
}
