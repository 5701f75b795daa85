"""The textbook search. It is right, and fast enough for every group but `large`."""

import sys
from collections import defaultdict, deque


def least_time(rows, columns, needed, keys_on):
    first = (1, 1, frozenset(keys_on[1, 1]))
    seen = {first}
    queue = deque([(first, 0)])
    while queue:
        (x, y, held), time = queue.popleft()
        if (x, y) == (rows, columns):
            return time
        for a, b in (x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1):
            # A wall is colour 0, whose key nobody has.
            if 1 <= a <= rows and 1 <= b <= columns and needed[x, y, a, b] <= held:
                state = (a, b, held | keys_on[a, b] if keys_on[a, b] else held)
                if state not in seen:
                    seen.add(state)
                    queue.append((state, time + 1))
    return None


numbers = map(int, sys.stdin.read().split())
for rows in numbers:
    columns, _colours = next(numbers), next(numbers)
    needed, keys_on = defaultdict(set), defaultdict(set)
    for _ in range(next(numbers)):
        x1, y1, x2, y2, colour = (next(numbers) for _ in range(5))
        needed[x1, y1, x2, y2].add(colour)
        needed[x2, y2, x1, y1].add(colour)
    for _ in range(next(numbers)):
        x, y, colour = (next(numbers) for _ in range(3))
        keys_on[x, y].add(colour)
    answer = least_time(rows, columns, needed, keys_on)
    print("zhuding gudu yisheng" if answer is None else answer)
