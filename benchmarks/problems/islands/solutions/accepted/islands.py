n, m = map(int, input().split())
grid = [list(input()) for _ in range(n)]
STEPS = [(1, 0), (0, 1), (-1, 0), (0, -1)]


def is_land(r, c):
    return 0 <= r < n and 0 <= c < m and grid[r][c] == "#"


def sink(row, column):
    grid[row][column] = "."
    cells = [(row, column)]
    for r, c in cells:
        for dr, dc in STEPS:
            if is_land(r + dr, c + dc):
                grid[r + dr][c + dc] = "."
                cells.append((r + dr, c + dc))
    return len(cells)


areas = [sink(r, c) for r in range(n) for c in range(m) if is_land(r, c)]
print(len(areas), max(areas, default=0))
