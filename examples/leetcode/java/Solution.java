import java.util.*;

// Put your own class in place of this one.
class Solution {
    public void solve(char[][] board) {
        int rows = board.length, columns = board[0].length;
        Deque<int[]> todo = new ArrayDeque<>();
        for (int y = 0; y < rows; y++)
            for (int x = 0; x < columns; x++)
                if (y == 0 || x == 0 || y == rows - 1 || x == columns - 1) todo.push(new int[] {y, x});
        while (!todo.isEmpty()) {
            int y = todo.peek()[0], x = todo.pop()[1];
            if (y < 0 || x < 0 || y == rows || x == columns || board[y][x] != 'O') continue;
            board[y][x] = '-';
            Collections.addAll(todo, new int[][] {{y - 1, x}, {y + 1, x}, {y, x - 1}, {y, x + 1}});
        }
        for (char[] row : board)
            for (int x = 0; x < columns; x++) row[x] = row[x] == '-' ? 'O' : 'X';
    }
}
