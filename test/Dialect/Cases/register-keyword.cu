// The register keyword tolerated in C++17.
//
// RUN: %object 2>&1 | count 0

__global__ void k(int *p) {
  register int v = *p;
  *p = v + 1;
}
