format: 1
solution: solutions/accepted/pairs.cpp
faults:
  - name: paired-with-itself
    hint: An element cannot pair with itself.
    edits:
      - {find: "        seen[x]++;\n", replace: ""}
      - {find: "if (seen.count", replace: "seen[x]++;\n        if (seen.count"}
    witness: "1 -2\n-1\n"
  - name: repeats-ignored
    hint: Equal values at different positions make different pairs.
    edits:
      - {find: "seen[x]++", replace: "seen[x] = 1"}
    witness: "4 3\n0 2 0 3\n"
  - name: count-in-32-bits
    hint: There can be about 2e10 pairs.
    edits:
      - {find: "long long k, pairs = 0;", replace: "long long k;\n    int pairs = 0;"}
      - {find: "\"%lld\\n\"", replace: "\"%d\\n\""}
  - name: large-values-skipped
    hint: With negative elements, a value above k can be part of a pair.
    edits:
      - {find: "scanf(\"%lld\", &x);", replace: "scanf(\"%lld\", &x);\n        if (x > k) continue;"}
    witness: "2 -3\n0 -3\n"
  - name: multiset-count
    hint: Counting in a multiset takes time in proportion to the count.
    edits:
      - {find: "<map>", replace: "<set>"}
      - {find: "std::map<long long, int>", replace: "std::multiset<long long>"}
      - {find: "if (seen.count(k - x)) pairs += seen[k - x];", replace: "pairs += seen.count(k - x);"}
      - {find: "seen[x]++", replace: "seen.insert(x)"}
