// An initialiser on a variable-length array in host code, as g++ allows.
//
// RUN: %object 2>&1 | count 0

int sum(int n) {
  int v[n] = {0};
  return v[0];
}
