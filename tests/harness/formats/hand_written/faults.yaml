# Slips that contestants make, each as an edit of a right solution.
# `harness strength` checks that the cases catch them, and `harness grade` gives the hint to a submission that has one.
format: 1
solution: solutions/accepted/one_pass.cpp
faults:
  - name: empty-stretch
    hint: A stretch has at least one day, so the answer is negative when every day is a loss.
    edits:
      - {find: "best = profits[0]", replace: "best = std::max(profits[0], 0)"}
    witness: "1\n-1\n"
  - name: sum-overflows
    hint: The sum of many profits does not fit in 32 bits.
    edits:
      - {find: "Sum = long long", replace: "Sum = int"}
    witness: "3\n1000000000 1000000000 1000000000\n"
  - name: last-day-skipped
    hint: The best stretch may end on the last day.
    edits:
      - {find: "day < days", replace: "day < days - 1"}
    witness: "2\n0 1\n"
