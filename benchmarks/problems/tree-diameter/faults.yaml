format: 1
solution: solutions/accepted/diameter.cpp
faults:
  - name: path-from-vertex-1
    hint: The longest path need not end at vertex 1.
    edits:
      - {find: "farthest(farthest(1))", replace: "farthest(1)"}
    witness: "2\n3\n3 1 4\n1 2 9\n1\n"
  - name: last-vertex-not-cleared
    hint: Vertex n keeps its edges from an earlier test.
    edits:
      - {find: "v <= n; v++", replace: "v < n; v++"}
    witness: "2\n2\n1 2 9\n1\n"
  - name: depth-in-32-bits
    hint: A path can be far longer than 2^31.
    edits:
      - {find: "long long depth[", replace: "int depth["}
      - {find: "\"%lld\\n\"", replace: "\"%d\\n\""}
    witness: "1\n4\n1 2 1000000000\n2 3 1000000000\n3 4 1000000000\n"
  - name: start-depth-kept
    hint: The second search starts again from depth 0.
    edits:
      - {find: "    depth[start] = 0;\n", replace: ""}
    witness: "1\n2\n1 2 3\n"
  - name: search-from-every-leaf
    hint: A search from each leaf is quadratic.
    edits:
      - find: "int end = farthest(farthest(1));\n        printf(\"%lld\\n\", depth[end]);"
        replace: |-
          long long best = 0;
                  for (int v = 1; v <= n; v++)
                      if (edges[v].size() == 1) best = std::max(best, depth[farthest(v)]);
                  printf("%lld\n", best);
