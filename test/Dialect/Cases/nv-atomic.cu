// The scoped __nv_atomic_* builtins.
//
// RUN: %object 2>&1 | count 0
// RUN: %ptx | FileCheck %s
// CHECK: atom.global.add.u32

__global__ void k(int *p) {
  p[1] = __nv_atomic_fetch_add(p, 1, __NV_ATOMIC_RELAXED,
                               __NV_THREAD_SCOPE_DEVICE);
}
