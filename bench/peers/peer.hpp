// What every C++ peer shares. example.cpp is the smallest peer.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <fstream>
#include <map>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

namespace peer {

template <class T>
struct Grid {
  int width = 0, height = 0;
  std::vector<T> cells;  // the cell x, y is cells[y * width + x]
};

// Go's and NumPy's name for T, such as "uint8".
template <class T>
std::string type_name() {
  const char* family = std::is_floating_point_v<T> ? "float" : std::is_signed_v<T> ? "int" : "uint";
  return family + std::to_string(8 * sizeof(T));
}

// The name=value arguments from the harness, and the stopwatch.
class Request {
 public:
  Request(int argc, char** argv) {
    for (int i = 1; i < argc; i++) {
      std::string word = argv[i];
      size_t equals = word.find('=');
      args_[word.substr(0, equals)] = word.substr(equals + 1);
    }
  }

  const std::string& text(const std::string& name) const {
    if (!args_.count(name)) throw std::runtime_error("no argument " + name);
    return args_.at(name);
  }
  int integer(const std::string& name) const { return std::stoi(text(name)); }
  double number(const std::string& name) const { return std::stod(text(name)); }

  // Loads a grid that the job passed with harness.Save.
  template <class T>
  Grid<T> grid(const std::string& name) const {
    std::ifstream file(text(name), std::ios::binary);
    Grid<T> g;
    std::string kind;
    (file >> g.width >> g.height >> kind).ignore();
    g.cells.resize(size_t(g.width) * g.height);
    file.read(reinterpret_cast<char*>(g.cells.data()), g.cells.size() * sizeof(T));
    if (!file || kind != type_name<T>()) throw std::runtime_error(name + " is no grid of " + type_name<T>());
    return g;
  }

  // Times call, best of several.
  template <class Call>
  void time(Call call) {
    using Clock = std::chrono::steady_clock;
    double spent = 0;
    for (long rounds = 0, calls = 1; spent < number(rounds < integer("min_rounds") ? "max_time" : "min_time"); rounds++) {
      auto start = Clock::now();
      for (long i = 0; i < calls; i++) {
        call();
        asm volatile("" ::: "memory");  // Keeps the compiler from merging calls.
      }
      double total = std::chrono::duration<double>(Clock::now() - start).count();
      seconds_ = std::min(seconds_, total / calls);
      spent += total;
      if (total < number("min_batch")) calls *= 2;
    }
  }

  // Hands the answer and the best time to the harness.
  template <class T>
  void answer(const Grid<T>& g) const {
    std::ofstream file(text("answer"), std::ios::binary);
    file << g.width << ' ' << g.height << ' ' << type_name<T>() << '\n';
    file.write(reinterpret_cast<const char*>(g.cells.data()), g.cells.size() * sizeof(T));
    if (!file.flush()) throw std::runtime_error("cannot write the answer");
    std::printf("{\"seconds\": %.9g}\n", seconds_);
  }

 private:
  std::map<std::string, std::string> args_;
  double seconds_ = 1e9;
};

}  // namespace peer
