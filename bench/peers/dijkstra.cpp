// Dijkstra's algorithm as the textbook has it, with std::priority_queue. A frame of
// closed cells saves every bounds test, and all buffers are reused.
#include <cmath>
#include <functional>
#include <queue>

#include "peer.hpp"

using Entry = std::pair<double, int>;
using Queue = std::priority_queue<Entry, std::vector<Entry>, std::greater<Entry>>;

// With 4 neighbours a step costs the cell that it enters. With 8 it costs its length
// times the mean of both cells, and cuts no corner.
template <bool eight>
void search(const double* cost, double* distance, int stride, int source, Queue& queue) {
  queue.push({distance[source] = 0, source});
  while (!queue.empty()) {
    const double sum = queue.top().first;
    const int cell = queue.top().second;
    queue.pop();
    if (sum > distance[cell]) continue;
    auto visit = [&](int next, double length) {
      const double offer = sum + (eight ? length / 2 * (cost[cell] + cost[next]) : cost[next]);
      if (offer < distance[next]) queue.push({distance[next] = offer, next});
    };
    visit(cell + 1, 1);
    visit(cell - 1, 1);
    visit(cell + stride, 1);
    visit(cell - stride, 1);
    if (!eight) continue;
    for (int across : {1, -1})
      for (int down : {stride, -stride})
        if (cost[cell + across] < INFINITY && cost[cell + down] < INFINITY) visit(cell + across + down, std::sqrt(2.0));
  }
}

int main(int argc, char** argv) {
  peer::Request request(argc, argv);
  const auto map = request.grid<double>("costs");
  const int width = map.width, height = map.height, stride = width + 2;
  const int source = (request.integer("y") + 1) * stride + request.integer("x") + 1;
  const auto run = request.integer("neighbours") == 8 ? search<true> : search<false>;
  std::vector<double> costs(size_t(stride) * (height + 2), INFINITY), distances(costs.size());
  for (int y = 0; y < height; y++) std::copy_n(&map.cells[size_t(y) * width], width, &costs[size_t(y + 1) * stride + 1]);

  Queue queue;
  request.time([&] {
    std::fill(distances.begin(), distances.end(), INFINITY);
    run(costs.data(), distances.data(), stride, source, queue);
  });

  peer::Grid<double> result{width, height, {}};
  for (int y = 1; y <= height; y++)
    for (int x = 1; x <= width; x++) result.cells.push_back(distances[size_t(y) * stride + x]);
  request.answer(result);
}
