format: 1
solution: solutions/accepted/days.py
faults:
  - name: every-fourth-year
    hint: Most century years are not leap years.
    edits:
      - {find: " and (year % 100 != 0 or year % 400 == 0)", replace: ""}
    witness: "1900 4 6\n2100 3 3\n"
  - name: no-400-year-rule
    hint: A year divisible by 400 is a leap year.
    edits:
      - {find: " or year % 400 == 0", replace: ""}
    witness: "1900 4 6\n2100 3 3\n"
  - name: leap-day-added-in-february
    hint: The leap day has passed only from March on.
    edits:
      - {find: "month > 2", replace: "month >= 2"}
    witness: "2000 2 8\n2021 6 9\n"
  - name: order-assumed
    hint: The later date may come first.
    edits:
      - {find: "abs(second - first)", replace: "second - first"}
    witness: "2021 8 5\n2000 6 4\n"
  - name: months-alternate
    hint: July and August both have 31 days.
    edits:
      - {find: "31, 31, 30, 31, 30, 31]", replace: "31, 30, 31, 30, 31, 31]"}
    witness: "2019 9 9\n2100 5 6\n"
