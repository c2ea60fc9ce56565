// Host code that g++ takes, and the host's versions of the toolkit's functions.
//
// RUN: %program && %t

#include <quadmath.h>
#include <string>

const float CUDART_PI = 3;

struct Arrays {
  bool filled(int n) {
    int numbers[n] = {1, 2, n}, zeros[n][n] = {{0}};
    char text[n] = "ab";
    double direct[n]{0.5};
    int pairs[n][2] = {{1, 2}, {3, 4}};
    std::string words[n] = {"one"};
    return numbers[2] == n && numbers[n - 1] == 0 && zeros[n - 1][n - 1] == 0 &&
           sizeof numbers == n * sizeof(int) && strlen(text) == 2 &&
           direct[0] + direct[1] == 0.5 && pairs[1][1] + pairs[2][0] == 4 &&
           words[0] == "one" && words[n - 1].empty();
  }
};

template <class T> bool cleared(int n) {
  T values[n] = {0}, *pointers[n] = {nullptr, values};
  return values[n - 1] == 0 && pointers[1] == values && !pointers[n - 1];
}

static int effects;
#pragma GCC diagnostic ignored "-Wreturn-type"
int no_return() { ++effects; }

int main() {
  no_return();
  bool math = rsqrtf(4) == 0.5f && min(-1, 2u) == 2 && max(1.5f, 1.0) == 1.5 &&
              fabs(sinpi(0.5) - normcdf(0.0) - 0.5) < 1e-15 &&
              !isnan(CUDART_PI);
  return !(Arrays().filled(5) && cleared<long>(4) && math && effects == 1);
}
