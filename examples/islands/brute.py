"""Counts islands slowly and surely: land takes the least number beside it."""

import sys

rows = sys.stdin.read().split()[2:]
land = [
    (x, y) for y, row in enumerate(rows) for x, cell in enumerate(row) if cell == "1"
]
number = {cell: i for i, cell in enumerate(land)}
changed = True
while changed:
    changed = False
    for x, y in land:
        for other in (x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1):
            if other in number and number[other] < number[x, y]:
                number[x, y] = number[other]
                changed = True
print(len(set(number.values())))
