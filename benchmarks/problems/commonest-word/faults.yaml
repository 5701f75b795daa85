format: 1
solution: solutions/accepted/Main.java
faults:
  - name: case-kept
    hint: Words that differ only in case are the same word.
    edits:
      - {find: ".toLowerCase()", replace: ""}
      - {find: "println(best +", replace: "println(best.toLowerCase() +"}
    witness: "2\na A\n"
  - name: first-seen-wins
    hint: Ties go by the alphabet, not by the input order.
    edits:
      - {find: " || tied && word.compareTo(best) < 0", replace: ""}
    witness: "2\nb a\n"
  - name: boxed-counts-compared
    hint: Integer objects above 127 are not compared by value with ==.
    edits:
      - {find: ".equals(counts.get(best))", replace: " == counts.get(best)"}
  - name: compare-to-minus-one
    hint: compareTo may return any negative number.
    edits:
      - {find: "compareTo(best) < 0", replace: "compareTo(best) == -1"}
    witness: "2\nc a\n"
  - name: counted-by-scanning
    hint: Scanning the list for each word is quadratic.
    edits:
      - {find: "counts.getOrDefault(word, 0) + 1", replace: "Collections.frequency(words, word)"}
