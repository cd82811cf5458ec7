// The fire problem as a quick contest entry solves it: one read, a frame in
// place of bounds tests, and one flat queue with the fires ahead of the person.
// It stops as soon as the person is out or trapped.
#include <cstdio>
#include <cstdlib>
#include <cstring>

constexpr int side = 1000, stride = side + 2;
static char input[side * (side + 2) + 64], cells[stride * stride];  // 0 is outside
static int queue[side * side];

int main() {
  if (std::fread(input, 1, sizeof input - 1, stdin) == 0) return 2;
  char* at;
  const int height = std::strtol(input, &at, 10), width = std::strtol(at, &at, 10);
  int *head = queue, *tail = queue, person = 0;
  for (int y = 1; y <= height; y++, at += width) {
    while (*at == '\n' || *at == '\r' || *at == ' ') at++;
    char* row = static_cast<char*>(std::memcpy(cells + y * stride + 1, at, width));
    for (const char* fire = row; (fire = std::strchr(fire, 'F')); fire++) *tail++ = fire - cells;
    if (const char* found = std::strchr(row, 'J')) person = found - cells;
  }
  *tail++ = person;
  for (int minute = 1, people = 1; people > 0; minute++) {
    people = 0;
    for (const int* end = tail; head < end; head++) {
      const int cell = *head;
      const char who = cells[cell];
      auto leaves = [&](int next) {
        if (cells[next] == '.') {
          cells[next] = who;
          *tail++ = next;
          people += who == 'J';
          return false;
        }
        return cells[next] == 0 && who == 'J';
      };
      if (leaves(cell + 1) || leaves(cell - 1) || leaves(cell + stride) || leaves(cell - stride)) {
        std::printf("%d\n", minute);
        return 0;
      }
    }
  }
  std::puts("IMPOSSIBLE");
}
