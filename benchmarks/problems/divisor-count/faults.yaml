format: 1
solution: solutions/accepted/divisors.c
faults:
  - name: square-root-missed
    hint: What remains may be the square of a prime.
    edits:
      - {find: "p * p <= n", replace: "p * p < n"}
    witness: "1\n4\n"
  - name: last-prime-missed
    hint: What remains after the loop may be a prime.
    edits:
      - {find: "        if (n > 1) divisors *= 2;\n", replace: ""}
    witness: "1\n2\n"
  - name: one-has-two-divisors
    hint: The number 1 has one divisor.
    edits:
      - {find: "int divisors = 1;", replace: "int divisors = n == 1 ? 2 : 1;"}
    witness: "1\n1\n"
  - name: read-in-32-bits
    hint: The number does not fit in an int.
    edits:
      - {find: "long long n;", replace: "int n;"}
      - {find: "\"%lld\"", replace: "\"%d\""}
    witness: "1\n1000000000000\n"
  - name: trial-up-to-n
    hint: Trial division must stop at the square root.
    edits:
      - {find: "p * p <= n", replace: "p <= n"}
    witness: "1\n999999999989\n"
  - name: factors-up-to-100000
    hint: The second largest prime factor can be nearly 1e6.
    edits:
      - {find: "p * p <= n", replace: "p <= 100000 && p * p <= n"}
    witness: "1\n999962000357\n"
