LENGTHS = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]


def is_leap(year):
    return year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)


def day_number(year, month, day):
    days = sum(366 if is_leap(y) else 365 for y in range(1900, year))
    days += sum(LENGTHS[: month - 1])
    if month > 2 and is_leap(year):
        days += 1
    return days + day


first = day_number(*map(int, input().split()))
second = day_number(*map(int, input().split()))
print(abs(second - first))
