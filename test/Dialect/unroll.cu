// `#pragma unroll` is obeyed where it makes sense and ignored where not.
//
// RUN: %object 2>&1 | FileCheck %s --implicit-check-not=warning:
// RUN: %ptx -w | FileCheck %s --check-prefix=PTX
// clang-format off

// PTX-COUNT-4: bar.sync
// PTX-NOT:     bar.sync
template <int N> __global__ void kernel(int *data, int n) {
#pragma unroll N + 1;
  for (int i = 0; i < 3; ++i) __syncthreads();
#pragma unroll N - 5
  for (int i = 0; i < n; ++i) __syncthreads();
  // CHECK: unroll.cu:[[@LINE+1]]:9: warning: ignoring '#pragma unroll': the count is not positive
#pragma unroll 0
  do ++*data; while (--n);
  // CHECK: unroll.cu:[[@LINE+1]]:9: warning: ignoring '#pragma unroll': it is not followed by a loop
#pragma unroll 4
  asm volatile("mov.u32 %0, %smid;" : "=r"(*data));
  // CHECK: unroll.cu:[[@LINE+1]]:9: warning: ignoring
#pragma unroll
}
template __global__ void kernel<2>(int *, int);

void host(int *data, int n) {
#pragma unroll n
  for (int i = 0; i < n; ++i) data[i] = 0;
}
