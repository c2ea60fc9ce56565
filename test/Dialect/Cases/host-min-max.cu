// Global min and max overloads callable from host code.
//
// RUN: %object 2>&1 | count 0

unsigned clamp_count(unsigned n, int lo) { return max(min(n, 64u), lo); }
float larger(float a, float b) { return max(a, b); }
