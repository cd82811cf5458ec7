"""A solution with a fault, for gridflood stress to find."""


class Solution:
    def solve(self, board: list[list[str]]) -> None:
        rows, columns = len(board), len(board[0])
        todo = [(y, x) for y in range(rows) for x in (0, columns - 1)]
        todo += [(y, x) for y in (0, rows - 1) for x in range(rows)]
        while todo:
            y, x = todo.pop()
            if 0 <= y < rows and 0 <= x < columns and board[y][x] == "O":
                board[y][x] = "-"
                todo += [(y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1)]
        for row in board:
            row[:] = ["O" if cell == "-" else "X" for cell in row]
