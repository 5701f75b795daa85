"""The fast solver: a set of cells is one integer, so a whole layer of the search moves with four shifts."""

from __future__ import annotations

from reference.maze.case import Cell, Maze


def least_time(maze: Maze) -> int | None:
    route = shortest_route(maze)
    return None if route is None else len(route) - 1


def shortest_route(maze: Maze) -> list[Cell] | None:
    width = maze.columns + 1

    def bit(cell: Cell) -> int:
        return 1 << (cell[0] - 1) * width + cell[1] - 1

    cells = sum(((1 << maze.columns) - 1) << row * width for row in range(maze.rows))
    across, down = [0] * (maze.colours + 1), [0] * (maze.colours + 1)
    for a, b, colour in maze.barriers:
        (across if a[0] == b[0] else down)[colour] |= bit(min(a, b))
    keys: dict[int, int] = {}
    for cell, colour in maze.keys:
        keys[bit(cell)] = keys.get(bit(cell), 0) | 1 << colour
    known: dict[int, tuple[int, int, int]] = {}

    def step(front: int, held: int) -> int:
        if held not in known:
            right, under = cells & cells >> 1, cells & cells >> width
            for colour in range(maze.colours + 1):
                if not held >> colour & 1:
                    right &= ~across[colour]
                    under &= ~down[colour]
            known[held] = right, under, sum(place for place, found in keys.items() if found & ~held)
        right, under, _ = known[held]
        return (front & right) << 1 | front >> 1 & right | (front & under) << width | front >> width & under

    layers = [{keys.get(1, 0): 1}]
    seen = dict(layers[0])
    place = bit(maze.goal)
    while not any(front & place for front in layers[-1].values()):
        layer: dict[int, int] = {}
        for held, front in layers[-1].items():
            reached = step(front, held)
            found = reached & known[held][2]
            layer[held] = layer.get(held, 0) | reached ^ found
            while found:
                low = found & -found
                found ^= low
                layer[held | keys[low]] = layer.get(held | keys[low], 0) | low
        layer = {held: new for held, front in layer.items() if (new := front & ~seen.get(held, 0))}
        if not layer:
            return None
        for held, front in layer.items():
            seen[held] = seen.get(held, 0) | front
        layers.append(layer)
    held = next(held for held, front in layers.pop().items() if front & place)
    route = [place]
    for layer in reversed(layers):
        for before, front in layer.items():
            if before | keys.get(place, 0) == held and (origin := step(place, before) & front):
                held, place = before, origin & -origin
                break
        route.append(place)
    return [((p.bit_length() - 1) // width + 1, (p.bit_length() - 1) % width + 1) for p in reversed(route)]
