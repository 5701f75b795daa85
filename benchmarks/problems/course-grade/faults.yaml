format: 1
solution: solutions/accepted/grade.py
faults:
  - name: weights-swapped
    hint: Homework is 20% and the midterm 30%.
    edits:
      - {find: "2 * homework + 3 * midterm", replace: "3 * homework + 2 * midterm"}
    witness: "30 41 84\n"
  - name: exactly-90-is-b
    hint: A total of exactly 90 is an A.
    edits:
      - {find: "total >= 90", replace: "total > 90"}
    witness: "90 90 90\n"
  - name: total-rounded
    hint: The total is not rounded.
    edits:
      - find: "(2 * homework + 3 * midterm + 5 * exam) / 10"
        replace: "round((2 * homework + 3 * midterm + 5 * exam) / 10)"
    witness: "31 74 63\n"
  - name: exam-rule-missed
    hint: An exam mark below 40 fails the course.
    edits:
      - {find: "exam < 40", replace: "total < 40"}
    witness: "100 100 39\n"
  - name: exam-of-40-fails
    hint: An exam mark of exactly 40 is enough.
    edits:
      - {find: "exam < 40", replace: "exam <= 40"}
    witness: "100 100 40\n"
  - name: parts-truncated
    hint: The fractions of the three parts add up.
    edits:
      - find: "(2 * homework + 3 * midterm + 5 * exam) / 10"
        replace: "2 * homework // 10 + 3 * midterm // 10 + 5 * exam // 10"
    witness: "31 95 71\n"
