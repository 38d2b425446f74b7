"""Dijkstra over (box, player), by pushes and then by moves."""

import heapq
import sys


def solve(grid: str, width: int) -> str:
    heap = [(0, 0, grid.index("B"), grid.index("S"), "")]
    done: set[tuple[int, int]] = set()
    while heap:
        pushes, moves, box, player, path = heapq.heappop(heap)
        if grid[box] == "T":
            return path
        if (box, player) in done:
            continue
        done.add((box, player))
        for step, letters in ((-width, "nN"), (width, "sS"), (-1, "wW"), (1, "eE")):
            pushed = player + step == box
            ahead, to = player + step, box + step * pushed
            if grid[ahead] != "#" and grid[to] != "#" and (to, ahead) not in done:
                state = (pushes + pushed, moves + 1, to, ahead, path + letters[pushed])
                heapq.heappush(heap, state)
    return "Impossible."


def main() -> None:
    words = iter(sys.stdin.read().split())
    maze = 0
    while rows := int(next(words, "0")):
        wall = "#" * (int(next(words)) + 2)
        inside = "".join(f"#{next(words)}#" for _ in range(rows))
        maze += 1
        print(f"Maze #{maze}\n{solve(wall + inside + wall, len(wall))}\n")


if __name__ == "__main__":
    main()
