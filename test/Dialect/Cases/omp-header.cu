// <omp.h> to be found, as it is through nvcc's host compiler.
//
// RUN: %object 2>&1 | count 0

#include <omp.h>
int workers() { return omp_get_max_threads(); }
