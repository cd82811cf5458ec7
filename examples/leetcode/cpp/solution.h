// Put your own class in place of this one.
class Solution {
public:
    void solve(vector<vector<char>>& board) {
        int rows = board.size(), columns = board[0].size();
        vector<pair<int, int>> todo;
        for (int y = 0; y < rows; y++) todo.insert(todo.end(), {{y, 0}, {y, columns - 1}});
        for (int x = 0; x < columns; x++) todo.insert(todo.end(), {{0, x}, {rows - 1, x}});
        while (!todo.empty()) {
            auto [y, x] = todo.back();
            todo.pop_back();
            if (y < 0 || x < 0 || y == rows || x == columns || board[y][x] != 'O') continue;
            board[y][x] = '-';
            todo.insert(todo.end(), {{y - 1, x}, {y + 1, x}, {y, x - 1}, {y, x + 1}});
        }
        for (auto& row : board)
            for (char& cell : row) cell = cell == '-' ? 'O' : 'X';
    }
};
