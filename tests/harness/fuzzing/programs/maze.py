"""A correct textbook search. A test plants a fault by replacing a line."""

import sys
from collections import deque


def least_time(rows, columns, needs, keys):
    start = (1, 1, keys.get((1, 1), 0))
    times, queue = {start: 0}, deque([start])
    while queue:
        x, y, held = state = queue.popleft()
        if (x, y) == (rows, columns):
            return times[state]
        for a, b in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)):
            if 1 <= a <= rows and 1 <= b <= columns and not needs.get((x, y, a, b), 0) & ~held:
                after = (a, b, held | keys.get((a, b), 0))
                if after not in times:
                    times[after] = times[state] + 1
                    queue.append(after)
    return "zhuding gudu yisheng"


def solve(text):
    numbers, lines = map(int, text.split()), []
    for rows in numbers:
        columns, _, needs, keys = next(numbers), next(numbers), {}, {}
        for _ in range(next(numbers)):
            x, y, a, b, colour = (next(numbers) for _ in range(5))
            needs[x, y, a, b] = needs[a, b, x, y] = needs.get((x, y, a, b), 0) | 1 << colour
        for _ in range(next(numbers)):
            x, y, colour = (next(numbers) for _ in range(3))
            keys[x, y] = keys.get((x, y), 0) | 1 << colour
        lines.append(f"{least_time(rows, columns, needs, keys)}\n")
    return "".join(lines)


if __name__ == "__main__":
    print(solve(sys.stdin.read()), end="")
