// Textbook A* for a MovingAI scenario: a binary heap, the octile estimate, ties
// toward the goal, and arrays that a stamp saves clearing between queries.
// Usage: astar MAP SCENARIO. It prints a length a line.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <queue>
#include <string>
#include <vector>

struct Entry {
  double estimate, cost;
  int cell;
  bool operator<(const Entry& other) const {
    return estimate != other.estimate ? estimate > other.estimate : cost < other.cost;
  }
};

struct Node {
  double cost = 0;
  int reached = 0, closed = 0;  // the number of the query that last did so
};

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  std::ifstream map(argv[1]), scenario(argv[2]);
  std::string word;
  int width, height;
  if (!(map >> word >> word >> word >> height >> word >> width >> word)) return 2;
  const int stride = width + 2;
  std::vector<char> open(size_t(stride) * (height + 2));
  for (int y = 1; y <= height && map >> word; y++)
    for (int x = 1; x <= width; x++) open[y * stride + x] = word[x - 1] == '.' || word[x - 1] == 'G' || word[x - 1] == 'S';

  const double diagonal = std::sqrt(2.0);
  std::vector<Node> nodes(open.size());
  std::getline(scenario, word);
  int x0, y0, x1, y1;
  for (int query = 1; scenario >> word >> word >> word >> word >> x0 >> y0 >> x1 >> y1 >> word; query++) {
    std::priority_queue<Entry> queue;
    auto reach = [&](int x, int y, double cost) {
      Node& node = nodes[y * stride + x];
      if (node.closed == query || (node.reached == query && node.cost <= cost)) return;
      node.cost = cost;
      node.reached = query;
      const int across = std::abs(x - x1 - 1), down = std::abs(y - y1 - 1);
      queue.push({cost + std::max(across, down) + (diagonal - 1) * std::min(across, down), cost, y * stride + x});
    };
    double length = -1;
    for (reach(x0 + 1, y0 + 1, 0); !queue.empty();) {
      const Entry at = queue.top();
      queue.pop();
      if (nodes[at.cell].closed == query) continue;
      nodes[at.cell].closed = query;
      const int x = at.cell % stride, y = at.cell / stride;
      if (x == x1 + 1 && y == y1 + 1) {
        length = at.cost;
        break;
      }
      for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
          if ((dx || dy) && open[at.cell + dy * stride + dx] && open[at.cell + dx] && open[at.cell + dy * stride])
            reach(x + dx, y + dy, at.cost + (dx && dy ? diagonal : 1));
    }
    std::printf("%.17g\n", length);
  }
}
