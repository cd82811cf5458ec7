// Breadth-first search with a flat array for a queue. A frame of walls saves
// every bounds test, walls live in the distance array so that a neighbour costs
// one load, and both buffers are reused.
#include "peer.hpp"

int main(int argc, char** argv) {
  peer::Request request(argc, argv);
  const auto map = request.grid<uint8_t>("map");
  const int width = map.width, height = map.height, stride = width + 2;
  const int source = (request.integer("y") + 1) * stride + request.integer("x") + 1;
  constexpr int32_t unreached = -1, wall = -2;
  std::vector<int32_t> distances(size_t(stride) * (height + 2), wall), cells(map.cells.size());

  request.time([&] {
    int32_t *distance = distances.data(), *head = cells.data(), *tail = head;
    for (int y = 0; y < height; y++) {
      const uint8_t* open = &map.cells[size_t(y) * width];
      int32_t* row = distance + size_t(y + 1) * stride + 1;
      for (int x = 0; x < width; x++) row[x] = wall + (open[x] != 0);
    }
    distance[source] = 0;
    *tail++ = source;
    while (head < tail) {
      const int cell = *head++, steps = distance[cell] + 1;
      auto visit = [&](int next) {
        if (distance[next] == unreached) {
          distance[next] = steps;
          *tail++ = next;
        }
      };
      visit(cell + 1);
      visit(cell - 1);
      visit(cell + stride);
      visit(cell - stride);
    }
  });

  peer::Grid<int32_t> result{width, height, {}};
  for (int y = 1; y <= height; y++)
    for (int x = 1; x <= width; x++) result.cells.push_back(std::max(unreached, distances[size_t(y) * stride + x]));
  request.answer(result);
}
