// The smallest C++ peer, which the harness's tests run.
#include "peer.hpp"

int main(int argc, char** argv) {
  peer::Request request(argc, argv);
  auto map = request.grid<int32_t>("map");
  peer::Grid<int32_t> result{map.width, map.height, {}};
  request.time([&] { result.cells = map.cells; });
  request.answer(result);
}
