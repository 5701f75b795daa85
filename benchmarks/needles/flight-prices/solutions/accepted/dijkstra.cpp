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
    std::priority_queue<std::pair<long long, int>> queue;
    queue.push({0, 1});
    while (!queue.empty()) {
        long long d = -queue.top().first;
        int v = queue.top().second;
        queue.pop();
        if (d > dist[v]) continue;
        for (Edge e : edges[v])
            if (dist[v] + e.length < dist[e.to]) {
                dist[e.to] = dist[v] + e.length;
                queue.push({-dist[e.to], e.to});
            }
    }
    for (int v = 1; v <= n; v++) printf("%lld\n", dist[v] == INF ? -1 : dist[v]);
}
