// Launch brackets written with spaces inside them.
//
// RUN: %object 2>&1 | count 0
// clang-format off

__global__ void k() {}
void go() { k << <1, 1 >> > (); }
