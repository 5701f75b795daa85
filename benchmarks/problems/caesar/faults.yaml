format: 1
solution: solutions/accepted/caesar.c
faults:
  - name: negative-shift
    hint: The remainder of a negative number is negative in C.
    edits:
      - {find: "(k % 26 + 26) % 26", replace: "k % 26"}
    witness: "-14\n,a\n"
  - name: 26-added-once
    hint: The shift can be below -26.
    edits:
      - {find: "(k % 26 + 26) % 26", replace: "(k + 26) % 26"}
    witness: "-42\naa\n"
  - name: first-word-only
    hint: The line may hold blanks.
    edits:
      - {find: "fgets(line, sizeof line, stdin);", replace: "scanf(\"%s\", line);"}
    witness: "51\n_ {\n"
  - name: capital-z-missed
    hint: Z is a letter too.
    edits:
      - {find: "c <= 'Z'", replace: "c < 'Z'"}
    witness: "56\nZ\n"
  - name: signs-between-cases
    hint: Some signs lie between Z and a in ASCII.
    edits:
      - {find: "c <= 'Z'", replace: "c <= 'z'"}
    witness: "24\n[\n"
  - name: no-room-for-terminator
    hint: A line of 200 characters needs 201 bytes.
    edits:
      - {find: "line[256]", replace: "line[200]"}
    witness: "1\naaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa\n"
  - name: char-overflow
    hint: A letter plus the shift may not fit in a signed char.
    edits:
      - {find: "c = 'a' + (c - 'a' + k) % 26;", replace: "{ c += k; if (c > 'z') c -= 26; }"}
    witness: "51\nm\n"
