// Launch brackets in pieces, and shifts and templates that only look like them.
//
// RUN: %object 2>&1 | count 0
// RUN: not %object -DWRONG 2>&1 | FileCheck %s
// clang-format off

template <class T> __global__ void kernel(T) {}
template <class T> struct List {};
template <class T> int operator<<(List<T>, int) { return 0; }
template int operator<< <char>(List<char>, int);

#define LAUNCH(name) name << < 1, 2 >> >

struct Launcher {
  void run(int n) {
    kernel<int> << <(n >> 1), (n > 2) >> >(1);
    kernel<List<List<int>>> <<<1, dim3(1, 2), 0, 0>> > (List<List<int>>());
    kernel<int><< <1, 1 << n>>>(3);
  }
};

void run(void (*table[])(int)) {
  LAUNCH(kernel)(1.f);
  table[0] << <1, sizeof(List<List<List<int>>>)>> >(1);
#ifdef WRONG
  // CHECK: launch-brackets.cu:[[@LINE+1]]:26: error: use of undeclared identifier 'missing'
  kernel << <1, 1>> >(1, missing);
#endif
}
