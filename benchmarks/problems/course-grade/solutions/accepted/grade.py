homework, midterm, exam = map(int, input().split())
total = (2 * homework + 3 * midterm + 5 * exam) / 10
if exam < 40:
    print("F")
elif total >= 90:
    print("A")
elif total >= 80:
    print("B")
elif total >= 70:
    print("C")
elif total >= 60:
    print("D")
else:
    print("F")
