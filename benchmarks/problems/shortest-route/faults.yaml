format: 1
solution: solutions/accepted/dijkstra.cpp
faults:
  - name: one-way-roads
    hint: Roads go both ways.
    edits:
      - {find: "        edges[v].push_back({u, w});\n", replace: ""}
    witness: "2 1\n2 1 6\n"
  - name: route-assumed
    hint: Town n may be out of reach.
    edits:
      - {find: "dist[n] == INF ? -1 : dist[n]", replace: "dist[n]"}
    witness: "2 0\n"
  - name: infinity-too-small
    hint: A route can be far longer than 2^31.
    edits:
      - {find: "INF = 1e18", replace: "INF = 2147483647"}
    witness: "4 3\n1 2 1000000000\n2 3 1000000000\n3 4 1000000000\n"
  - name: settled-when-first-seen
    hint: A later route to a town can be shorter than the first.
    edits:
      - {find: "dist[v] + e.length < dist[e.to]", replace: "dist[e.to] == INF"}
    witness: "4 3\n1 4 9\n4 1 7\n4 1 6\n"
  - name: stale-entries-expanded
    hint: Skip a queue entry whose distance is out of date, or one town is expanded many times.
    edits:
      - {find: "        if (d > dist[v]) continue;\n", replace: ""}
  - name: farthest-first
    hint: The queue must give the nearest town first.
    edits:
      - {find: "-queue.top().first", replace: "queue.top().first"}
      - {find: "{-dist[e.to], e.to}", replace: "{dist[e.to], e.to}"}
