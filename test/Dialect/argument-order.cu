// The host evaluates arguments in g++'s order, so random data is the same.
//
// RUN: %program -w && %t | FileCheck %s
// RUN: %program -w -O2 && %t | FileCheck %s

#include <cstdio>
#include <string>

static int counter;
static int next() { return ++counter; }

struct Pair {
  int first, second;
  Pair(int first, int second) : first(first), second(second) {}
  Pair(const Pair &) = delete;
  ~Pair() {}
  int &choose(const int &, const std::string &) { return first; }
  void show() const { printf("%d %d\n", first, second); }
};

template <class T> Pair make() { return Pair(next(), T(next())); }

struct Printer {
  void print(int first, int second) { printf("%d %d\n", first, second); }
} printer;
template <class T> T print_shared() {
  return printer.print(counter += 1, counter *= 2), T();
}

constexpr int sum(int a, int b) { return a + b; }

int main() {
  // CHECK: 2 1
  int2 made = make_int2(next(), next());
  printf("%d %d\n", made.x, made.y);
  // CHECK-NEXT: 4 3
  printf("%d %d\n", next(), next());
  // CHECK-NEXT: 6 5
  make<long>().show();
  // Braces have an order.
  // CHECK-NEXT: 7 8
  Pair{next(), next()}.show();
  // CHECK-NEXT: 10 9
  Pair *held = new Pair(next(), next());
  [&] { held->show(); }();
  // CHECK-NEXT: 0 9
  held->choose(next(), std::to_string(next())) = 0;
  held->show();
  // CHECK-NEXT: 14 13
  static const Pair &kept = Pair(next(), next());
  kept.show();
  // CHECK-NEXT: 16 15
  Pair local(next(), next());
  counter ? local.show() : (void)printf("%d %d\n", next(), next());
  delete held;

  static constexpr int sums[] = {sum(sum(0, 0), sum(0, 1)), 2};
  counter = sums[counter & 0];
  // CHECK-NEXT: 3 2
  // CHECK-NEXT: 7 6
  print_shared<int>();
  print_shared<long>();
}
