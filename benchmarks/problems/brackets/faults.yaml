format: 1
solution: solutions/accepted/brackets.c
faults:
  - name: unclosed-accepted
    hint: Brackets left open at the end are unbalanced.
    edits:
      - {find: "ok && top == 0", replace: "ok"}
    witness: "1\n(\n"
  - name: stack-kept-between-tests
    hint: Empty the stack for each string.
    edits:
      - {find: "        top = 0;\n", replace: ""}
      - {find: "int t, top;", replace: "int t, top = 0;"}
    witness: "2\n{\n}\n"
  - name: extra-closer-ignored
    hint: A closing bracket with nothing open is unbalanced.
    edits:
      - {find: "(top == 0) ok = 0;", replace: "(top == 0) continue;"}
    witness: "1\n)\n"
  - name: kinds-not-matched
    hint: A bracket is closed only by one of its own kind.
    edits:
      - {find: "else if (stack[--top] != s[i]) ok = 0;", replace: "else top--;"}
    witness: "2\n{[}]\n}\n"
  - name: verdict-kept-between-tests
    hint: Start each string with a fresh verdict.
    edits:
      - {find: "        int ok = 1;\n", replace: ""}
      - {find: "int t, top;", replace: "int t, top, ok = 1;"}
    witness: "2\n}\n{}[]\n"
  - name: buffer-too-small
    hint: A string can have 200,000 characters.
    edits:
      - {find: "s[200001]", replace: "s[100001]"}
