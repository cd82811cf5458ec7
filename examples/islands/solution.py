"""Counts islands, with a fault for gridflood stress to find."""

height, width = map(int, input().split())
grid = [list(input()) for _ in range(height)]


def sink(x: int, y: int) -> None:
    if x < width and y < height and grid[y][x] == "1":
        grid[y][x] = "0"
        sink(x + 1, y)
        sink(x, y + 1)


count = 0
for y in range(height):
    for x in range(width):
        if grid[y][x] == "1":
            count += 1
            sink(x, y)
print(count)
