// The toolkit's include/cccl directory on the default search path.
//
// RUN: %object 2>&1 | count 0

#include <cuda/std/type_traits>
__global__ void k(int *p) { *p = cuda::std::is_integral<int>::value; }
