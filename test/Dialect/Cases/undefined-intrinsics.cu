// Device definitions of nanf, __nv_bswap32 and __isGridConstant (declared, but unresolved in ptxas).
//
// RUN: %object 2>&1 | count 0
// RUN: %ptx | FileCheck %s
// CHECK: prmt.b32

__global__ void k(const __grid_constant__ int v, unsigned *u, float *f) {
  *u = __nv_bswap32(*u) + __isGridConstant(&v);
  *f = nanf("");
}
