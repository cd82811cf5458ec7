// Runs a LeetCode 130 solution on the board that comes on standard input.
// LeetCode includes the standard library for a solution, and so does this.
#include <algorithm>
#include <array>
#include <functional>
#include <iostream>
#include <map>
#include <numeric>
#include <queue>
#include <set>
#include <stack>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>
using namespace std;

#include "solution.h"

int main() {
    vector<vector<char>> board;
    int depth = 0;
    for (char c; cin >> c;) {
        if (c == '[' && ++depth == 2) board.emplace_back();
        if (c == ']') depth--;
        if (c == 'X' || c == 'O') board.back().push_back(c);
    }

    Solution().solve(board);

    for (size_t y = 0; y < board.size(); y++) {
        cout << (y ? ",[" : "[[");
        for (size_t x = 0; x < board[y].size(); x++) cout << (x ? ",\"" : "\"") << board[y][x] << '"';
        cout << ']';
    }
    cout << "]\n";
}
