// A macro directly after a string literal, with no space.
//
// RUN: %object 2>&1 | count 0
// clang-format off

#include <cstdio>
#define FMT "d"
void show(int v) { printf("%"FMT"\n", v); }
