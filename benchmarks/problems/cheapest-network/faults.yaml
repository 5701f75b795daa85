format: 1
solution: solutions/accepted/kruskal.c
faults:
  - name: connectivity-assumed
    hint: The cables may not connect all the towns.
    edits:
      - {find: "used == n - 1", replace: "1"}
    witness: "2 0\n"
  - name: enough-cables-assumed-to-connect
    hint: Even n - 1 cables or more may leave a town out.
    edits:
      - {find: "used == n - 1", replace: "m >= n - 1"}
    witness: "4 3\n1 2 1\n2 3 1\n1 3 1\n"
  - name: total-in-32-bits
    hint: The total can be far above 2^31.
    edits:
      - {find: "long long total", replace: "int total"}
      - {find: "\"%lld\\n\"", replace: "\"%d\\n\""}
    witness: "4 3\n1 2 1000000000\n2 3 1000000000\n3 4 1000000000\n"
  - name: town-linked-not-root
    hint: Join the roots of the two sets.
    edits:
      - {find: "parent[a] = b;", replace: "parent[cables[i].u] = b;"}
    witness: "4 4\n1 2 7\n3 1 4\n3 2 4\n4 2 7\n"
  - name: single-town-impossible
    hint: One town is connected at no cost.
    edits:
      - {find: "if (used == n - 1)", replace: "if (total > 0 && used == n - 1)"}
    witness: "1 0\n"
  - name: no-path-compression
    hint: Without compression a find can take n steps.
    edits:
      - {find: " parent[v] = parent[parent[v]];", replace: " {}"}
